"""What a rough solution Ω of the graphical lasso proves about the exact one, Ω*.

Any W within the bounds gives a duality gap g. Since −log det is self-concordant, ‖Ω^−½ (Ω* − Ω) Ω^−½‖ is then
at most r = t/(1 − t) in the Frobenius norm, where t = g + √(g² + 2g). So a partial correlation of Ω that
exceeds r is an edge of Ω*. By convexity, tr RΩ* − log det Ω* is at most r √tr(RΩ − I)² below its value at Ω.
"""

from math import sqrt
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
    from ggm_core.solvers.lasso.kernels.certificate import count_beyond, fit_terms

    dual = W.copy()
    trace, fitted, penalty, mismatch = fit_terms(R, weight, omega, dual)
    # The rounding error of the sums grows with the size of Ω, and must count against the proof.
    nll, rounding = fitted - sparse_log_det(omega), 1e-14 * trace
    gap = abs(nll + penalty - log_det(dual, overwrite=True) - len(R)) + rounding
    distance = gap + sqrt(gap * gap + 2 * gap)
    own = (nll, (int(np.count_nonzero(omega)) - len(R)) // 2, trace)
    if not distance < 1:
        return Bounds(-np.inf, 0, *own), np.inf
    radius = distance / (1 - distance)
    least = nll - radius * sqrt(abs(mismatch)) - rounding
    return Bounds(least, count_beyond(omega, radius), *own), radius
