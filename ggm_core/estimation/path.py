"""The lasso path of a sample, kept sparsely, for drawing."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from ggm_core.estimation.ebic import extended_bic, penalty_grid
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.lasso import lasso_path
from ggm_core.estimation.progress import Progress, quiet
from ggm_core.model.arrays import Array, frozen, partial_correlation

STEPS = 34
"""Every third penalty of the grid that ``ebicglasso`` searches."""
# Past this many edges a variable, a large graph is no use to look at and slow to find.
_DENSEST = 15


@dataclass(frozen=True, eq=False)
class Path:
    """At each of the falling ``penalties``: a row of ``weights`` over the pairs i < j, and the EBIC."""

    names: tuple[str, ...]
    penalties: Array
    weights: csr_array
    criterion: Array
    gamma: float


def trace_path(fit: Fit, progress: Progress = quiet) -> Path:
    R, p = fit.sample.correlation, len(fit.model.names)
    gamma = fit.settings.gamma if fit.settings.method == "ebicglasso" else None
    gamma = 0.5 if gamma is None else gamma
    penalties, rows, scores, pairs = penalty_grid(R, STEPS), [], [], np.triu_indices(p, 1)
    for step in lasso_path(R, penalties, 1e-5 * p, progress=progress):
        rows.append(csr_array(partial_correlation(step.precision)[pairs][None]))
        scores.append(extended_bic(R, step.precision, fit.n, gamma))
        if rows[-1].nnz > _DENSEST * p and step.penalty < (fit.penalty or np.inf):
            break
    return Path(fit.model.names, frozen(penalties[: len(rows)]), vstack(rows, "csr"), frozen(scores), gamma)
