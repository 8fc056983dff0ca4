"""Choose a graph: minimise the extended BIC, −2ℓ + E log n + 2γ log C(M, E), over maximum likelihood fits.

ℓ is the graph's maximised log likelihood, E its number of edges and M = p(p − 1)/2. The lasso only proposes
graphs; its shrunken estimates are never scored or returned.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ggm_core.errors import GGMError
from ggm_core.estimation.completion import SINGULAR
from ggm_core.estimation.criterion import Candidate, Criterion
from ggm_core.estimation.descent import Descent
from ggm_core.estimation.factor import block
from ggm_core.estimation.inputs import checked_covariance, checked_number
from ggm_core.estimation.mle import GraphFit, maximise, summarise
from ggm_core.estimation.progress import Meter, Progress
from ggm_core.estimation.search import anneal, descend
from ggm_core.model.arrays import Array

_PATH = np.geomspace(1, 0.01, 25)[1:]
_PATH_PATIENCE = 3
# Up to this many variables, a refit is cheap enough to double-check moves that are forecast to lose.
_THOROUGH = 60


@dataclass(frozen=True, eq=False)
class Selection:
    """The chosen graph's ``fit`` and ``criterion``, and the ``penalty`` of the lasso graph it grew from.

    Both numbers are on the correlation scale, with −2ℓ = n(tr RΩ − log det Ω).
    """

    fit: GraphFit
    criterion: float
    penalty: float


def select_graph(
    S: ArrayLike,
    n: float,
    gamma: float = 0.75,
    progress: Progress | None = None,
    *,
    names: Sequence[str] | None = None,
) -> Selection:
    """Refit the graphs on a lasso path, take the best, and improve it by adding and dropping edges.

    S is the correlation (or covariance) matrix of ``n`` rows; γ = 0 gives the ordinary BIC. The same input
    always gives the same graph. ``progress`` is called often with a fraction that never falls; an exception
    from it ends the work.

    >>> chain = [[1, 0.6, 0.37], [0.6, 1, 0.6], [0.37, 0.6, 1]]
    >>> select_graph(chain, n=200).fit.precision != 0
    array([[ True,  True, False],
           [ True,  True,  True],
           [False,  True,  True]])
    """
    R, spread, labels = checked_covariance(S, names)
    n = checked_number(n, "solver_sample_size", least=1, strictly=True)
    gamma = checked_number(gamma, "solver_gamma")
    meter, order = Meter(progress), _canonical_order(R)
    largest = _largest_correlation(R, labels)
    criterion = Criterion(block(R, order), n, gamma, meter.pulse)
    best, penalty = _best_on_path(criterion, largest, meter)
    best = _improved(criterion, best, meter)

    back = np.argsort(order)
    graph, start = block(best.graph, back), block(best.iterate.W, back)
    cost = criterion.cost(int(np.count_nonzero(graph)) // 2)
    del criterion, best
    fit, misfit = summarise(R, spread, labels, n, graph, maximise(R, graph, labels, start, meter.pulse))
    meter.reach(1.0)
    return Selection(fit, n * misfit + cost, penalty)


def _canonical_order(R: Array) -> NDArray[np.intp]:
    """An order that comes from the correlations alone, so that the search cannot see the order of the columns."""
    return np.argsort(-np.einsum("ij,ij->i", R, R).round(9), kind="stable")


def _largest_correlation(R: Array, names: Sequence[str]) -> float:
    strength = np.abs(R)
    np.fill_diagonal(strength, 0.0)
    i, j = divmod(int(strength.argmax()), len(R))
    if 1 - strength[i, j] ** 2 < SINGULAR:
        raise GGMError("duplicate_pair", a=names[i], b=names[j])
    return float(strength[i, j])


def _best_on_path(criterion: Criterion, largest: float, meter: Meter) -> tuple[Candidate, float]:
    """The path is followed until its graphs are clearly getting worse."""
    p = len(criterion.R)
    descent = Descent(criterion.R, np.ones(p))
    best = latest = criterion.empty()
    chosen, setbacks, nothing = largest, 0, best.score
    for step, penalty in enumerate((largest * _PATH).tolist() if largest else []):
        meter.reach(0.4 * (1 - 0.85**step))
        graph = descent.support(penalty, meter.pulse)
        if np.array_equal(graph, latest.graph):
            continue
        if graph.sum(axis=1).max() > criterion.largest_degree:
            break
        latest = criterion.refit(graph, latest.iterate, accuracy=0.02 * p) or latest
        setbacks += 1
        if latest.score < best.score:
            best, chosen, setbacks = latest, penalty, 0
        if setbacks == _PATH_PATIENCE or latest.score - best.score > 20 + (nothing - best.score) / 10:
            break
    return best, chosen


def _improved(criterion: Criterion, start: Candidate, meter: Meter) -> Candidate:
    p, best = len(criterion.R), start
    # The work of a cycle grows with p², and small problems have few optima to visit.
    cycles = min(criterion.pairs // 2, 40, 12_000 // p**2)
    for step, found in enumerate(descend(criterion, best, tries=5)):
        best = found
        meter.reach(0.9 - 0.5 * 0.92**step)
    for step, found in enumerate(anneal(criterion, best, cycles)):
        best = found
        meter.reach(0.9 + 0.05 * step / cycles)
    if p <= _THOROUGH:
        for found in descend(criterion, best, tries=2 * p, margin=10.0):
            best = found
    meter.reach(0.95)
    return best
