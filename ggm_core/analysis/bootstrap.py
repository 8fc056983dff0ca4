"""How sure each edge is: the nonparametric bootstrap, with the whole estimator rerun in each resample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from scipy.sparse import csc_array, csr_array, vstack

from ggm_core.analysis import resampling
from ggm_core.analysis.declaration import Analysis, register_analysis
from ggm_core.analysis.running import Subject, run
from ggm_core.analysis.topics import STABILITY
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import Settings
from ggm_core.estimation.storing import restored_array, stored_array
from ggm_core.figures.intervals import EdgeDraws, frequency_board, interval_board
from ggm_core.figures.linked import Look
from ggm_core.figures.panels import Board
from ggm_core.model.arrays import Array, frozen, symmetric
from ggm_core.model.names import positions
from ggm_core.progress import Progress, quiet
from ggm_core.statistics.rows import Rows
from ggm_core.tables import Table, pair_table
from ggm_core.text import Message

# Quantiles need dense columns, and this many at a time keep those to tens of megabytes.
_PAIRS_AT_ONCE = 2000


@register_analysis
@dataclass(frozen=True, eq=False)
class Bootstrap(Analysis):
    """``weights`` has a row for each usable resample, and a column for each pair i < j.

    An interval from a method that selects edges shows how the estimate varies. It is not a significance test.
    """

    name = "bootstrap"
    topic = STABILITY
    title = Message("stability.part.edges")
    about = Message("stability.about.edges")
    options = (resampling.trial_count("resamples", Message("stability.resamples")),)
    sources = (resampling.EPSKAMP_2018,)
    rank = 1

    fit: Fit
    resamples: int
    seed: int
    weights: csc_array = field(repr=False)
    unusable: tuple[resampling.Unusable, ...]

    @classmethod
    def check(cls, fit: Fit) -> None:
        resampling.require_rows(fit)

    @classmethod
    def run(
        cls, fit: Fit, options: Mapping[str, Any], seed: int, workers: int | None, progress: Progress
    ) -> Self:
        count, trial = (
            options["resamples"],
            partial(_resample, resampling.resampled_rows(fit), fit.settings, fit.sample.treatment),
        )
        results = list(resampling.run_trials(trial, count, seed, workers, progress))
        unusable = resampling.tally([result for result in results if isinstance(result, Message)], count)
        weights = vstack([result for result in results if not isinstance(result, Message)], "csc")
        weights.data.flags.writeable = False
        return cls(fit, count, seed, weights, unusable)

    @property
    def names(self) -> tuple[str, ...]:
        return self.fit.model.names

    @property
    def usable(self) -> int:
        return int(self.weights.shape[0])

    @property
    def notices(self) -> tuple[Message, ...]:
        notices = [cause.message(self.resamples) for cause in self.unusable]
        # A resample holds 1 − 1/e of the different rows.
        if 0.632 * self.fit.n < len(self.names) + 2:
            notices.append(Message("resampling.few_rows"))
        return tuple(notices)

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

    def account(self) -> list[Message]:
        details = {"count": self.resamples, "seed": self.seed}
        return [Message("stability.bootstrap_account", details), Message("stability.not_a_test")]

    def boards(self, look: Look) -> dict[str, Board]:
        estimate = self.fit.model.partial_correlation
        draws = EdgeDraws(
            self.names, estimate, self.frequency, self.mean, self.lower, self.upper, self.differences
        )
        return {"frequency": frequency_board(draws, look), "intervals": interval_board(draws, look.language)}

    def table(self) -> Table:
        """Every pair that the estimate or any resample chose."""
        own = self.fit.model.partial_correlation
        columns = {name: getattr(self, name) for name in ("frequency", "mean", "lower", "upper")}
        # The frequency breaks the tie among the pairs that are not edges.
        rank = np.abs(own) + 1e-9 * self.frequency
        chosen = (own != 0) | (self.frequency > 0)
        return pair_table(self.names, chosen, rank, {"partial_correlation": own, **columns})

    @classmethod
    def json(cls, results: Sequence[Self], language: str) -> dict[str, Any]:
        (result,) = results
        return {
            "resamples": result.resamples,
            "usable": result.usable,
            "frequency": result.frequency.tolist(),
            "edges": result.table().records(),
        }

    def script(self) -> tuple[str, dict[str, Any]]:
        return "edges = ggm.bootstrap", {**self.arguments(), "seed": self.seed}

    def stored(self) -> dict[str, Any]:
        return {
            "weights": stored_array(self.weights.data, "<f4"),
            "draws": stored_array(self.weights.indices, "<i4"),
            "starts": stored_array(self.weights.indptr, "<i4"),
            "unusable": resampling.stored_unusable(self.unusable),
        }

    @classmethod
    def restored(cls, fit: Fit, options: Mapping[str, Any], seed: int, stored: Mapping[str, Any]) -> Self:
        count, p = options["resamples"], len(fit.model.names)
        unusable = resampling.restored_unusable(stored["unusable"])
        parts = tuple(restored_array(stored[name]) for name in ("weights", "draws", "starts"))
        weights = csc_array(parts, (count - sum(cause.count for cause in unusable), p * (p - 1) // 2))
        weights.check_format()
        return cls(fit, count, seed, weights, unusable)


def bootstrap(
    data: Subject,
    method: str | None = None,
    resamples: int = 1000,
    seed: int = 0,
    *,
    workers: int | None = None,
    progress: Progress = quiet,
    **options: Any,
) -> Bootstrap:
    """``method`` and ``options`` are those of ``estimate``; a ``Fit`` brings its own, which they change.

    ``workers=-1`` uses every core. The intervals are those of Epskamp, Borsboom and Fried (2018).

    >>> from ggm_core import load_example
    >>> result = bootstrap(load_example("marks"), resamples=50)
    >>> bool(result.frequency[2, 3] > 0.9), bool(result.frequency[0, 3] < 0.5)
    (True, True)
    """
    return run(
        Bootstrap, data, {"method": method, "resamples": resamples, **options}, seed, workers, progress
    )


def _resample(
    rows: Rows, settings: Settings, treatment: str, _index: int, rng: np.random.Generator
) -> csr_array:
    count = len(rows.values)
    partial = resampling.refit(rows.take(rng.integers(count, size=count)), settings, treatment)
    return csr_array(partial[np.triu_indices(len(partial), 1)][None].astype(np.float32))


def _interval(draws: Array) -> Array:
    """Quantiles of type 6, as in R's bootnet."""
    return np.quantile(draws, [0.025, 0.975], axis=0, method="weibull")
