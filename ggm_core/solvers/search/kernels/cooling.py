"""The rounds of one annealing cycle. On a small problem, Python would take as long as their arithmetic."""

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import kernel
from ggm_core.solvers.mle.completion import SINGULAR
from ggm_core.solvers.mle.kernels.sweeps import sweep, sweep_groups
from ggm_core.solvers.search.kernels.forecast import forecast
from ggm_core.solvers.search.kernels.moves import compatible, ranked, toggle


@kernel
def cool(
    R: Array,
    n: float,
    gamma: float,
    surcharge: Array,
    largest_degree: int,
    members: NDArray[np.int64],
    ends: NDArray[np.int64],
    graph: NDArray[np.bool_],
    W: Array,
    residual: Array,
    noise: Array,
    places: NDArray[np.int64],
    temperatures: Array,
) -> bool:
    """Make each round's moves in place, with the noise from its place on. False if W becomes singular."""
    p, stale = len(R), True
    change, B, degree, columns = np.empty((p, p)), np.empty((p, p)), np.empty(p, np.uint32), np.arange(p)
    # Not literals, for which Numba would compile each kernel anew.
    first, fresh = np.int64(0), np.bool_(False)
    for step in range(len(places)):
        if stale:
            ends_of_edges = 0
            for j in range(p):
                for i in range(p):
                    ends_of_edges += graph[j, i]
            forecast(
                R, n, gamma, surcharge, largest_degree, graph, ends_of_edges // 2, W, first, p, degree, change
            )
        moves = compatible(ranked(change, noise[places[step] :], temperatures[step], 0.0), graph)
        stale = len(moves) > 0
        if not stale:
            continue
        toggle(graph, moves)
        sweep(R, graph, W, B, residual, moves.ravel(), 1.0, fresh)
        # One sweep keeps the fit close enough for the next forecast.
        if len(ends):
            sweep_groups(graph, W, members, ends)
        rise, feasible = sweep(R, graph, W, B, residual, columns, 1.0, fresh)
        if not rise < np.inf:
            return False
        for j in range(p):
            if not feasible and residual[j] < SINGULAR:
                return False
    return True
