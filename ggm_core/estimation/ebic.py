"""The graphical lasso with λ chosen by the extended BIC, by the conventions of R's ``qgraph::EBICglasso``.

The score is −n(log det Ω − tr SΩ) + E log n + 4γE log p at the penalised Ω (Foygel and Drton, 2010).
"""

from math import log

import numpy as np

from ggm_core.estimation.factor import sparse_log_det
from ggm_core.estimation.lasso import LassoSolution, lasso_path
from ggm_core.estimation.progress import Progress, quiet
from ggm_core.model.arrays import Array

STEPS = 100


def penalty_grid(R: Array, steps: int = STEPS) -> Array:
    """Log-spaced, from the smallest λ that leaves no edge down to a hundredth of it."""
    return max(float(np.abs(np.triu(R, 1)).max()), 1e-12) * np.geomspace(1, 0.01, steps)


def extended_bic(R: Array, omega: Array, n: float, gamma: float) -> float:
    edges = (int(np.count_nonzero(omega)) - len(R)) // 2
    misfit = float(np.vdot(R, omega)) - sparse_log_det(omega)
    return n * misfit + edges * (log(n) + 4 * gamma * log(len(R)))


def ebic_lasso(R: Array, n: float, gamma: float = 0.5, progress: Progress = quiet) -> LassoSolution:
    """The best solution on the grid, for the correlation matrix of ``n`` rows. Ties go to the smaller λ."""
    path = lasso_path(R, penalty_grid(R), progress=progress)
    return min(path, key=lambda step: (extended_bic(R, step.precision, n, gamma), step.penalty))
