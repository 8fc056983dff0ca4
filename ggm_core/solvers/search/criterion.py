"""The extended BIC of a graph at its maximum likelihood fit: −2ℓ + E log n + 2γ log C(M, E).

E counts the edges and M = p(p − 1)/2 the pairs. −2ℓ is n(tr RΩ − log det Ω), on the correlation scale.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import lgamma, log

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array, inverse
from ggm_core.solvers.factor import is_singular, log_det, sparse_log_det
from ggm_core.solvers.mle.completion import Adjacency, Completion, Iterate
from ggm_core.solvers.mle.newton import newton

ACCURACY = 1e-3
"""The smallest difference between two scores that the search tells apart. An edge costs about
log n, thousands of times as much."""

# A fit that is still unsettled keeps the score that it has, which errs high, so that no graph takes long.
_MOST_SWEEPS = 200
# A fit with this few free entries goes over to Newton's method when the sweeps are slow.
_NEWTON_SIZE, _SWEEPS_BEFORE_NEWTON = 400, 30
# Above this many variables, the dense factorisation behind a lower bound costs more sweeps than it saves.
_BOUNDED = 300
# A rise this small for each variable is rounding error, which further sweeps need not halve.
_ROUNDING = 1e-22
# Rows of the forecast to a kernel call: more would delay the progress callback that can cancel.
_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Candidate:
    """A graph with its fit. The score is that of an actual Ω, so it errs high, by about ``accuracy``."""

    graph: Adjacency
    iterate: Iterate
    score: float
    accuracy: float


class Criterion:
    """Scores graphs for one sample, and predicts how the score changes when one edge does."""

    def __init__(
        self, R: Array, n: float, gamma: float, pulse: Callable[[], None], pair_n: Array | None = None
    ) -> None:
        from ggm_core.solvers.search.kernels.forecast import forecast

        self.R, self.n, self.gamma, self.pair_n, self._forecast = R, n, gamma, pair_n, forecast
        self.pairs = len(R) * (len(R) - 1) // 2
        self.singular = is_singular(R)
        # With a singular R the likelihood grows without bound as degrees near n. The search stays well short.
        self.largest_degree = max(1, int(min(n / 2, len(R)))) if self.singular or n <= len(R) else len(R)
        self.completion = Completion(R, pulse)
        self.slow_fits = 0
        self.screens = len(R) > _BOUNDED
        """Whether losers are first held to the chordal bound. Those that it stops never count as slow."""
        # A loser's memory goes to the next fit. Fresh memory would take longer than a sweep.
        self._spare: Iterate | None = None
        self._costs: dict[int, float] = {}
        self._surcharge = np.empty((0, 0))
        self.price_near(0)

    def price_near(self, edges: int) -> None:
        """Sets the further cost of an edge whose pair has its own n, in graphs of about this size.

        Such an edge gains nᵢⱼ/n of what −2ℓ credits it with, so its cost is raised by the inverse.
        """
        if self.pair_n is not None:
            prior = 2 * self.gamma * log(max((self.pairs - edges) / (edges + 1), 1))
            own = self.n / self.pair_n * (np.log(self.pair_n) + prior)
            self._surcharge = np.ascontiguousarray(np.tril(own - log(self.n) - prior, -1))

    @property
    def terms(self) -> tuple[Array, float, float, Array, int]:
        """The criterion as the kernels take it."""
        return self.R, float(self.n), float(self.gamma), self._surcharge, self.largest_degree

    def cost_of(self, graph: Adjacency) -> float:
        usual = self.cost(int(np.count_nonzero(graph)) // 2)
        return usual if self.pair_n is None else usual + float(np.add.reduce(self._surcharge[graph]))

    def cost(self, edges: int) -> float:
        """E log n + 2γ log C(M, E)."""
        if edges not in self._costs:
            choices = lgamma(self.pairs + 1) - lgamma(edges + 1) - lgamma(self.pairs - edges + 1)
            self._costs[edges] = edges * log(self.n) + 2 * self.gamma * choices
        return self._costs[edges]

    def empty(self) -> Candidate:
        p = len(self.R)
        return Candidate(np.zeros((p, p), bool), Iterate.independent(p), self.n * p, 0.0)

    def refit(
        self,
        graph: Adjacency,
        start: Iterate,
        accuracy: float = ACCURACY,
        beat: float = np.inf,
        changed: NDArray[np.int64] | None = None,
    ) -> Candidate | None:
        """Fit ``graph`` from ``start``, ``changed`` variables first. None unless it scores below ``beat``.

        log det W + p is a lower bound on −2ℓ/n that rises with every sweep, so a loser is given up early.
        """
        p, n = len(graph), self.n
        edges = int(np.count_nonzero(graph)) // 2
        cost, small = self.cost_of(graph), p + edges <= _NEWTON_SIZE
        most = _SWEEPS_BEFORE_NEWTON if small else _MOST_SWEEPS
        score, due, bounded = np.inf, accuracy / n, p <= _BOUNDED
        floor = self.completion.lower_bound(graph) if self.screens and beat < np.inf else None
        iterate = self._spare = start.copy(self._spare)
        if changed is not None:
            self.completion.update(graph, iterate, changed)
        if floor and n * floor(iterate.W) + cost >= beat:
            return None
        for count, rise in enumerate(self.completion.sweeps(graph, iterate, most), 1):
            if floor and n * floor(iterate.W) + cost >= beat:
                return None
            settled = rise <= due or count == most
            # The bound takes a dense factorisation, so it is tried only at every third sweep.
            if rise == np.inf or not (settled or (bounded and beat < np.inf and count % 3 == 1)):
                continue
            bound = n * (log_det(iterate.W) + p) + cost if bounded else -np.inf
            if bound >= beat:
                return None
            if settled:
                last, score = score, self._minus_two_log_likelihood(self.completion.precision(iterate)) + cost
                if score < np.inf and (score - bound if bounded else last - score) <= accuracy:
                    break
                due = rise / 2 if bounded else max(rise / 2, _ROUNDING * p)
        else:
            if small:
                self.slow_fits += 1
                guess = self.completion.precision(iterate)
                omega, found = newton(
                    self.R,
                    graph,
                    guess,
                    self.completion.pulse,
                    exists=not self.singular,
                    steps=50,
                    tol=np.sqrt(accuracy / n),
                )
                if not found:
                    return None
                iterate = Iterate(np.ascontiguousarray(inverse(omega)), 1 / omega.diagonal())
                score = self._minus_two_log_likelihood(omega) + cost
        if not score < beat:
            return None
        self._spare = None
        return Candidate(graph, iterate, score, accuracy)

    def _minus_two_log_likelihood(self, omega: Array) -> float:
        return self.n * (float(np.vdot(self.R, omega)) - sparse_log_det(omega))

    def forecast(self, graph: Adjacency, iterate: Iterate) -> Array:
        """The predicted change in score from toggling each pair below the diagonal; ∞ for all else."""
        edges, change = int(np.count_nonzero(graph)) // 2, np.empty_like(self.R)
        degree = np.empty(len(graph), np.uint32)
        for first in range(0, len(graph), _ROWS_AT_ONCE):
            self.completion.pulse()
            last = min(len(graph), first + _ROWS_AT_ONCE)
            self._forecast(*self.terms, graph, edges, iterate.W, first, last, degree, change)
        return change
