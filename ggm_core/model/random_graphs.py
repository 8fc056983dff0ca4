"""Sparse models whose graph is known, for trying how well a method finds it."""

import numpy as np
from numpy.typing import NDArray

from ggm_core.errors import GGMError
from ggm_core.model.gaussian import Gaussian

KINDS = ("chain", "random", "hub", "cluster")
# The size of a hub with its leaves, or of a cluster: large enough to tell it from a chain or a random graph.
_GROUP_SIZE = 10
# Of Ω with a unit diagonal. A higher value weakens the edges, and a lower one makes Σ nearly singular.
_SMALLEST_EIGENVALUE = 0.2


def true_model(kind: str, p: int, seed: int = 0) -> Gaussian:
    """A model with unit variances. Its partial correlations are drawn from 0.2 to 0.4, a quarter of them
    negative, and then scaled down together as far as a well-conditioned Ω needs.

    >>> len(true_model("chain", 5).graph.edges), len(true_model("hub", 20).graph.edges)
    (4, 18)
    """
    if kind not in KINDS:
        raise GGMError("unknown_choice", option="kind", value=kind, known=KINDS)
    rng = np.random.default_rng([seed, KINDS.index(kind), p])
    weights = _edges(kind, p, rng) * rng.uniform(0.2, 0.4, (p, p)) * rng.choice([1, 1, 1, -1], (p, p))
    weights += weights.T
    weights /= max(1.0, np.linalg.eigvalsh(weights)[-1] / (1 - _SMALLEST_EIGENVALUE))
    return Gaussian.from_precision(np.eye(p) - weights).standardised()


def _edges(kind: str, p: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    """The upper triangle. Hubs and clusters come in groups of about ten."""
    group = np.arange(p) * max(2 if kind == "cluster" else 1, round(p / _GROUP_SIZE)) // p
    together = group[:, None] == group
    if kind == "chain":
        return np.eye(p, k=1, dtype=bool)
    if kind == "hub":
        return np.triu(together & (np.diff(group, prepend=-1) > 0)[:, None], 1)
    allowed = np.argwhere(np.triu(together | (kind == "random"), 1))
    # 1.35 edges a variable join 30% of the pairs in a cluster of ten.
    count = min(len(allowed), round(p * (1.35 if kind == "cluster" else 1.0)))
    graph = np.zeros((p, p), bool)
    graph[tuple(allowed[rng.choice(len(allowed), count, replace=False)].T)] = True
    return graph
