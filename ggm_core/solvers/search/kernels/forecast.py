"""What adding or dropping one edge would do to the likelihood, from the neighbourhoods of its two ends.

An edge is worth about −n log(1 − ρ²), where ρ is the correlation that only it can explain. With v_ij the
fitted variance of j given the other neighbours of i,

    ρ² = (r_ij − w_ij)² / (v_ij v_ji)   for an absent edge,
    ρ² / (1 − ρ²)² = ω_ij² v_ij v_ji    for a present one.

The first is the exact likelihood ratio when the graph is chordal both with and without the edge.
"""

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import kernel
from ggm_core.solvers.kernels.blocks import combine, factorise, gather, neighbours, solve


@kernel
def forecast(
    R: Array,
    graph: NDArray[np.bool_],
    W: Array,
    n: float,
    adding: float,
    dropping: float,
    largest_degree: int,
    out: Array,
) -> None:
    """Below the diagonal, out ← ``adding`` − worth if the edge is absent, else ``dropping`` + worth.

    The rest is ∞, as is any addition that would take a variable past ``largest_degree``.
    """
    p = len(R)
    joined, rows, degree = np.empty(p, np.uint32), np.empty(p, np.uint32), np.empty(p, np.uint32)
    beta, earlier = np.empty(p), np.empty(p)
    factor, whitened = np.empty((0, 0)), np.empty((0, p))
    # First out[j, i] ← v_ji, times |ω_ji| where there is an edge.
    for j in range(p):
        size = neighbours(graph, j, joined)
        degree[j] = size
        if size > len(factor):
            factor, whitened = np.empty((size + 8, size + 8)), np.empty((size + 8, p))
        gather(W, joined, size, factor)
        factorise(factor, size)
        for i in range(p):
            out[j, i] = 0.0
        # Forward substitution on W[A, :], with the identity in place of the columns of A.
        for a in range(size):
            for b in range(a):
                beta[b] = factor[a, b]
            combine(whitened, rows, a, beta, earlier)
            k, pivot, rows[a] = joined[a], factor[a, a], a
            for i in range(p):
                value = W[k, i]
                whitened[a, i] = ((0.0 if graph[j, i] else value) - earlier[i]) * pivot
            whitened[a, k] = pivot
            for i in range(p):
                out[j, i] += whitened[a, i] * whitened[a, i]
        for a in range(size):
            beta[a] = R[j, joined[a]]
        solve(factor, size, beta)
        for a in range(size):
            beta[a] = abs(beta[a]) / ((1 - out[j, j]) * out[j, joined[a]])
        for i in range(p):
            out[j, i] = 1 - out[j, i]
        for a in range(size):
            out[j, joined[a]] = beta[a]
    for j in range(p):
        for i in range(j):
            both = abs(out[j, i] * out[i, j])
            if graph[j, i]:
                out[j, i] = dropping + n * np.log((1 + np.sqrt(1 + 4 * both)) / 2)
            elif degree[i] < largest_degree and degree[j] < largest_degree:
                share = (R[j, i] - W[j, i]) * (R[j, i] - W[j, i]) / both
                # Rounding can take ρ² to 1, where the logarithm fails.
                out[j, i] = adding + n * np.log(1 - share if share < 1 - 1e-9 else 1e-9)
            else:
                out[j, i] = np.inf
            out[i, j] = np.inf
        out[j, j] = np.inf
