"""A lower bound on tr RΩ − log det Ω over a sparse graph, with no dense factorisation.

Any positive definite W that matches R on the graph gives the bound log det W + p. Eliminating the variables
one by one fills the graph in until it is chordal. Given values for that fill, the best W has a closed form:
its determinant is the product of each variable's variance given the neighbours that it had when it went.
"""

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import kernel
from ggm_core.solvers.kernels.blocks import factorise, nonzeros


@kernel
def chordal_cover(graph: NDArray[np.bool_], cliques: NDArray[np.uint32], sizes: NDArray[np.int64]) -> bool:
    """Eliminate by least degree. Row j of ``cliques`` ← j's ``sizes[j]`` remaining neighbours, and then j.

    False if a row is too short for that, or if the bound would take longer than about one sweep.
    """
    p, filled = len(graph), graph.copy()
    degree, joined = np.empty(p, np.int32), np.empty(p + 1, np.uint32)
    for j in range(p):
        degree[j] = nonzeros(filled, j, joined)
    # A sweep passes over a row for each neighbour and four more, in vectors that are thrice as quick as the
    # size³/6 steps of a small factorisation.
    allowance = 0
    for j in range(p):
        allowance += 2 * p * (degree[j] + 4)
    for _ in range(p):
        least = np.int32(p)
        for i in range(p):
            least = min(least, degree[i])
        allowance -= int(least) ** 3
        if least >= cliques.shape[1] or allowance < 0:
            return False
        j = 0
        while degree[j] != least:
            j += 1
        size = sizes[j] = nonzeros(filled, np.int64(j), joined)
        degree[j], cliques[j, size] = p, j
        for a in range(size):
            i = cliques[j, a] = joined[a]
            filled[i, j] = False
            degree[i] -= 1
            for b in range(size):
                if a != b and not filled[i, joined[b]]:
                    filled[i, joined[b]] = True
                    degree[i] += 1
    return True


@kernel
def chordal_bound(
    R: Array, graph: NDArray[np.bool_], W: Array, cliques: NDArray[np.uint32], sizes: NDArray[np.int64]
) -> float:
    """The bound with the fill taken from any W; −∞ if that leaves a clique indefinite."""
    block, total = np.empty((cliques.shape[1], cliques.shape[1])), float(len(R))
    for j in range(len(R)):
        size = sizes[j]
        for a in range(size + 1):
            i, block[a, a] = cliques[j, a], 1.0
            for b in range(a):
                k = cliques[j, b]
                block[a, b] = R[i, k] if graph[i, k] else W[i, k]
        if not factorise(block, size + 1):
            return -np.inf
        total -= 2 * np.log(block[size, size])
    return total
