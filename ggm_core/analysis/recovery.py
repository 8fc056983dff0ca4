"""How well a method finds a graph that is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from ggm_core.data.dataset import Dataset
from ggm_core.errors import GGMError
from ggm_core.estimation.estimate import estimate
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import Settings
from ggm_core.model.arrays import Array, frozen
from ggm_core.model.gaussian import Gaussian
from ggm_core.options import checked_count
from ggm_core.progress import Progress, quiet, within


@dataclass(frozen=True)
class Score:
    """Counts of pairs: true edges ``found`` and ``missed``, ``false`` edges, and those rightly ``absent``."""

    found: int
    missed: int
    false: int
    absent: int

    @property
    def matthews(self) -> float:
        """The correlation between being an edge and being called one; 0 where either never varies."""
        a, b, c, d = self.found, self.missed, self.false, self.absent
        return (a * d - b * c) / (sqrt((a + b) * (a + c) * (d + b) * (d + c)) or 1)

    @property
    def false_discovery_rate(self) -> float:
        return self.false / max(self.found + self.false, 1)

    @property
    def sensitivity(self) -> float:
        return self.found / max(self.found + self.missed, 1)


def score(truth: ArrayLike, estimated: ArrayLike) -> Score:
    """Compares two adjacency matrices.

    >>> score([[0, 1, 0], [1, 0, 1], [0, 1, 0]], [[0, 1, 1], [1, 0, 0], [1, 0, 0]])
    Score(found=1, missed=1, false=1, absent=0)
    """
    real, called = (
        np.asarray(graph)[np.triu_indices_from(np.asarray(graph), 1)] != 0 for graph in (truth, estimated)
    )
    return Score(
        *(int(pairs.sum()) for pairs in (real & called, real & ~called, ~real & called, ~real & ~called))
    )


def recover(truth: Gaussian, n: int, method: str = "auto", seed: int = 0, progress: Progress = quiet) -> Fit:
    """Draws ``n`` rows from the true model and estimates its graph from them."""
    return estimate(Dataset.from_values(truth.sample(n, seed), truth.names), method, progress=progress)


def recovery_curve(
    truth: Gaussian,
    method: str,
    sizes: Sequence[int],
    draws: int = 5,
    seed: int = 0,
    progress: Progress = quiet,
) -> Array:
    """For each n, the mean Matthews correlation, sensitivity and false discovery rate over some samples.

    A row is NaN where the method cannot run.

    >>> from ggm_core import true_model
    >>> recovery_curve(true_model("chain", 6), "auto", [2000], draws=2).round(2).tolist()
    [[1.0, 1.0, 0.0]]
    """
    Settings(method)  # An unknown method is refused, and not taken for one that cannot run.
    draws = checked_count(draws, "draws", 1)
    means = np.full((len(sizes), 3), np.nan)
    for place, n in enumerate(sizes):
        scores = []
        for draw in range(draws):
            step = within(progress, place * draws + draw, 1, len(sizes) * draws)
            step(0.0)
            try:
                found = recover(truth, n, method, (seed * draws + draw) * len(sizes) + place, step)
            except GGMError:
                break
            scores.append(score(truth.graph.adjacency, found.graph.adjacency))
        else:
            means[place] = np.mean(
                [(s.matthews, s.sensitivity, s.false_discovery_rate) for s in scores], axis=0
            )
    return frozen(means)
