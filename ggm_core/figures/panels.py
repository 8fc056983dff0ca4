"""Panels: the plain data that the board draws. Every string in them is shown as text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ggm_core.figures.plots import Figure

Panel = dict[str, Any]
Panels = dict[str, Panel]


@dataclass(frozen=True)
class Grid:
    """Where the panels go: one string of panel names a row, as in CSS ``grid-template-areas``.

    ``columns`` and ``heights`` are the columns' relative widths and the rows' heights in pixels; a height
    of 0 fits the content.
    """

    rows: tuple[str, ...]
    columns: tuple[float, ...]
    heights: tuple[int, ...]


class Board(NamedTuple):
    panels: Panels
    grid: Grid


def plot(title: str, figure: Figure | None, caption: str = "") -> Panel:
    return {"kind": "plot", "title": title, "figure": figure, "caption": caption}


def chart(title: str, figure: Figure, caption: str = "") -> Panel:
    """A plot that the reader can save as SVG or PNG."""
    return plot(title, figure, caption) | {"saved": True}


def readout(title: str, rows: Sequence[Sequence[str]] = (), verdict: str = "", tone: str = "plain") -> Panel:
    """A small table of a label and its values in each row, over a sentence whose tone is plain, yes or no."""
    return {
        "kind": "readout",
        "title": title,
        "rows": [list(row) for row in rows],
        "verdict": verdict,
        "tone": tone,
    }


def sweep(frames: Sequence[Mapping[str, Panel]]) -> str:
    """JSON of the first frame and, for each, the ``[path, value]`` changes that lead from the first to it.

    >>> sweep([{"a": {"x": 1, "y": 2}}, {"a": {"x": 1, "y": 3}}])
    '[{"a":{"x":1,"y":2}},[[],[[["a","y"],3]]]]'
    """
    changes = [_changes(frames[0], frame, []) for frame in frames]
    return json.dumps([frames[0], changes], allow_nan=False, separators=(",", ":"))


def _changes(old: Any, new: Any, path: list[str | int]) -> list[Any]:
    if old == new:
        return []
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        return [change for key in new for change in _changes(old[key], new[key], [*path, key])]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and isinstance(new[0], dict):
        return [change for i, item in enumerate(new) for change in _changes(old[i], item, [*path, i])]
    return [[path, new]]
