"""Where a graph fits worst: the absent edges that the data miss most."""

import numpy as np

from ggm_core.errors import GGMError
from ggm_core.estimation.fit import Fit
from ggm_core.model.arrays import inverse
from ggm_core.options import checked_count
from ggm_core.solvers.mle.completion import Iterate
from ggm_core.solvers.mle.solve import maximise
from ggm_core.solvers.search.criterion import Criterion
from ggm_core.tables import Table


def missed_edges(fit: Fit, most: int = 8) -> list[tuple[str, str, float]]:
    """Absent edges, and how far adding each alone would lower the deviance; the largest fall first.

    Three times ``most`` are picked by a local forecast, and each of those is refitted.

    >>> from ggm_core import estimate, load_example
    >>> fit = estimate(load_example("marks"), graph=[("mechanics", "vectors")])
    >>> missed_edges(fit, 1)[0][:2]
    ('algebra', 'analysis')
    """
    most = checked_count(most, "most", 0)
    R, names, graph = np.array(fit.sample.correlation), fit.model.names, np.array(fit.graph.adjacency)
    criterion, omega = Criterion(R, fit.sample.effective_n, 0.0, lambda: None), maximise(R, graph, names)
    start = criterion.refit(graph, Iterate(np.ascontiguousarray(inverse(omega)), 1 / omega.diagonal()), 1e-6)
    if start is None:
        raise GGMError("mle_unconverged", names=names)
    forecast = np.where(graph, np.inf, criterion.forecast(graph, start.iterate))
    found = []
    for place in np.argsort(forecast, axis=None)[: min(3 * most, int(np.isfinite(forecast).sum()))].tolist():
        j, i = divmod(place, len(R))
        wider = graph.copy()
        wider[i, j] = wider[j, i] = True
        if better := criterion.refit(wider, start.iterate, 1e-6):
            found.append(
                (
                    names[i],
                    names[j],
                    max(0.0, start.score - better.score + np.log(fit.sample.effective_n).item()),
                )
            )
    return sorted(found, key=lambda edge: -edge[2])[:most]


def missed_table(missed: list[tuple[str, str, float]]) -> Table:
    return Table(("source", "target", "deviance_drop"), list(missed))
