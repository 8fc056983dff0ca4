"""The sums behind the graphical lasso's duality gap. An entry's bound is weight_i · weight_j."""

import numpy as np

from ggm_core.estimation.kernels import kernel
from ggm_core.estimation.kernels.blocks import combine, nonzeros
from ggm_core.estimation.kernels.regression import clip
from ggm_core.model.arrays import Array


@kernel
def gap_terms(R: Array, weight: Array, omega: Array, sigma: Array) -> tuple[float, float]:
    """The gap to first order, and a bound on the rest that holds while it is well below 1.

    With U = Σ − R clipped to the bounds, and Δ = R + U − Σ, the gap is Σ (bound |ω| − uω) plus the sum of
    x − log(1 + x) over the eigenvalues of ΩΔ. That sum is at most ‖Ω‖∞² ‖Δ‖², in the Frobenius norm of Δ.
    """
    first, squares, norm = 0.0, 0.0, 0.0
    for j in range(len(R)):
        row, mine = 0.0, weight[j]
        for i in range(len(R)):
            bound, offset = mine * weight[i] if i != j else 0.0, sigma[j, i] - R[j, i]
            u = clip(offset, bound)
            first += bound * abs(omega[j, i]) - u * omega[j, i]
            squares += (u - offset) * (u - offset)
            row += abs(omega[j, i])
        norm = max(norm, row)
    return first, norm * norm * squares


@kernel
def dual_point(R: Array, weight: Array, omega: Array, sigma: Array, out: Array) -> float:
    """out ← R + U, with U = Σ − R clipped to the bounds. Returns tr(RΩ) + the penalty − p."""
    total = 0.0
    for j in range(len(R)):
        row = -1.0
        for i in range(len(R)):
            width = weight[j] * weight[i] if i != j else 0.0
            out[j, i] = R[j, i] + clip(sigma[j, i] - R[j, i], width)
            row += R[j, i] * omega[j, i] + width * abs(omega[j, i])
        total += row
    return total


@kernel
def fit_terms(R: Array, weight: Array, omega: Array, dual: Array) -> tuple[float, float, float, float]:
    """tr Ω, tr RΩ, the penalty and tr (RΩ − I)². On each edge, ``dual`` moves to the bound of ω's sign."""
    p = len(R)
    joined, values, product = np.empty(p, np.uint32), np.empty(p), np.empty((p, p))
    trace, fitted, penalty, mismatch = 0.0, 0.0, 0.0, 0.0
    for j in range(p):
        size = nonzeros(omega, j, joined)
        for a in range(size):
            i = joined[a]
            values[a] = omega[j, i]
            pull = np.copysign(weight[j] * weight[i], values[a]) if i != j else 0.0
            penalty += pull * values[a]
            dual[j, i] = R[j, i] + pull
        combine(R, joined, size, values, product[j])
        trace += omega[j, j]
        fitted += product[j, j]
        mismatch += (product[j, j] - 1) * (product[j, j] - 1)
        for k in range(j):
            mismatch += 2 * product[j, k] * product[k, j]
    return trace, fitted, penalty, mismatch


@kernel
def count_beyond(omega: Array, radius: float) -> int:
    """The pairs whose partial correlation exceeds ``radius`` in size."""
    count, limit = 0, np.empty(len(omega))
    for j in range(len(omega)):
        mine = limit[j] = np.sqrt(radius * omega[j, j])
        for i in range(j):
            count += abs(omega[j, i]) > mine * limit[i]
    return count
