"""Results as rows of a table, for the app, the command, the CSV files, the report and a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ggm_core.text import Message, catalogue

if TYPE_CHECKING:
    import pandas as pd

# These span orders of magnitude, or are counts. Every other number gets three decimals.
_FORMATS = {"p_value": "%.3g", "adjusted": "%.3g", "closeness": "%.3g", "betweenness": "%g"}


@dataclass(frozen=True)
class Table:
    """A column's heading is its entry in ``titles``, or the catalogue's ``column.<name>``, or its name.

    Files keep the names, in every language.

    >>> Table(("variable", "rank"), [("a", 1)]).headings("en")
    ['Variable', 'rank']
    """

    columns: tuple[str, ...]
    rows: list[tuple[Any, ...]]
    titles: Mapping[str, Message] = field(default_factory=dict)

    def headings(self, language: str) -> list[str]:
        return [
            self.titles[column].text(language)
            if column in self.titles
            else catalogue(language).get(f"column.{column}", column)
            for column in self.columns
        ]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows, columns=self.columns)

    def texts(self) -> list[list[str]]:
        return [
            [_spelled(column, cell) for column, cell in zip(self.columns, row, strict=True)]
            for row in self.rows
        ]


def pair_table(
    names: Sequence[str],
    chosen: NDArray[Any],
    rank: NDArray[Any],
    columns: Mapping[str, NDArray[Any]],
    directed: bool = False,
) -> Table:
    """The chosen cells of some p × p matrices, from the highest ``rank`` down."""
    i, j = np.nonzero(chosen if directed else np.triu(chosen, 1))
    order = np.argsort(-rank[i, j], kind="stable")
    ends = ([names[k] for k in end[order]] for end in (i, j))
    cells = (matrix[i, j][order].tolist() for matrix in columns.values())
    return Table(("source", "target", *columns), list(zip(*ends, *cells, strict=True)))


def number_format(column: str) -> str:
    return _FORMATS.get(column, "%.3f")


def _spelled(column: str, cell: Any) -> str:
    return number_format(column) % cell if isinstance(cell, float) else "" if cell is None else str(cell)
