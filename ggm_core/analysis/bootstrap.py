"""How sure each edge is: the nonparametric bootstrap, with the whole estimator rerun in each resample."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array, vstack

from ggm_core.analysis.resampling import Unusable, refit, resampled_rows, run_trials, tally
from ggm_core.data.dataset import Dataset
from ggm_core.estimation.estimate import estimate
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import Settings, checked_count
from ggm_core.model.arrays import Array, frozen, symmetric
from ggm_core.model.names import positions
from ggm_core.progress import Progress, quiet
from ggm_core.statistics.rows import Rows
from ggm_core.text import Message

_PAIRS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """``weights`` has a row for each usable resample, and a column for each pair i < j.

    An interval from a method that selects edges shows how the estimate varies. It is not a significance test.
    """

    fit: Fit
    resamples: int
    seed: int
    weights: csc_array = field(repr=False)
    unusable: tuple[Unusable, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return self.fit.model.names

    @property
    def usable(self) -> int:
        return int(self.weights.shape[0])

    @property
    def notices(self) -> tuple[Message, ...]:
        thin = [Message("resampling.few_rows")] * (0.632 * self.fit.n < len(self.names) + 2)
        return (*(cause.message(self.resamples) for cause in self.unusable), *thin)

    @cached_property
    def frequency(self) -> Array:
        """The share of usable resamples in which each pair is an edge."""
        return frozen(symmetric(np.diff(self.weights.indptr) / self.usable))

    @cached_property
    def mean(self) -> Array:
        return frozen(symmetric(self.weights.sum(axis=0, dtype=float) / self.usable))

    @property
    def lower(self) -> Array:
        """The 2.5% quantile of each pair's weight."""
        return self._intervals[0]

    @property
    def upper(self) -> Array:
        """The 97.5% quantile."""
        return self._intervals[1]

    def differences(self, edges: Sequence[Sequence[Any]]) -> tuple[Array, Array]:
        """The ends of the 95% interval of (row's weight − column's weight), for each two of these pairs."""
        place = symmetric(np.arange(self.weights.shape[1])).astype(int)
        columns = [place[tuple(positions(self.names, edge[:2]))] for edge in edges]
        draws = self.weights[:, columns].toarray().astype(float)
        lower, upper = np.stack([_interval(column[:, None] - draws) for column in draws.T], axis=1)
        return frozen(lower), frozen(upper)

    @cached_property
    def _intervals(self) -> tuple[Array, Array]:
        starts = range(0, self.weights.shape[1], _PAIRS_AT_ONCE)
        lower, upper = np.hstack(
            [_interval(self.weights[:, k : k + _PAIRS_AT_ONCE].toarray()) for k in starts]
        )
        return frozen(symmetric(lower)), frozen(symmetric(upper))


def bootstrap(
    data: Dataset | pd.DataFrame | Fit,
    method: str = "auto",
    resamples: int = 1000,
    seed: int = 0,
    *,
    workers: int | None = None,
    progress: Progress = quiet,
    **options: Any,
) -> Bootstrap:
    """``options`` are those of ``estimate``; a ``Fit`` brings its own. ``workers=-1`` uses every core.

    >>> from ggm_core import load_example
    >>> result = bootstrap(load_example("marks"), resamples=50)
    >>> bool(result.frequency[2, 3] > 0.9), bool(result.frequency[0, 3] < 0.5)
    (True, True)
    """
    resamples, seed = checked_count(resamples, "resamples", 2), checked_count(seed, "seed", 0)
    fit = data if isinstance(data, Fit) else estimate(data, method, seed=seed, **options)
    trial = partial(_resample, resampled_rows(fit), fit.settings)
    results = list(run_trials(trial, resamples, seed, workers, progress))
    unusable = tally([result for result in results if isinstance(result, Message)], resamples)
    weights = vstack([result for result in results if not isinstance(result, Message)], "csc")
    weights.data.flags.writeable = False
    return Bootstrap(fit, resamples, seed, weights, unusable)


def _resample(rows: Rows, settings: Settings, _index: int, rng: np.random.Generator) -> csr_array:
    count = len(rows.values)
    partial = refit(rows.take(rng.integers(count, size=count)), settings)
    return csr_array(partial[np.triu_indices(len(partial), 1)][None].astype(np.float32))


def _interval(draws: Array) -> Array:
    """Quantiles of type 6, as in R's bootnet."""
    return np.quantile(draws, [0.025, 0.975], axis=0, method="weibull")
