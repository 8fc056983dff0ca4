"""A matrix as a heatmap, with its first row on top."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, product

import numpy as np

from ggm_core.figures import plots, theme
from ggm_core.figures.naming import gists
from ggm_core.figures.panels import Panel
from ggm_core.model.arrays import Array, unit_diagonal

MOST_NUMBERED = 30
"""Past this many variables, a cell is too small for its number even when the panel is enlarged."""


@dataclass(frozen=True)
class Block:
    """An outline around the cells in these rows and columns."""

    rows: Sequence[str]
    columns: Sequence[str]
    colour: str = theme.GOLD


def cell_shades(matrix: Array, directed: bool = False) -> Array:
    """What each cell's colour stands for: NaN (blank) at an exact zero, and 0 (grey) on the diagonal.

    Colour follows m_ij / √(m_ii m_jj), so neither the diagonal nor a variable in large units washes out
    the rest. A matrix with a zero diagonal, such as a difference, is coloured as it stands, and so is a
    ``directed`` one, whose diagonal holds its loops.
    """
    if directed:
        return np.where(matrix == 0, np.nan, matrix)
    shades = unit_diagonal(matrix) if np.diag(matrix).all() else np.array(matrix)
    shades[matrix == 0] = np.nan
    np.fill_diagonal(shades, 0.0)
    return shades


def heatmap(
    matrix: Array, names: Sequence[str], blocks: Sequence[Block] = (), directed: bool = False
) -> plots.Figure:
    """Square cells, with exact zeros blank."""
    size = len(names)
    trace = {
        "type": "heatmap",
        "z": plots.packed(cell_shades(matrix, directed)),
        "zmin": -1,
        "zmax": 1,
        "colorscale": theme.DIVERGING,
        "showscale": False,
        "hoverinfo": "skip",
    }
    if size <= MOST_NUMBERED:
        text = [[theme.brief(value) if value else "" for value in row] for row in matrix.tolist()]
        trace |= {"text": text, "texttemplate": "%{text}", "xgap": 1, "ygap": 1}
    axis = plots.named_axis(names, showgrid=False)
    return plots.figure(
        [trace],
        axis | {"range": [-0.5, size - 0.5]},
        axis | {"range": [size - 0.5, -0.5]},
        square=True,
        shapes=[shape for block in blocks for shape in _outlines(block, list(names))],
    )


def matrix_panel(
    title: str,
    symbol: str,
    matrix: Array,
    names: Sequence[str],
    blocks: Sequence[Block] = (),
    directed: bool = False,
) -> Panel:
    """A heatmap that links to the other panels. ``symbol`` names an entry in the tooltip."""
    return {
        "kind": "matrix",
        "title": title,
        "symbol": symbol,
        "names": list(names),
        "gists": _gists(names),
        "diagonal": np.diag(matrix).tolist(),
        "directed": directed,
        "figure": heatmap(matrix, names, blocks, directed),
    }


def _gists(names: Sequence[str]) -> list[str]:
    found = gists(names)
    return [found.get(name, "") for name in names] if found else []


def _outlines(block: Block, names: list[str]) -> list[dict[str, object]]:
    return [
        {"type": "rect", "x0": x0, "x1": x1, "y0": y0, "y1": y1, "line": {"color": block.colour, "width": 3}}
        for (y0, y1), (x0, x1) in product(_runs(block.rows, names), _runs(block.columns, names))
    ]


def _runs(chosen: Sequence[str], names: list[str]) -> list[tuple[float, float]]:
    places = sorted(names.index(name) for name in chosen if name in names)
    runs = [
        [place for _, place in run] for _, run in groupby(enumerate(places), lambda item: item[1] - item[0])
    ]
    return [(run[0] - 0.5, run[-1] + 0.5) for run in runs]
