"""What every file format is turned into: columns of raw cells."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ggm_core.data.cells import Cells, Indices
from ggm_core.data.layout import Layout
from ggm_core.text import Message


@dataclass(frozen=True, eq=False)
class Grid:
    """A whole sheet or text file. The table is somewhere in it."""

    columns: Sequence[Cells]
    layout: Layout
    notices: tuple[Message, ...] = ()
    widths: Indices | None = None
    """The number of fields on each line of a text file, if they differ."""

    @property
    def height(self) -> int:
        return len(self.columns[0])

    def row(self, index: int) -> list[str]:
        return [cells.at(index) for cells in self.columns]


@dataclass(frozen=True, eq=False)
class Table:
    """The data rows alone, under their names."""

    names: Sequence[str]
    """As typed; empty where the header is."""
    columns: Sequence[Cells]
    rows: Indices
    """Each row's number in the file, from 1."""
    layout: Layout
    notices: tuple[Message, ...] = ()
    beside: frozenset[int] = frozenset()
    """The columns that belong to notes or to another table."""


def note(code: str, /, **details: object) -> Message:
    return Message(f"reading.notice.{code}", details)


def reason(code: str, /, **details: object) -> Message:
    return Message(f"reading.reason.{code}", details)


def spans(rows: Indices) -> list[str]:
    """Rows counted from 0, as runs of the numbers that a person sees.

    >>> spans(np.array([0, 1, 2, 6]))
    ['1–3', '7']
    """
    breaks = np.flatnonzero(np.diff(rows) != 1)
    runs = zip(rows[np.r_[0, breaks + 1]] + 1, rows[np.r_[breaks, -1]] + 1, strict=True)
    return [f"{first}" if first == last else f"{first}–{last}" for first, last in runs]


def shortened(text: str, most: int = 40) -> str:
    line = " ".join(text[: 4 * most].split())
    return line if len(line) <= most else line[: most - 1] + "…"
