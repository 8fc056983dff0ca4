"""The graphical lasso's dual: maximise log det W with w_ii = 1 and |w_ij − r_ij| ≤ weight_i · weight_j.

With the rest of W held, column j is W β, where β minimises ½ βᵀWβ − r_jᵀβ + Σ_i bound_i |β_i| and β_j = 0.
Row j of B keeps that β, and ``residual[j]`` the variance 1 − βᵀWβ that it leaves.
"""

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import inner, kernel
from ggm_core.solvers.kernels.blocks import PANEL, Indices, combine, nonzeros
from ggm_core.solvers.lasso.kernels.regression import clip, regress

# A guard on the rounds that enlarge one column's active set. The next sweep takes up what is left.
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
    active, free = np.empty(p + 1, np.uint32), np.empty(p, np.uint32)
    w, beta, slope, bound, step = np.empty(p), np.empty(p), np.zeros(p + _VECTOR), np.empty(p), np.empty(p)
    gram, factor, image = np.zeros((0, 0)), np.empty((0, 0)), np.zeros(p + _VECTOR)
    change, panel = 0.0, first
    for j in range(first, last):
        size, gathered = nonzeros(B, j, active), np.int64(0)
        for a in range(size):
            _catch_up(W, active[a], panel, j)
        _catch_up(W, np.uint32(j), panel, j)
        for _ in range(_MOST_ROUNDS):
            width = (size + _VECTOR - 1) & -_VECTOR
            if width > len(gram):
                gram, factor, gathered = np.zeros((width, width)), np.empty((width, width)), np.int64(0)
            _extend(W, active, gathered, size, gram)
            for a in range(size):
                beta[a], bound[a] = B[j, active[a]], weight[j] * weight[active[a]]
            for a in range(size):
                total = R[j, active[a]]
                if gathered:
                    total -= w[active[a]]
                else:
                    for b in range(size):
                        total -= gram[a, b] * beta[b]
                slope[a] = total
            if not regress(gram, size, width, bound, beta, slope, tol, free, factor, step, image):
                return np.nan
            count = np.int64(0)
            for a in range(size):
                B[j, active[a]] = step[count] = beta[a]
                free[count] = active[a]
                count += beta[a] != 0
            combine(W, free, count, step, w)
            gathered = size
            size, settled = _admit(R, weight, W, B, j, panel, w, active, size, tol)
            if settled:
                break
        left, w[j] = 1.0, 1.0
        for a in range(size):
            left -= w[active[a]] * B[j, active[a]]
        if not left > 0:
            return np.nan
        residual[j], mine = left, weight[j]
        for i in range(p):
            move = w[i] - W[j, i]
            change += move * move
            W[j, i] = R[j, i] + clip(W[j, i] + relaxation * move - R[j, i], mine * weight[i])
        for i in range(panel, j):
            W[i, j] = W[j, i]
        if j + 1 == last or j + 1 == panel + PANEL:
            for i in range(p):
                _catch_up(W, np.uint32(i), panel, j + 1)
            panel = j + 1
    return change


@inner
def _catch_up(W: Array, row: int, panel: int, end: int) -> None:
    """Copy the new rows ``panel`` to ``end`` into their columns, as far as one row goes."""
    for i in range(np.uint32(panel), np.uint32(end)):
        W[row, i] = W[i, row]


@inner
def _extend(W: Array, active: Indices, known: int, size: int, gram: Array) -> None:
    """gram ← W[A, A], of which the first ``known`` rows and columns are in place."""
    for a in range(np.uint32(known), np.uint32(size)):
        row = active[a]
        for b in range(size):
            gram[a, b] = W[row, active[b]]
        for b in range(known):
            gram[b, a] = gram[a, b]


@inner
def _admit(
    R: Array,
    weight: Array,
    W: Array,
    B: Array,
    j: int,
    panel: int,
    w: Array,
    active: Indices,
    size: int,
    tol: float,
) -> tuple[int, bool]:
    """Activate each other variable whose entry of ``w`` is out of bounds, and update ``w``.

    Returns how many are now active, and whether every new coefficient is below ``tol``.
    """
    p, outside, settled, mine = len(R), 0, True, weight[j]
    w[j] = 1.0
    for i in range(p):
        outside += abs(R[j, i] - w[i]) > mine * weight[i]
    known = size
    for a in range(known):
        i = active[a]
        outside -= abs(R[j, i] - w[i]) > mine * weight[i]
    if not outside:
        return size, settled
    for i in range(p):
        pull = R[j, i] - w[i]
        excess = abs(pull) - mine * weight[i]
        if excess > 0 and B[j, i] == 0 and i != j:
            listed = False
            for a in range(known):
                listed |= active[a] == i
            active[size] = i
            size += not listed
            _catch_up(W, np.uint32(i), panel, j)
            entering = B[j, i] = excess if pull > 0 else -excess
            for k in range(p):
                w[k] += entering * W[i, k]
            settled &= excess < tol
    return size, settled


@kernel
def assemble(B: Array, residual: Array, omega: Array) -> None:
    """Ω from the regressions: ω_jj = 1/residual_j, and ω_ij from both −β_ji ω_jj and −β_ij ω_ii.

    A plain average would spoil the cancellation between the huge entries of nearly collinear variables. Their
    geometric mean keeps it; elsewhere the regression with more residual variance is the more reliable.
    """
    p = len(B)
    joined = np.empty(p + 1, np.uint32)
    for j in range(p):
        for i in range(p):
            omega[j, i] = 0.0
    for j in range(p):
        omega[j, j] = 1 / residual[j]
        for a in range(nonzeros(B, j, joined)):
            i = joined[a]
            if i < j or B[i, j] == 0:
                mine, theirs = -B[j, i] / residual[j], -B[i, j] / residual[i]
                # The geometric mean needs two estimates of one sign and of comparable reliability.
                if 1e-3 < residual[i] / residual[j] < 1e3 and abs(mine - theirs) < 0.1 * abs(mine):
                    omega[i, j] = omega[j, i] = mine * np.sqrt(theirs / mine)
                else:
                    omega[i, j] = omega[j, i] = -(B[j, i] + B[i, j]) / (residual[j] + residual[i])


@kernel
def start(R: Array, weight: Array, W: Array) -> None:
    """W ← (1 − t)R + tI, with the largest t that the bounds allow."""
    p, excess, scale = len(R), 1.0, np.empty(len(R))
    for j in range(p):
        scale[j] = 1 / weight[j]
    for j in range(p):
        over, limit = 0, excess * weight[j]
        for i in range(j):
            over += abs(R[j, i]) * scale[i] > limit
        if over:
            for i in range(j):
                excess = max(excess, abs(R[j, i]) * scale[i] * scale[j])
    for j in range(p):
        for i in range(p):
            W[j, i] = (1 - 1 / excess) * R[j, i]
        W[j, j] = 1.0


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
    """Move W and B on by ``reach`` times their last step, within the bounds and keeping B's signs.

    Their present values become the earlier ones.
    """
    for j in range(len(R)):
        for i in range(len(R)):
            offset = W[j, i] + reach * (W[j, i] - earlier_W[j, i]) - R[j, i]
            beta = B[j, i] + reach * (B[j, i] - earlier_B[j, i])
            earlier_W[j, i], earlier_B[j, i] = W[j, i], B[j, i]
            W[j, i] = R[j, i] + clip(offset, weight[j] * weight[i])
            B[j, i] = beta if beta * B[j, i] > 0 else 0.0
