"""What matters in a graph. An edge's weight is its partial correlation r, and its length is 1/|r|."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array, frozen
from ggm_core.model.gaussian import Gaussian

MEASURES = ("strength", "expected_influence", "closeness", "betweenness", "predictability")
_TIE = 1e-10


@dataclass(frozen=True, eq=False)
class Centrality:
    """One value for each variable.

    ``strength`` is Σ|r| and ``expected_influence`` Σr. ``closeness`` is 1/Σ distances, times the squared
    share of the other variables that can be reached (Wasserman and Faust), so that a small island never
    looks central. ``betweenness`` counts the pairs whose shortest path runs through the variable, with ties
    shared. ``predictability`` is the variance that its neighbours explain, 1 − 1/(σ_ii ω_ii).
    """

    names: tuple[str, ...]
    strength: Array
    expected_influence: Array
    closeness: Array
    betweenness: Array
    predictability: Array

    def table(self) -> dict[str, Array]:
        return {measure: getattr(self, measure) for measure in MEASURES}


def centrality(model: Gaussian) -> Centrality:
    """
    >>> from ggm_core import toys
    >>> centrality(toys.ar1(size=4)).betweenness
    array([0., 2., 2., 0.])
    """
    explained = np.maximum(1 - 1 / (model.covariance.diagonal() * model.precision.diagonal()), 0)
    values = graph_measures(model.partial_correlation)
    return Centrality(model.names, *map(frozen, (*values, np.where(values[0] > 0, explained, 0))))


def graph_measures(partial: Array) -> tuple[Array, Array, Array, Array]:
    """The first four of ``MEASURES``, which need only the weights."""
    from scipy.sparse.csgraph import shortest_path

    p = len(partial)
    weights = partial * (1 - np.eye(p))
    with np.errstate(divide="ignore"):
        lengths = 1 / np.abs(weights)
    distance = np.asarray(shortest_path(np.where(weights != 0, lengths, 0), directed=True))
    reached = np.isfinite(distance)
    total = np.where(reached, distance, 0).sum(axis=1)
    closeness = ((reached.sum(axis=1) - 1) / (p - 1)) ** 2 / np.where(total > 0, total, 1)
    return np.abs(weights).sum(axis=1), weights.sum(axis=1), closeness, _betweenness(lengths, distance)


def _betweenness(lengths: Array, distance: Array) -> Array:
    """Brandes's two passes, for every source at once: count the paths outward, then share them back."""
    p, sources = len(lengths), np.arange(len(lengths))
    # Only an edge that is itself a shortest path can lie on one.
    useful = np.isfinite(lengths) & (lengths <= distance * (1 + _TIE))
    neighbours = np.argsort(~useful, axis=1, kind="stable")[:, : max(1, useful.sum(axis=1).max())]
    steps = np.take_along_axis(np.where(useful, lengths, np.inf), neighbours, axis=1)
    order = np.argsort(distance, axis=1).T[1:]
    paths, credit, rows = np.eye(p), np.zeros((p, p)), sources[:, None]

    def arriving(targets: NDArray[np.intp]) -> Array:
        """The number of shortest paths that reach each source's target through each of its neighbours."""
        before, far = neighbours[targets], distance[sources, targets][:, None]
        shortest = (distance[rows, before] + steps[targets] <= far * (1 + _TIE)) & np.isfinite(far)
        return np.asarray(shortest * paths[rows, before])

    for targets in order:
        paths[sources, targets] = arriving(targets).sum(axis=1)
    for targets in order[::-1]:
        share = (1 + credit[sources, targets]) / np.maximum(paths[sources, targets], 1)
        credit[rows, neighbours[targets]] += arriving(targets) * share[:, None]
    np.fill_diagonal(credit, 0)
    return np.asarray(credit.sum(axis=0) / 2)
