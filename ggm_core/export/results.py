"""Results as rows of a table. The app, the command, the CSV files and the report all show these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ggm_core.analysis.bootstrap import Bootstrap
from ggm_core.analysis.comparison import Comparison, Groups
from ggm_core.estimation.fit import Fit
from ggm_core.export.tables import csv_bytes
from ggm_core.model.arrays import Array
from ggm_core.study.picture import Picture
from ggm_core.text import translate


@dataclass(frozen=True)
class Table:
    """A column's heading is the catalogue's ``column.<name>``. Files keep the names, in every language."""

    columns: tuple[str, ...]
    rows: list[tuple[Any, ...]]

    def headings(self, language: str) -> list[str]:
        return [translate(f"column.{column}", language) for column in self.columns]

    def csv(self) -> bytes:
        return csv_bytes([self.columns, *self.rows])

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def texts(self) -> list[list[str]]:
        return [
            [_spelled(column, cell) for column, cell in zip(self.columns, row, strict=True)]
            for row in self.rows
        ]


def edge_table(fit: Fit) -> Table:
    weights = fit.model.partial_correlation
    columns = {"partial_correlation": weights, "sample_correlation": fit.sample.correlation}
    return _pairs(fit.model.names, weights != 0, np.abs(weights), columns)


def tests_table(fit: Fit) -> Table | None:
    """Every pair, for the method ``test``."""
    if not (tests := fit.tests):
        return None
    columns = {
        name: getattr(tests, name)
        for name in ("partial_correlation", "lower", "upper", "p_value", "adjusted")
    }
    return _pairs(tests.names, np.ones_like(tests.p_value), np.abs(tests.partial_correlation), columns)


def centrality_table(picture: Picture) -> Table:
    columns = [values.tolist() for values in picture.measures.values()]
    rows = zip(picture.fit.model.names, *columns, picture.communities.labels, strict=True)
    return Table(("variable", *picture.measures, "community"), list(rows))


def bootstrap_table(result: Bootstrap) -> Table:
    """Every pair that the estimate or any resample chose."""
    own = result.fit.model.partial_correlation
    columns = {"partial_correlation": own} | {
        name: getattr(result, name) for name in ("frequency", "mean", "lower", "upper")
    }
    return _pairs(
        result.names, (own != 0) | (result.frequency > 0), np.abs(own) + 1e-9 * result.frequency, columns
    )


def comparison_table(groups: Groups, tested: Comparison | None) -> Table:
    """Every pair that is an edge in either group."""
    first, second = (fit.model.partial_correlation for fit in groups.fits)
    columns = {"first": first, "second": second, "difference": groups.difference}
    if tested:
        columns |= {"p_value": tested.edge_p, "adjusted": tested.edge_adjusted}
    return _pairs(groups.names, (first != 0) | (second != 0), np.abs(groups.difference), columns)


def missed_table(missed: Iterable[tuple[str, str, float]]) -> Table:
    return Table(("source", "target", "deviance_drop"), list(missed))


def _pairs(names: Sequence[str], chosen: Any, rank: Array, columns: dict[str, Array]) -> Table:
    """The chosen pairs, from the highest ``rank`` down."""
    i, j = np.nonzero(np.triu(chosen, 1))
    order = np.argsort(-rank[i, j], kind="stable")
    ends = ([names[k] for k in end[order]] for end in (i, j))
    cells = (matrix[i, j][order].tolist() for matrix in columns.values())
    return Table(("source", "target", *columns), list(zip(*ends, *cells, strict=True)))


def number_format(column: str) -> str:
    return {"p_value": "%.3g", "adjusted": "%.3g", "closeness": "%.3g", "betweenness": "%g"}.get(
        column, "%.3f"
    )


def _spelled(column: str, cell: Any) -> str:
    return number_format(column) % cell if isinstance(cell, float) else "" if cell is None else str(cell)
