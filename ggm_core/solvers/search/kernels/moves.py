"""Choosing which edges to add and drop together. A pair (i, j) is given by its place, i·p + j."""

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import kernel

# About a quarter of its edges may go in one refit. More saves refits, but spoils the forecasts, each of which
# assumes that the other edges stay.
_EDGES_PER_DROP = 4
# A refit takes about one move a variable, so 20 candidates for each leave enough to choose from.
_CANDIDATES = 20


@kernel
def ranked(change: Array, noise: Array, temperature: float, limit: float) -> NDArray[np.int64]:
    """The places whose forecast, plus ``temperature`` times their noise, is below ``limit``.

    The best come first, and of equals the earlier. At a temperature of 0 the noise is not read.
    """
    p, count = len(change), 0
    values, places = np.empty(p * (p - 1) // 2), np.empty(p * (p - 1) // 2, np.int64)
    for j in range(p):
        for i in range(j):
            value = change[j, i] + (temperature * noise[j * p + i] if temperature else 0.0)
            if value < limit:
                values[count], places[count] = value, j * p + i
                count += 1
    # A merge sort, which takes a tenth as long to compile as NumPy's.
    other_values, other_places, run = np.empty(count), np.empty(count, np.int64), 1
    while run < count:
        for first in range(0, count, 2 * run):
            middle, last = min(first + run, count), min(first + 2 * run, count)
            left, right = first, middle
            for k in range(first, last):
                if right == last or (left < middle and values[left] <= values[right]):
                    taken, left = left, left + 1
                else:
                    taken, right = right, right + 1
                other_values[k], other_places[k] = values[taken], places[taken]
        values, other_values, places, other_places, run = other_values, values, other_places, places, 2 * run
    return places[: min(count, _CANDIDATES * p)]


@kernel
def compatible(places: NDArray[np.int64], graph: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The first of these moves that hardly affect each other, one pair of variables a row.

    A variable takes part in one move, or in a few drops where it has many edges.
    """
    p, count = len(graph), 0
    room, drop_share, moves = np.empty(p), np.empty(p), np.empty((len(places), 2), np.int64)
    for j in range(p):
        degree = 0
        for i in range(p):
            degree += graph[j, i]
        room[j], drop_share[j] = 1.0, _EDGES_PER_DROP / degree
    for place in places:
        i, j = place // p, place % p
        if room[i] > 0 and room[j] > 0:
            moves[count, 0], moves[count, 1] = i, j
            count += 1
            room[i] -= drop_share[i] if graph[i, j] else 1.0
            room[j] -= drop_share[j] if graph[i, j] else 1.0
    return moves[:count]


@kernel
def toggle(graph: NDArray[np.bool_], moves: NDArray[np.int64]) -> None:
    for row in range(len(moves)):
        i, j = moves[row, 0], moves[row, 1]
        graph[i, j] = graph[j, i] = not graph[i, j]
