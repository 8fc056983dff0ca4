"""Compile the solvers before anybody waits for them."""

import numpy as np

from ggm_core.estimation.auto import select_graph


def warm_up() -> None:
    """Run every kernel once on a tiny problem. Safe to call from a background thread, and more than once."""
    cycle = np.roll(np.eye(5), 1, axis=0)
    select_graph(np.linalg.inv(np.eye(5) - 0.4 * (cycle + cycle.T)), 200)
