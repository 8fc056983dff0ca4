"""What a rough solution Ω of the graphical lasso proves about the exact one, Ω*.

Any W within the bounds gives a duality gap g. Since −log det is self-concordant, ‖Ω^−½ (Ω* − Ω) Ω^−½‖ is then
at most r = t/(1 − t) in the Frobenius norm, where t = g + √(g² + 2g). So a partial correlation of Ω that
exceeds r is an edge of Ω*. By convexity, tr RΩ* − log det Ω* is at most r √tr(RΩ − I)² below its value at Ω.
"""

from typing import NamedTuple

import numpy as np

from ggm_core.model.arrays import Array
from ggm_core.solvers.factor import log_det, sparse_log_det


class Bounds(NamedTuple):
    """Each figure adds up over the diagonal blocks of Ω.

    ``nll`` is tr RΩ − log det Ω: the negative log likelihood times 2/n, less a constant.
    """

    least_nll: float
    fewest_edges: int
    nll: float
    edges: int
    trace: float
    """The last three are the rough solution's own."""


def bound_solution(R: Array, weight: Array, W: Array, omega: Array) -> tuple[Bounds, float]:
    """The bounds and r. The penalty on ω_ij is weight_i · weight_j, and W lies within that of R."""
    from ggm_core.solvers.lasso.kernels.certificate import count_beyond, fit_terms, proof

    dual = W.copy()
    trace, fitted, penalty, mismatch = fit_terms(R, weight, omega, dual)
    nll = fitted - sparse_log_det(omega)
    least, radius = proof(nll, nll + penalty - log_det(dual, overwrite=True) - len(R), trace, mismatch)
    fewest = count_beyond(omega, radius) if radius < np.inf else 0
    return Bounds(least, fewest, nll, (int(np.count_nonzero(omega)) - len(R)) // 2, trace), radius
