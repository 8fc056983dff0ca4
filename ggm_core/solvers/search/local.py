"""Improving a graph by adding and dropping edges. Forecasts rank the moves; a refit decides."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ggm_core.solvers.search.criterion import ACCURACY, Candidate, Criterion

Moves = NDArray[np.int64]
"""One pair of variables a row. A move adds that edge if it is absent, and drops it if it is present."""

# The noise in each round of a cycle, and how much worse than the best a cycle may end and still be kept.
# Both are in units of the score, and below the cost of an edge, so that only close calls are reversed.
_TEMPERATURES = np.geomspace(2.5, 0.5, 12)
_SLACK = 2.0
# A fixed seed makes the search repeatable. With this many offsets, two rounds seldom share their noise.
_SEED, _NOISE_OFFSETS = 0, 4096
# Nearly collinear variables make every fit slow. Annealing ends after this many have needed Newton's method.
_MOST_SLOW_FITS = 150
_NO_NOISE = np.empty(0)


def descend(criterion: Criterion, current: Candidate, tries: int, margin: float = 0.0) -> Iterator[Candidate]:
    """``current``, then ever better graphs.

    One refit tries many moves on different variables, and half as many when that fails. The descent ends when
    the best ``tries`` single moves all fail, counting only those forecast to lose less than ``margin``.
    """
    from ggm_core.solvers.search.kernels.moves import compatible, ranked

    better: Candidate | None = current
    while better:
        current = better
        yield current
        change = criterion.forecast(current.graph, current.iterate)
        moves, better = compatible(ranked(change, _NO_NOISE, 0.0, 0.0), current.graph), None
        while not better and len(moves) > 1:
            forecast_gain = -float(change[moves[:, 0], moves[:, 1]].sum())
            # A hundredth of the forecast gain is accurate enough to confirm it.
            better = _attempt(criterion, current, moves, max(ACCURACY, forecast_gain / 100))
            moves = moves[: len(moves) // 2]
        if better:
            continue
        if current.accuracy > ACCURACY:
            sharper = criterion.refit(current.graph, current.iterate)
            if sharper and sharper.score < current.score:
                current = sharper
                yield current
        places = ranked(change, _NO_NOISE, 0.0, margin)[:tries].tolist()
        singles = (divmod(place, len(change)) for place in places)
        attempts = (_attempt(criterion, current, np.array([move])) for move in singles)
        better = next(filter(None, attempts), None)


def anneal(criterion: Criterion, start: Candidate, cycles: int) -> Iterator[Candidate]:
    """Climb out of a local optimum again and again, and yield the best graph so far after each cycle.

    A cycle makes rounds of moves on noisy forecasts, with ever less noise, and then descends. Every other one
    begins by joining two neighbours to everything, since some edges are worth having only together.
    """
    from ggm_core.solvers.search.kernels.cooling import cool

    random, p = np.random.default_rng(_SEED), len(start.graph)
    best = current = start
    problem = (*criterion.terms, criterion.completion.members, criterion.completion.ends)
    # Each round takes its noise from a random place in one array, which is cheaper than drawing it afresh.
    noise = random.logistic(0, 1, p * p + _NOISE_OFFSETS if cycles else 0)
    for cycle in range(cycles):
        if criterion.slow_fits > _MOST_SLOW_FITS:
            return
        origin = _filled(criterion, current, random) if cycle % 2 else current
        graph, iterate = origin.graph.copy(), origin.iterate.copy()
        places = random.integers(_NOISE_OFFSETS, size=len(_TEMPERATURES))
        if not cool(*problem, graph, iterate.W, iterate.residual, noise, places, _TEMPERATURES):
            graph, iterate = origin.graph, origin.iterate
        if not np.array_equal(graph, current.graph) and (cooled := criterion.refit(graph, iterate, 0.1)):
            *_, cooled = descend(criterion, cooled, tries=3)
            if cooled.score < best.score + _SLACK:
                current = cooled
            if cooled.score < best.score - ACCURACY:
                best = cooled
        yield best


def _filled(criterion: Criterion, current: Candidate, random: np.random.Generator) -> Candidate:
    """``current`` with a random variable, and one of its neighbours, joined to every other."""
    graph = current.graph.copy()
    if criterion.largest_degree < len(graph):
        return current
    hub = int(random.integers(len(graph)))
    hubs = np.array([hub, *random.permutation(np.flatnonzero(graph[hub]))[:1]])
    graph[hubs] = graph[:, hubs] = True
    np.fill_diagonal(graph, False)
    # This fit only feeds the first forecasts of a cycle, so it may be very rough.
    return criterion.refit(graph, current.iterate, accuracy=10.0, changed=hubs) or current


def _attempt(
    criterion: Criterion, current: Candidate, moves: Moves, accuracy: float = ACCURACY
) -> Candidate | None:
    from ggm_core.solvers.search.kernels.moves import toggle

    graph = current.graph.copy()
    toggle(graph, moves)
    changed = np.array(sorted(set(moves.ravel().tolist())), np.int64)
    return criterion.refit(graph, current.iterate, accuracy, current.score - ACCURACY, changed)
