"""The dual of a graph's maximum likelihood fit: maximise log det W with w_ii = 1, and w_ij = r_ij on edges.

With the rest of W held, column j is W[:, A] β, where A is j's neighbours and β = W[A, A]⁻¹ r[A, j].
Row j of B keeps that β, and ``residual[j]`` the variance that it leaves.
"""

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import inner, kernel
from ggm_core.solvers.kernels.blocks import PANEL, Indices, combine, nonzeros
from ggm_core.solvers.mle.kernels.lanes import LANES, less, load, spread, store
from ggm_core.solvers.mle.kernels.strips import factorise_strips, room_for, solve_strips, strip_start

Adjacency = NDArray[np.bool_]

# Up to this many neighbours, plain elimination is quicker than strips.
_ROW = 2 * LANES
_FEW = _ROW - 1


@kernel
def sweep(
    R: Array,
    graph: Adjacency,
    W: Array,
    B: Array,
    residual: Array,
    columns: NDArray[np.int64],
    relaxation: float,
    fresh: bool,
) -> tuple[float, bool]:
    """Update the given columns of any positive definite W, which stays positive definite.

    Where matching R would leave too little variance, w_jj stays above 1 until a later sweep can lower it.
    Returns an estimate of the rise in log det W (NaN if W is singular to rounding error), and whether every
    w_jj came down to 1. ``fresh`` says that these rows of B may still hold another graph's regressions.
    """
    p = len(R)
    joined, beta, w = np.empty(p + 1, np.uint32), np.empty(p + 2 * LANES), np.empty(p)
    block, strips, precision = np.empty((_FEW, _ROW)), np.empty(0), np.empty(p)
    for i in range(p):
        precision[i] = 1 / residual[i]
    # The rows columns[panel:done] are new, and not yet copied to their columns.
    rise, feasible, panel, done = 0.0, True, np.int64(0), np.int64(0)
    for j in columns:
        size = nonzeros(graph, j, joined)
        # With many neighbours, their catching up would cost more than the panel saves.
        direct = (size + 2) * PANEL > p
        if done - panel >= (1 if direct else PANEL):
            _copy_panel(W, columns, panel, done)
            panel = done
        joined[size] = j
        for c in range(panel, done):
            for a in range(size + 1):
                W[joined[a], columns[c]] = W[columns[c], joined[a]]
        matched = W[j, j] == 1
        for a in range(size):
            beta[a] = R[j, joined[a]]
            matched &= W[j, joined[a]] == beta[a]
        if size > _FEW and strip_start(size + LANES) > len(strips):
            strips = room_for(size)
        if not _regress(W, joined, size, block, strips, beta):
            rise, feasible = np.nan, False
            break
        combine(W, joined, size, beta, w)
        explained = 0.0
        for i in range(p if fresh else 0):
            B[j, i] = 0.0
        for a in range(size):
            k = joined[a]
            B[j, k], w[k] = beta[a], R[j, k]
            explained += beta[a] * R[j, k]
        # The residual variance falls at most tenfold in a step, which keeps W away from singular.
        w[j] = 1.0 if matched else max(1.0, explained + 0.1 * residual[j])
        residual[j] = w[j] - explained
        if not residual[j] > 0:
            rise, feasible = np.nan, False
            break
        precision[j] = 1 / residual[j]
        feasible &= w[j] == 1
        overshoot, moved = relaxation - 1 if matched else 0.0, 0.0
        for i in range(p):
            move = w[i] - W[j, i]
            moved += move * move * precision[i]
            W[j, i] = w[i] + overshoot * move
        rise += moved * precision[j]
        for c in range(panel, done):
            W[columns[c], j] = W[j, columns[c]]
        done += 1
        if direct:
            for i in range(p):
                W[i, j] = W[j, i]
            panel = done
    _copy_panel(W, columns, panel, done)
    return rise, feasible


@inner
def _regress(W: Array, joined: Indices, size: int, block: Array, strips: Array, beta: Array) -> bool:
    """beta ← W[A, A]⁻¹ beta. False if that block is not positive definite."""
    if size <= _FEW:
        return bool(_eliminate(W, joined, size, block, beta))
    if not factorise_strips(W, joined, size, strips):
        return False
    solve_strips(strips, size, beta)
    return True


@inner
def _eliminate(W: Array, joined: Indices, size: int, block: Array, beta: Array) -> bool:
    """Gaussian elimination on rows of two vectors, whose last entry is the right-hand side."""
    for a in range(size):
        row = joined[a]
        store(block, _ROW * a, spread(0.0))
        store(block, _ROW * a + LANES, spread(0.0))
        for b in range(size):
            block[a, b] = W[row, joined[b]]
        block[a, _FEW] = beta[a]
    for a in range(size):
        if not block[a, a] > 0:
            return False
        pivot = beta[a] = 1 / block[a, a]
        left, right = load(block, _ROW * a), load(block, _ROW * a + LANES)
        for b in range(np.uint32(a + 1), np.uint32(size)):
            share, at = spread(block[a, b] * pivot), _ROW * b
            store(block, at, less(load(block, at), share, left))
            store(block, at + LANES, less(load(block, at + LANES), share, right))
    for step in range(size):
        last = np.uint32(size - 1 - step)
        value = beta[last] = block[last, _FEW] * beta[last]
        for b in range(last):
            block[b, _FEW] -= block[b, last] * value
    return True


@inner
def _copy_panel(W: Array, columns: NDArray[np.int64], first: int, last: int) -> None:
    for i in range(len(W) if first < last else 0):
        for c in range(np.uint32(first), np.uint32(last)):
            j = np.uint32(columns[c])
            W[i, j] = W[j, i]


@kernel
def sweep_groups(graph: Adjacency, W: Array, members: NDArray[np.int64], ends: NDArray[np.int64]) -> None:
    """Maximise jointly over the entries between each group and the variables that it has no edge to.

    Near-duplicate variables must move together: column updates alone converge slowly. The groups lie one
    after another in ``members``, and ``ends`` says where each stops.
    """
    p, start = len(W), 0
    joined, beta, w = np.empty(p + 1, np.uint32), np.empty(p + 2 * LANES), np.empty(p)
    held = np.empty(p, np.bool_)
    for end in ends:
        for i in range(p):
            held[i] = False
        for m in range(start, end):
            for i in range(p):
                held[i] |= graph[members[m], i]
        for m in range(start, end):
            held[members[m]] = False
        size = np.int64(0)
        for i in range(p):
            joined[size] = i
            size += held[i]
        for m in range(start, end):
            held[members[m]] = True
        strips = room_for(size)
        if factorise_strips(W, joined, size, strips):
            for m in range(start, end):
                j = members[m]
                for a in range(size):
                    beta[a] = W[j, joined[a]]
                solve_strips(strips, size, beta)
                combine(W, joined, size, beta, w)
                for i in range(p):
                    if not held[i]:
                        W[j, i] = W[i, j] = w[i]
        start = end
