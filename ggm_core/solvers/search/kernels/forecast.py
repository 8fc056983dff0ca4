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
from ggm_core.solvers.kernels import inner, kernel
from ggm_core.solvers.kernels.blocks import Indices, nonzeros
from ggm_core.solvers.mle.kernels.lanes import LANES, less, load, spread, store
from ggm_core.solvers.mle.kernels.strips import (
    ROWS,
    factorise_strips,
    forward,
    room_for,
    solve_strips,
    strip_start,
)

# Columns to a pass: few enough that their mirror-image rows stay in the cache.
_TILE = 64


@kernel
def forecast(
    R: Array,
    n: float,
    gamma: float,
    surcharge: Array,
    largest_degree: int,
    graph: NDArray[np.bool_],
    edges: int,
    W: Array,
    first: int,
    last: int,
    degree: Indices,
    out: Array,
) -> None:
    """Below the diagonal, out ← cost − worth if the edge is absent, else worth − cost.

    The rest is ∞, as is any addition that would take a variable past ``largest_degree``. Unless it is empty,
    ``surcharge`` is each edge's further cost. One call does the pairs whose later variable is from ``first``
    to ``last``, and needs the ``degree`` and ``out`` that the calls for the earlier ones left.
    """
    p = len(R)
    joined, absent = np.empty(p + 1, np.uint32), p * (p - 1) // 2 - edges
    # The steps of E log n + 2γ log C(M, E), to one edge more and one fewer.
    adding = np.log(n) + 2 * gamma * np.log(max(absent, 1) / (edges + 1))
    dropping = -np.log(n) + 2 * gamma * np.log(max(edges, 1) / (absent + 1))
    beta, lost, strips = np.empty(p + 2 * LANES), np.empty(p + LANES), np.empty(0)
    # First out[j, i] ← v_ji, times |ω_ji| where there is an edge.
    for j in range(first, last):
        size = degree[j] = nonzeros(graph, j, joined)
        if strip_start(size + 2 * LANES) > len(strips):
            strips = room_for(size)
        if not factorise_strips(W, joined, size, strips):
            # No move of this variable is forecast to gain.
            for i in range(p):
                out[j, i] = np.inf
            continue
        _explain(W, joined, size, strips, lost)
        for a in range(size):
            beta[a] = R[j, joined[a]]
        solve_strips(strips, size, beta)
        for i in range(p):
            out[j, i] = 1 + lost[i]
        for a in range(size):
            out[j, joined[a]] = abs(beta[a]) / ((1 + lost[j]) * -lost[joined[a]])
    for left in range(0, last, _TILE):
        for j in range(first, last):
            for i in range(np.uint32(left), np.uint32(min(j, left + _TILE))):
                both, further = abs(out[j, i] * out[i, j]), surcharge[j, i] if len(surcharge) else 0.0
                if graph[j, i]:
                    out[j, i] = dropping + n * np.log((1 + np.sqrt(1 + 4 * both)) / 2) - further
                elif degree[i] < largest_degree and degree[j] < largest_degree:
                    share = (R[j, i] - W[j, i]) * (R[j, i] - W[j, i]) / both
                    # Rounding can take ρ² to 1, where the logarithm fails.
                    out[j, i] = adding + n * np.log(1 - share if share < 1 - 1e-9 else 1e-9) + further
                else:
                    out[j, i] = np.inf
                out[i, j] = np.inf
    for j in range(first, last):
        out[j, j] = np.inf


@inner
def _explain(W: Array, joined: Indices, size: int, strips: Array, lost: Array) -> None:
    """lost[i] ← −xᵀ W[A, A]⁻¹ x, where x is W[A, i], or a column of the identity for i in A."""
    p, at, member = len(W), strip_start(size + LANES - 1), 0
    for first in range(0, p, LANES):
        for a in range(size):
            if first + LANES <= p:
                store(strips, at + LANES * a, load(W, joined[a] * p + first))
            else:
                for c in range(LANES):
                    strips[np.uint64(at + LANES * a + c)] = W[joined[a], np.uint32(min(first + c, p - 1))]
        for a in range(size, size + -size % ROWS):
            store(strips, at + LANES * a, spread(0.0))
        while member < size and joined[member] < first + LANES:
            for a in range(size):
                strips[np.uint64(at + LANES * a + joined[member] - first)] = a == member
            member += 1
        forward(strips, size, at)
        total = spread(0.0)
        for a in range(size):
            row = load(strips, at + LANES * a)
            total = less(total, row, row)
        store(lost, first, total)
