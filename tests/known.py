"""Facts and inputs that several tests share."""

from pathlib import Path

import numpy as np
from hypothesis import strategies

from ggm_core import Gaussian

CASES = Path(__file__).parent / "fixtures" / "cases"
AWKWARD = "<b>x</b></script> href $a_b$"
BUTTERFLY = {
    frozenset(pair)
    for a, b in (("mechanics", "vectors"), ("analysis", "statistics"))
    for pair in ((a, b), (a, "algebra"), (b, "algebra"))
}


@strategies.composite
def models(draw, smallest=3, largest=7):
    """A Gaussian on a random graph, with a mean."""
    size = draw(strategies.integers(smallest, largest))
    rng = np.random.default_rng(draw(strategies.integers(0, 10**6)))
    weights = np.triu(rng.uniform(0.2, 1, (size, size)) * rng.choice([-1, 0, 0, 1], (size, size)), 1)
    weights += weights.T
    omega = weights + np.diag(np.abs(weights).sum(1) + rng.uniform(0.1, 1, size))
    return Gaussian.from_precision(omega, rng.normal(size=size))


def five_nodes(coupling):
    """Σ of the lecture's first model: a triangle with a tail."""
    joined = np.zeros((5, 5))
    joined[[0, 0, 1, 2, 3], [1, 2, 2, 3, 4]] = 1
    return np.linalg.inv(np.eye(5) - coupling * (joined + joined.T))
