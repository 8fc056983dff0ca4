"""Improving a graph by adding and dropping edges. Forecasts rank the moves; a refit decides."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ggm_core.estimation.completion import Adjacency
from ggm_core.estimation.criterion import ACCURACY, Candidate, Criterion
from ggm_core.model.arrays import Array

Moves = NDArray[np.int64]
"""One pair of variables a row. A move adds that edge if it is absent, and drops it if it is present."""

# The noise in each round of a cycle, and how much worse than the best a cycle may end and still be kept.
_TEMPERATURES = np.geomspace(2.5, 0.5, 12).tolist()
_SLACK = 2.0
_EDGES_PER_DROP = 4
_SEED = 0
# Nearly collinear variables make every fit dear. Annealing ends after this many have needed Newton's method.
_MOST_SLOW_FITS = 150


def descend(criterion: Criterion, current: Candidate, tries: int, margin: float = 0.0) -> Iterator[Candidate]:
    """``current``, then ever better graphs.

    One refit tries many moves on different variables, and half as many when that fails. The descent ends when
    the best ``tries`` single moves all fail, counting only those forecast to lose less than ``margin``.
    """
    better: Candidate | None = current
    while better:
        current = better
        yield current
        change = criterion.forecast(current.graph, current.iterate)
        moves, better = _compatible(_ranked(change, 0.0), current.graph), None
        while not better and len(moves) > 1:
            promised = -float(change[moves[:, 0], moves[:, 1]].sum())
            better = _attempt(criterion, current, moves, max(ACCURACY, promised / 100))
            moves = moves[: len(moves) // 2]
        if better:
            continue
        if current.accuracy > ACCURACY:
            sharper = criterion.refit(current.graph, current.iterate)
            if sharper and sharper.score < current.score:
                current = sharper
                yield current
        attempts = (_attempt(criterion, current, move[None]) for move in _ranked(change, margin)[:tries])
        better = next(filter(None, attempts), None)


def anneal(criterion: Criterion, start: Candidate, cycles: int) -> Iterator[Candidate]:
    """Climb out of a local optimum again and again, and yield the best graph so far after each cycle.

    A cycle makes rounds of moves on noisy forecasts, with ever less noise, and then descends. Every other one
    begins by joining two neighbours to everything, since some edges are worth having only together.
    """
    random, p = np.random.default_rng(_SEED), len(start.graph)
    best = current = start
    for cycle in range(cycles):
        if criterion.slow_fits > _MOST_SLOW_FITS:
            return
        origin = _filled(criterion, current, random) if cycle % 2 else current
        graph, iterate = origin.graph.copy(), origin.iterate.copy()
        for temperature in _TEMPERATURES:
            change = criterion.forecast(graph, iterate) + random.logistic(0, temperature, (p, p))
            moves = _compatible(_ranked(change, 0.0), graph)
            _toggle(graph, moves)
            # One sweep keeps the fit close enough for the next forecast.
            if len(moves) and not list(criterion.completion.sweeps(graph, iterate, 1, moves.ravel())):
                graph, iterate = origin.graph, origin.iterate
                break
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
    return criterion.refit(graph, current.iterate, accuracy=10.0, changed=hubs) or current


def _attempt(
    criterion: Criterion, current: Candidate, moves: Moves, accuracy: float = ACCURACY
) -> Candidate | None:
    graph = current.graph.copy()
    _toggle(graph, moves)
    return criterion.refit(graph, current.iterate, accuracy, current.score - ACCURACY, np.unique(moves))


def _toggle(graph: Adjacency, moves: Moves) -> None:
    for i, j in moves.tolist():
        graph[i, j] = graph[j, i] = not graph[i, j]


def _ranked(change: Array, limit: float) -> Moves:
    """The moves whose forecast is below ``limit``, best first."""
    found = (change < limit).ravel().nonzero()[0]
    found = found[change.take(found).argsort(kind="stable")[: 20 * len(change)]]
    moves = np.empty((len(found), 2), np.int64)
    moves[:, 0], moves[:, 1] = np.divmod(found, len(change))
    return moves


def _compatible(moves: Moves, graph: Adjacency) -> Moves:
    """Moves that hardly affect each other: one for each variable, or a few drops where it has many edges."""
    room = [1.0] * len(graph)
    degree, kept = graph.sum(axis=1).tolist(), []
    for row, (i, j) in enumerate(moves.tolist()):
        if room[i] > 0 and room[j] > 0:
            kept.append(row)
            for end in (i, j):
                room[end] -= _EDGES_PER_DROP / degree[end] if graph[i, j] else 1
    return moves[kept]
