"""The graphical lasso's dual: maximise log det W with w_ii = 1 and |w_ij − r_ij| ≤ weight_i · weight_j.

With the rest of W held, column j is W β, where β minimises ½ βᵀWβ − r_jᵀβ + Σ_i bound_i |β_i| and β_j = 0.
Row j of B keeps that β, and ``residual[j]`` the variance 1 − βᵀWβ that it leaves.
"""

import numpy as np
from numpy.typing import NDArray

from ggm_core.estimation.kernels import inner, kernel
from ggm_core.estimation.kernels.blocks import Indices, combine, gather
from ggm_core.estimation.kernels.regression import clip, regress
from ggm_core.model.arrays import Array

_MOST_ROUNDS = 50
# Gram rows are padded to whole vectors, which leaves no scalar loop. What lands in the padding is never read.
_VECTOR = 16


@kernel
def sweep(
    R: Array,
    weight: Array,
    W: Array,
    B: Array,
    residual: Array,
    first: int,
    last: int,
    tol: float,
    relaxation: float,
) -> float:
    """Update the columns ``first`` to ``last``, solving each regression to ``tol``.

    Each column moves ``relaxation`` times as far as its solution asks, within the bounds. Returns the sum
    of the squared changes, or NaN once W is seen not to be positive definite.
    """
    p = len(R)
    active, free = np.empty(p, np.uint32), np.empty(p, np.uint32)
    w, beta, slope, bound, step = np.empty(p), np.empty(p), np.zeros(p + _VECTOR), np.empty(p), np.empty(p)
    gram, factor, image = np.zeros((0, 0)), np.empty((0, 0)), np.zeros(p + _VECTOR)
    change = 0.0
    for j in range(first, last):
        size = np.int64(0)
        for i in range(p):
            active[size] = i
            size += B[j, i] != 0
        for _ in range(_MOST_ROUNDS):
            width = (size + _VECTOR - 1) & -_VECTOR
            if width > len(gram):
                gram, factor = np.zeros((width, width)), np.empty((width, width))
            gather(W, active, size, gram)
            for a in range(size):
                beta[a], bound[a] = B[j, active[a]], weight[j] * weight[active[a]]
            for a in range(size):
                total = R[j, active[a]]
                for b in range(size):
                    total -= gram[a, b] * beta[b]
                slope[a] = total
            if not regress(gram, size, width, bound, beta, slope, tol, free, factor, step, image):
                return np.nan
            combine(W, active, size, beta, w)
            kept = np.int64(0)
            for a in range(size):
                B[j, active[a]] = beta[a]
                active[kept] = active[a]
                kept += beta[a] != 0
            size, settled = _admit(R, weight, W, B, j, w, active, kept, tol)
            if settled:
                break
        left, w[j] = 1.0, 1.0
        for i in range(p):
            left -= w[i] * B[j, i]
            move = w[i] - W[j, i]
            change += move * move
            w[i] = R[j, i] + clip(W[j, i] + relaxation * move - R[j, i], weight[j] * weight[i])
        if not left > 0:
            return np.nan
        residual[j] = left
        for i in range(p):
            W[j, i] = W[i, j] = w[i]
    return change


@inner
def _admit(
    R: Array, weight: Array, W: Array, B: Array, j: int, w: Array, active: Indices, size: int, tol: float
) -> tuple[int, bool]:
    """Give a coefficient to each variable whose entry of ``w`` is out of bounds, and update ``w``.

    Returns how many are now active, and whether every new coefficient is below ``tol``.
    """
    p, outside, settled = len(R), 0, True
    w[j] = 1.0
    for i in range(p):
        outside += (abs(R[j, i] - w[i]) > weight[j] * weight[i]) & (B[j, i] == 0)
    for i in range(p if outside else 0):
        pull = R[j, i] - w[i]
        excess = abs(pull) - weight[j] * weight[i]
        if excess > 0 and B[j, i] == 0 and i != j:
            entering = B[j, i] = excess if pull > 0 else -excess
            for k in range(p):
                w[k] += entering * W[i, k]
            active[size] = i
            size += 1
            settled &= excess < tol
    return size, settled


@kernel
def assemble(B: Array, residual: Array, omega: Array) -> None:
    """Ω from the regressions: ω_jj = 1/residual_j, and ω_ij from both −β_ji ω_jj and −β_ij ω_ii.

    A plain average would spoil the cancellation between the huge entries of nearly collinear variables. Their
    geometric mean keeps it; elsewhere the regression with more residual variance is the more reliable.
    """
    p = len(B)
    for j in range(p):
        for i in range(p):
            omega[j, i] = 0.0
    for j in range(p):
        omega[j, j] = 1 / residual[j]
        for i in range(p):
            if B[j, i] != 0 and (i < j or B[i, j] == 0):
                mine, theirs = -B[j, i] / residual[j], -B[i, j] / residual[i]
                if 1e-3 < residual[i] / residual[j] < 1e3 and abs(mine - theirs) < 0.1 * abs(mine):
                    omega[i, j] = omega[j, i] = mine * np.sqrt(theirs / mine)
                else:
                    omega[i, j] = omega[j, i] = -(B[j, i] + B[i, j]) / (residual[j] + residual[i])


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
def components(R: Array, weight: Array, labels: NDArray[np.int64]) -> None:
    """Number the connected components of the graph |r_ij| > weight_i · weight_j."""
    p, count = len(R), 0
    waiting = np.empty(p, np.uint32)
    for i in range(p):
        labels[i] = -1
    for root in range(p):
        if labels[root] >= 0:
            continue
        labels[root], waiting[0], size = count, root, 1
        while size:
            size -= 1
            j = waiting[size]
            for i in range(p):
                if abs(R[j, i]) > weight[j] * weight[i] and labels[i] < 0:
                    labels[i], waiting[size] = count, i
                    size += 1
        count += 1


@kernel
def extrapolate(
    R: Array, weight: Array, W: Array, B: Array, earlier_W: Array, earlier_B: Array, reach: float
) -> None:
    """Move W and B on by ``reach`` times their last step, within the bounds and keeping B's signs."""
    for j in range(len(R)):
        for i in range(len(R)):
            offset = W[j, i] + reach * (W[j, i] - earlier_W[j, i]) - R[j, i]
            W[j, i] = R[j, i] + clip(offset, weight[j] * weight[i])
            beta = B[j, i] + reach * (B[j, i] - earlier_B[j, i])
            B[j, i] = beta if beta * B[j, i] > 0 else 0.0
