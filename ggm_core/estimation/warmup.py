"""Compile the solvers before anybody waits for them."""

import numpy as np

from ggm_core.estimation.auto import select_graph
from ggm_core.estimation.lasso import lasso_path


def warm_up() -> None:
    """Run every kernel once on a small problem. Safe to call from a background thread, and more than once."""
    # A ring is not chordal, and this one is wide enough to take the routes for sparse matrices.
    ring = np.roll(np.eye(120), 1, axis=0)
    precision = np.eye(120) - 0.3 * (ring + ring.T)
    # One pair of near-duplicates.
    precision[:2, :2] += [[10, -10], [-10, 10]]
    covariance = np.linalg.inv(precision)
    select_graph(covariance, 200)
    list(lasso_path(covariance, [0.3, 0.29, 0.28]))
