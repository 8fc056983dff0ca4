"""What an estimator is given: a correlation matrix, a sample size, and the way back to the data's units."""

from dataclasses import dataclass

import numpy as np

from ggm_core.data.dataset import Dataset
from ggm_core.errors import GGMError
from ggm_core.model.arrays import Array, frozen, unit_diagonal
from ggm_core.text import Message

FEWEST_ROWS = 3


@dataclass(frozen=True, eq=False)
class Sample:
    """Variances divide by n, as maximum likelihood does."""

    names: tuple[str, ...]
    n: float
    means: Array
    spread: Array
    correlation: Array
    notices: tuple[Message, ...] = ()


def summarise(data: Dataset) -> Sample:
    if data.values is None:
        if data.n is None or data.matrix is None:
            raise GGMError("matrix_needs_n", file=data.name)
        spread = np.sqrt(np.diag(data.matrix))
        return Sample(
            data.names, data.n, frozen(0 * spread), frozen(spread), frozen(unit_diagonal(data.matrix))
        )
    rows = data.values[~np.isnan(data.values).any(axis=1)]
    if len(rows) < FEWEST_ROWS:
        raise GGMError("too_few_complete", count=len(rows), rows=data.rows)
    if constant := [name for name, width in zip(data.names, np.ptp(rows, axis=0), strict=True) if not width]:
        raise GGMError("constant_in_sample", names=constant)
    left_out = data.rows - len(rows)
    notices = (
        (Message("sample.listwise", {"count": left_out, "rows": data.rows, "n": len(rows)}),)
        if left_out
        else ()
    )
    correlation = unit_diagonal(np.cov(rows.T))
    return Sample(
        data.names, len(rows), frozen(rows.mean(0)), frozen(rows.std(0)), frozen(correlation), notices
    )
