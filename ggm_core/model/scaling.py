"""Iterative proportional scaling: the classroom route to the maximum likelihood fit of a small graph."""

import numpy as np

from ggm_core.errors import GGMError
from ggm_core.model.arrays import inverse, unit_diagonal
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Graph
from ggm_core.model.names import positions

# Convergence is linear, and slow near a singular target. The limit bounds the wait for a refusal.
_ROUNDS = 5000


def proportional_scaling(target: Gaussian, graph: Graph) -> Gaussian:
    """The model on ``graph`` that agrees with ``target`` on every clique, matched one clique at a time.

    It needs no compiler. For real data use ``fit_graph``, which is far faster.

    >>> target = Gaussian.from_covariance([[1, 0.5, 0.5], [0.5, 1, 0.5], [0.5, 0.5, 1]], names="abc")
    >>> float(proportional_scaling(target, Graph("abc", ["ab", "bc"])).covariance[0, 2].round(9))
    0.25
    """
    places = [positions(target.names, clique) for clique in graph.cliques()]
    blocks = [np.ix_(clique, clique) for clique in places]
    omega = np.diag(1 / np.diag(target.covariance))
    for _ in range(_ROUNDS):
        before = unit_diagonal(omega)
        for block in blocks:
            omega[block] += inverse(target.covariance[block]) - inverse(inverse(omega)[block])
        # The size below which ``Gaussian`` takes an entry for rounding error.
        if np.abs(unit_diagonal(omega) - before).max() < 1e-12:
            return Gaussian.from_precision(omega, target.mean, target.names)
    raise GGMError("scaling_stalled", rounds=_ROUNDS)


def deviance(sample: Gaussian, model: Gaussian, n: float) -> float:
    """n (tr SΩ − log det SΩ − p), where ``sample`` has the covariance S.

    >>> sample = Gaussian.from_covariance([[1, 0.6], [0.6, 1]])
    >>> round(deviance(sample, Gaussian.from_covariance(np.eye(2)), 10), 3)
    4.463
    """
    product = sample.covariance @ model.precision
    return float(n * (np.trace(product) - np.linalg.slogdet(product).logabsdet - len(product)))
