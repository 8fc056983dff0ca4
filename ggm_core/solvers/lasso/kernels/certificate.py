"""The sums behind the graphical lasso's duality gap. An entry's bound is weight_i · weight_j."""

import numpy as np

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import kernel
from ggm_core.solvers.kernels.blocks import combine, nonzeros
from ggm_core.solvers.lasso.kernels.regression import clip

# With more entries than this share in a row, on average, a dense factorisation is the cheaper way to the gap.
_SPARSE = 0.06


@kernel
def gap_terms(R: Array, weight: Array, omega: Array, sigma: Array) -> tuple[float, float]:
    """The gap to first order, and tr (ΩΔ)², which is ∞ unless Ω and Δ are sparse.

    With U = Σ − R clipped to the bounds, and Δ = R + U − Σ, the gap is Σ (bound |ω| − uω) plus the sum of
    x − log(1 + x) over the eigenvalues of ΩΔ.
    """
    p, room = len(R), int(_SPARSE * len(R) ** 2)
    # The entries of either matrix that are not zero, row after row.
    starts, columns = np.zeros(p + 1, np.uint32), np.empty(room + p, np.uint32)
    omegas, deltas, row = np.empty(room + p), np.empty(room + p), np.empty(p)
    first, squares, count = 0.0, 0.0, np.int64(0)
    for j in range(p):
        mine = weight[j]
        for i in range(p):
            bound, offset = mine * weight[i] if i != j else 0.0, sigma[j, i] - R[j, i]
            u = clip(offset, bound)
            first += bound * abs(omega[j, i]) - u * omega[j, i]
            row[i] = u - offset
        for i in range(p):
            if row[i] != 0 or omega[j, i] != 0:
                columns[count], omegas[count], deltas[count] = i, omega[j, i], row[i]
                count += 1
        if count > room:
            return first, np.inf
        starts[j + 1] = count
    for j in range(p):
        for i in range(p):
            row[i] = 0.0
        # Row j of ΩΔ, and then its product with column j.
        for a in range(starts[j], starts[j + 1]):
            for b in range(starts[columns[a]], starts[columns[a] + 1]):
                row[columns[b]] += omegas[a] * deltas[b]
        for a in range(starts[j], starts[j + 1]):
            for b in range(starts[columns[a]], starts[columns[a] + 1]):
                squares += deltas[a] * omegas[b] * row[columns[b]]
    return first, abs(squares)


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


@kernel
def proof(nll: float, gap: float, trace: float, mismatch: float) -> tuple[float, float]:
    """The exact solution's least nll, and its greatest distance. ``lasso.bounds`` has the argument."""
    # The rounding error of the sums grows with the size of Ω, and must count against the proof.
    rounding = 1e-14 * abs(trace)
    gap = abs(gap) + rounding
    distance = gap + np.sqrt(gap * gap + 2 * gap)
    if not distance < 1:
        return -np.inf, np.inf
    radius = distance / (1 - distance)
    return nll - radius * np.sqrt(abs(mismatch)) - rounding, radius
