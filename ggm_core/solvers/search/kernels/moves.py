"""Choosing which edges to add and drop together. A pair (i, j) is given by its place, i·p + j."""

import numpy as np
from numpy.typing import NDArray

from ggm_core.solvers.kernels import kernel

# About a quarter of its edges may go in one refit. More saves refits, but spoils the forecasts, each of which
# assumes that the other edges stay.
_EDGES_PER_DROP = 4


@kernel
def compatible(ranked: NDArray[np.int64], graph: NDArray[np.bool_], moves: NDArray[np.int64]) -> int:
    """List and count the moves that hardly affect each other, in the rows of ``moves``.

    A variable takes part in one move, or in a few drops where it has many edges.
    """
    p, count = len(graph), 0
    room, drop_share = np.empty(p), np.empty(p)
    for j in range(p):
        degree = 0
        for i in range(p):
            degree += graph[j, i]
        room[j], drop_share[j] = 1.0, _EDGES_PER_DROP / degree
    for place in ranked:
        i, j = place // p, place % p
        if room[i] > 0 and room[j] > 0:
            moves[count, 0], moves[count, 1] = i, j
            count += 1
            room[i] -= drop_share[i] if graph[i, j] else 1.0
            room[j] -= drop_share[j] if graph[i, j] else 1.0
    return count


@kernel
def toggle(graph: NDArray[np.bool_], moves: NDArray[np.int64]) -> None:
    for row in range(len(moves)):
        i, j = moves[row, 0], moves[row, 1]
        graph[i, j] = graph[j, i] = not graph[i, j]
