"""The graphical lasso's dual: maximise log det W with w_ii = 1 and |w_ij − r_ij| ≤ weight_i · weight_j.

With the rest of W held, column j is W β, where β minimises ½ βᵀWβ − r_jᵀβ + Σ_i bound_i |β_i| and β_j = 0.
Row j of B keeps that β, and ``residual[j]`` the variance 1 − βᵀWβ that it leaves.
"""

import numpy as np
from numpy.typing import NDArray

from ggm_core.estimation.kernels import inner, kernel
from ggm_core.estimation.kernels.blocks import Indices, combine, factorise, gather, solve
from ggm_core.model.arrays import Array

# Short steps stop coordinate descent from zigzagging when the variables share a strong factor.
_DAMPING = 0.75
_MOST_ROUNDS = 50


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
    w, beta, slope, bound, step = np.empty(p), np.empty(p), np.empty(p), np.empty(p), np.empty(p)
    gram, factor = np.empty((0, 0)), np.empty((0, 0))
    change = 0.0
    for j in range(first, last):
        size = np.int64(0)
        for i in range(p):
            active[size] = i
            size += B[j, i] != 0
        for _ in range(_MOST_ROUNDS):
            if size > len(gram):
                room = size + size // 4 + 8
                gram, factor = np.empty((room, room)), np.empty((room, room))
            gather(W, active, size, gram)
            for a in range(size):
                beta[a], bound[a] = B[j, active[a]], weight[j] * weight[active[a]]
            for a in range(size):
                total = R[j, active[a]]
                for b in range(size):
                    total -= gram[a, b] * beta[b]
                slope[a] = total
            for _ in range(_MOST_ROUNDS):
                if _descend(gram, size, bound, beta, slope, tol):
                    break
                if not _jump(gram, size, bound, beta, slope, free, factor, step):
                    return np.nan
            combine(W, active, size, beta, w)
            kept = np.int64(0)
            for a in range(size):
                B[j, active[a]] = beta[a]
                active[kept] = active[a]
                kept += beta[a] != 0
            size, settled = kept, True
            for i in range(p):
                pull = R[j, i] - w[i]
                excess = abs(pull) - weight[j] * weight[i]
                if excess > 0 and B[j, i] == 0 and i != j:
                    entering = B[j, i] = excess if pull > 0 else -excess
                    for k in range(p):
                        w[k] += entering * W[i, k]
                    active[size] = i
                    size += 1
                    settled &= excess < tol
            if settled:
                break
        left, w[j] = 1.0, 1.0
        for i in range(p):
            left -= w[i] * B[j, i]
            move, width = w[i] - W[j, i], weight[j] * weight[i]
            change += move * move
            offset = W[j, i] + relaxation * move - R[j, i]
            w[i] = R[j, i] + (width if offset > width else -width if offset < -width else offset)
        if not left > 0:
            return np.nan
        residual[j] = left
        for i in range(p):
            W[j, i] = W[i, j] = w[i]
    return change


@inner
def _descend(gram: Array, size: int, bound: Array, beta: Array, slope: Array, tol: float) -> bool:
    """Coordinate descent, for about as long as a ``_jump`` takes. Whether every step fell below ``tol``."""
    for _ in range(10 + size // 2):
        settled = True
        for a in range(size):
            target, width = beta[a] + _DAMPING * slope[a], _DAMPING * bound[a]
            target -= width if target > width else -width if target < -width else target
            step, beta[a] = target - beta[a], target
            settled &= abs(step) < tol
            for b in range(size):
                slope[b] -= step * gram[a, b]
        if settled:
            return True
    return False


@inner
def _jump(
    gram: Array, size: int, bound: Array, beta: Array, slope: Array, free: Indices, factor: Array, step: Array
) -> bool:
    """Go to the exact minimum for the present signs, dropping each coefficient that reaches zero on the way."""
    while True:
        count = np.int64(0)
        for a in range(size):
            if beta[a] != 0:
                free[count], step[count] = a, slope[a] - (bound[a] if beta[a] > 0 else -bound[a])
                count += 1
        gather(gram, free, count, factor)
        if not factorise(factor, count):
            return False
        solve(factor, count, step)
        length, blocking = 1.0, -1
        for c in range(count):
            reach = -beta[free[c]] / step[c]
            if 0 < reach < length:
                length, blocking = reach, c
        for c in range(count):
            a = free[c]
            move = -beta[a] if c == blocking else length * step[c]
            beta[a] += move
            for b in range(size):
                slope[b] -= move * gram[a, b]
        if blocking < 0:
            return True


@kernel
def assemble(B: Array, residual: Array, omega: Array) -> None:
    """Ω from the regressions, ω_jj = 1/residual_j and ω_ji = −β_ji ω_jj, averaged with its transpose."""
    p = len(B)
    for j in range(p):
        for i in range(p):
            omega[j, i] = 0.0
    for j in range(p):
        omega[j, j] = 1 / residual[j]
        for i in range(p):
            if B[j, i] != 0:
                omega[i, j] = omega[j, i] = omega[j, i] - B[j, i] / (2 * residual[j])


@kernel
def dual_point(R: Array, weight: Array, omega: Array, sigma: Array, out: Array) -> float:
    """out ← R + U, with U = Σ − R clipped to the bounds. Returns tr(RΩ) + the penalty − p."""
    total = 0.0
    for j in range(len(R)):
        row = -1.0
        for i in range(len(R)):
            width = weight[j] * weight[i] if i != j else 0.0
            offset = sigma[j, i] - R[j, i]
            out[j, i] = R[j, i] + (width if offset > width else -width if offset < -width else offset)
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
