"""The dual of a graph's maximum likelihood fit: maximise log det W with w_ii = 1, and w_ij = r_ij on edges.

With the rest of W held, column j is W[:, A] β, where A is j's neighbours and β = W[A, A]⁻¹ r[A, j].
Row j of B keeps that β, and ``residual[j]`` the variance that it leaves.
"""

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import kernel
from ggm_core.solvers.kernels.blocks import combine, factorise, gather, neighbours, solve

Adjacency = NDArray[np.bool_]


@kernel
def sweep(
    R: Array,
    graph: Adjacency,
    W: Array,
    B: Array,
    residual: Array,
    columns: NDArray[np.int64],
    relaxation: float,
) -> tuple[float, bool]:
    """Update the given columns of any positive definite W, which stays positive definite.

    Where matching R would leave too little variance, w_jj stays above 1 until a later sweep can lower it.
    Returns an estimate of the rise in log det W (NaN if W is singular to rounding error), and whether every
    w_jj came down to 1.
    """
    p = len(R)
    joined, beta, w = np.empty(p, np.uint32), np.empty(p), np.empty(p)
    factor = np.empty((0, 0))
    rise, feasible = 0.0, True
    for j in columns:
        size = neighbours(graph, j, joined)
        if size > len(factor):
            factor = np.empty((size + 8, size + 8))
        gather(W, joined, size, factor)
        if not factorise(factor, size):
            return np.nan, False
        matched = W[j, j] == 1
        for a in range(size):
            beta[a] = R[j, joined[a]]
            matched &= W[j, joined[a]] == beta[a]
        solve(factor, size, beta)
        combine(W, joined, size, beta, w)
        explained = 0.0
        for i in range(p):
            B[j, i] = 0.0
        for a in range(size):
            k = joined[a]
            B[j, k], w[k] = beta[a], R[j, k]
            explained += beta[a] * R[j, k]
        # The residual variance falls at most tenfold in a step, which keeps W away from singular.
        w[j] = 1.0 if matched else max(1.0, explained + 0.1 * residual[j])
        residual[j] = w[j] - explained
        if not residual[j] > 0:
            return np.nan, False
        feasible &= w[j] == 1
        overshoot, moved = relaxation - 1 if matched else 0.0, 0.0
        for i in range(p):
            move = w[i] - W[j, i]
            moved += move * move / residual[i]
            w[i] += overshoot * move
        rise += moved / residual[j]
        for i in range(p):
            W[j, i] = W[i, j] = w[i]
    return rise, feasible


@kernel
def sweep_groups(graph: Adjacency, W: Array, members: NDArray[np.int64], ends: NDArray[np.int64]) -> None:
    """Maximise jointly over the entries between each group and the variables that it has no edge to.

    Near-duplicate variables must move together: column updates alone converge slowly. The groups lie one
    after another in ``members``, and ``ends`` says where each stops.
    """
    p, start = len(W), 0
    joined, beta, w = np.empty(p, np.uint32), np.empty(p), np.empty(p)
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
        factor = np.empty((size, size))
        gather(W, joined, size, factor)
        if factorise(factor, size):
            for m in range(start, end):
                j = members[m]
                for a in range(size):
                    beta[a] = W[j, joined[a]]
                solve(factor, size, beta)
                combine(W, joined, size, beta, w)
                for i in range(p):
                    if not held[i]:
                        W[j, i] = W[i, j] = w[i]
        start = end
