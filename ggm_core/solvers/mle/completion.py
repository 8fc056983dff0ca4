"""The iteration behind a graph's maximum likelihood fit, on the correlation scale.

The fitted covariance is the completion of R's entries on the graph that has the largest determinant.
``kernels.sweeps`` has the update of one column.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ggm_core.model.arrays import Array

Adjacency = NDArray[np.bool_]

# Columns to a kernel call: fewer cost more calls, and more delay the progress callback that can cancel.
_COLUMNS_AT_ONCE = 128
# The longer a fit takes, the further each column overshoots.
_RELAXATION = (1.0, 1.2, 1.2, 1.3, 1.4, 1.4, 1.4, 1.5)
# Column updates slow down as 1 − |r| shrinks. Clusters nest, so each order of closeness gets its own groups.
_CLOSENESS = (0.9, 0.99, 0.999, 0.9999, 0.999999)
# The room kept for each clique of a lower bound. A graph with larger ones seldom has a cheap bound.
_LARGEST_CLIQUE = 64
SINGULAR = 1e-13
"""A variable with a smaller share of its variance left is a combination of its neighbours."""


@dataclass(frozen=True)
class Iterate:
    """A positive definite W, and each variable's variance given the rest when it was last updated."""

    W: Array
    residual: Array

    @classmethod
    def independent(cls, p: int) -> "Iterate":
        return cls(np.eye(p), np.ones(p))

    def copy(self, into: "Iterate | None" = None) -> "Iterate":
        if into is None:
            return Iterate(self.W.copy(), self.residual.copy())
        into.W[...], into.residual[...] = self.W, self.residual
        return into


class Completion:
    """Fits graph after graph to one correlation matrix. ``pulse`` is called often during long work."""

    def __init__(self, R: Array, pulse: Callable[[], None] = lambda: None) -> None:
        from ggm_core.solvers.mle.kernels import sweeps

        self.R, self.pulse, self._kernels = R, pulse, sweeps
        self._B = np.zeros(R.shape)
        self._chunks = np.array_split(np.arange(len(R), dtype=np.int64), -(-len(R) // _COLUMNS_AT_ONCE))
        groups = _near_duplicates(R)
        self.members = np.array([i for group in groups for i in group], np.int64)
        self.ends = np.cumsum([len(group) for group in groups], dtype=np.int64)

    def update(self, graph: Adjacency, iterate: Iterate, columns: NDArray[np.int64]) -> None:
        """Improve just these columns of ``iterate``, in place."""
        state = (self.R, graph, iterate.W, self._B, iterate.residual)
        for first in range(0, len(columns), _COLUMNS_AT_ONCE):
            self.pulse()
            self._kernels.sweep(*state, columns[first : first + _COLUMNS_AT_ONCE], 1.0, False)

    def sweeps(self, graph: Adjacency, iterate: Iterate, most: int) -> Iterator[float]:
        """Improve ``iterate`` in place.

        Yields about how much log det W rose in each sweep, or ∞ while W does not yet match R on the graph.
        Ends after ``most`` sweeps, or when W becomes singular.
        """
        state = (self.R, graph, iterate.W, self._B, iterate.residual)
        for count in range(most):
            if len(self.ends):
                self._kernels.sweep_groups(graph, iterate.W, self.members, self.ends)
            total, feasible, relaxation = 0.0, True, _RELAXATION[min(count, len(_RELAXATION) - 1)]
            for columns in self._chunks:
                self.pulse()
                rise, matched = self._kernels.sweep(*state, columns, relaxation, count == 0)
                total, feasible = total + rise, feasible and matched
            if not total < np.inf or (not feasible and iterate.residual.min() < SINGULAR):
                return
            yield total if feasible else np.inf

    def lower_bound(self, graph: Adjacency) -> Callable[[Array], float]:
        """A floor under tr RΩ − log det Ω, which is the higher the nearer its argument is to the fitted W.

        It is −∞ unless the graph is sparse enough for the floor to be cheap.
        """
        from ggm_core.solvers.mle.kernels.bound import chordal_bound, chordal_cover

        cliques, sizes = np.empty((len(graph), _LARGEST_CLIQUE), np.uint32), np.empty(len(graph), np.int64)
        if not chordal_cover(graph, cliques, sizes):
            return lambda _: -np.inf
        return lambda W: float(chordal_bound(self.R, graph, W, cliques, sizes))

    def precision(self, iterate: Iterate) -> Array:
        """Ω from the latest sweep's regressions. It has the graph's zeros, and nears W⁻¹ as they settle."""
        from ggm_core.solvers.lasso.kernels.penalised import assemble

        omega = np.empty_like(self.R)
        assemble(self._B, iterate.residual, omega)
        return omega


def _near_duplicates(R: Array) -> list[tuple[int, ...]]:
    """The clusters of variables linked by correlations above each level of closeness, widest first."""
    groups: dict[tuple[int, ...], None] = {}
    for level in _CLOSENESS:
        close = (level < R) | (-level > R)
        if np.count_nonzero(close) == len(R):
            break
        _, labels = connected_components(csr_array(close), directed=False)
        for label in np.flatnonzero(np.bincount(labels) > 1):
            groups[tuple(np.flatnonzero(labels == label).tolist())] = None
    return list(groups)
