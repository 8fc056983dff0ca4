"""Running the whole estimator again and again, on any number of workers, to the same result.

Trial i draws from a generator seeded by (seed, i), whichever worker it lands on. Trials go to joblib in
short waves. Stopping between waves leaves the workers alive, as other callers in the process share them.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np

from ggm_core.errors import GGMError
from ggm_core.estimation.estimate import sample_under
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import Settings
from ggm_core.model.arrays import Array, partial_correlation
from ggm_core.options import Count
from ggm_core.progress import Progress, quiet
from ggm_core.statistics.dependence.sampling import rows_in_design
from ggm_core.statistics.rows import Rows
from ggm_core.statistics.sample import Sample
from ggm_core.text import Message

T = TypeVar("T")
Trial = Callable[[int, np.random.Generator], T]

EPSKAMP_2018 = (
    "Epskamp, S., Borsboom, D. and Fried, E. I. (2018). Estimating psychological networks and their "
    "accuracy: a tutorial paper. Behavior Research Methods, 50, 195–212."
)
# Short enough for Stop to answer promptly, and long beside the cost of handing work to a process.
_WAVE_SECONDS = 1.0


@dataclass(frozen=True)
class Unusable:
    """``count`` resamples failed for the same cause, which ``example`` gives for the first of them."""

    count: int
    example: Message

    def message(self, total: int) -> Message:
        return Message("resampling.unusable", {"count": self.count, "total": total, "cause": self.example})


def trial_count(name: str, label: Message, least: int = 2) -> Count:
    return Count(name, 1000, label, least=least, usual=(100, 250, 500, 1000, 2500, 5000))


def stored_unusable(causes: Iterable[Unusable]) -> list[dict[str, Any]]:
    return [{"count": cause.count, "example": cause.example.worded()} for cause in causes]


def restored_unusable(stored: Iterable[dict[str, Any]]) -> tuple[Unusable, ...]:
    return tuple(Unusable(int(cause["count"]), Message.stored(cause["example"])) for cause in stored)


def require_rows(fit: Fit) -> None:
    if fit.data.is_matrix:
        raise GGMError("resampling_needs_rows", file=fit.data.name)


def resampled_rows(fit: Fit) -> Rows:
    return rows_in_design(fit.data, fit.sample.design, fit.settings.covariates)[0]


def refit(rows: Rows, settings: Settings, treatment: str) -> Array:
    """The partial correlations that the whole pipeline gives for these rows."""
    return fitted(sample_under(rows, settings, treatment), settings)


def fitted(sample: Sample, settings: Settings) -> Array:
    return partial_correlation(settings.estimator.fit(sample, settings, quiet)[0])


def run_trials(
    trial: Trial[T], count: int, seed: int, workers: int | None, progress: Progress
) -> Iterator[T | Message]:
    """Each trial's result or, where it was refused, the reason. ``workers=None`` leaves it to joblib."""
    from joblib import Parallel, delayed, effective_n_jobs

    lanes, done, each = effective_n_jobs(workers), 0, 1
    progress(0.0)
    with Parallel(n_jobs=workers, batch_size=1, max_nbytes=None) as parallel:
        while done < count:
            wave, began = range(done, min(count, done + lanes * each)), time.perf_counter()
            parts = [part.tolist() for part in np.array_split(wave, min(lanes, len(wave)))]
            for results in parallel(delayed(_run)(trial, seed, part) for part in parts):
                yield from results
            done, pace = wave.stop, _WAVE_SECONDS / max(time.perf_counter() - began, 1e-3)
            # A wave grows at most eightfold, since the first few trials may be unusually quick.
            each = max(1, int(each * min(pace, 8)))
            progress(done / count)


def lower_priority() -> None:
    """For a worker to call as it starts: every other program then has the first claim on the processor."""
    import psutil

    process = psutil.Process()
    process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(10, process.nice())))


def tally(reasons: Iterable[Message], total: int) -> tuple[Unusable, ...]:
    """The causes, commonest first. Refuses if fewer than two of the ``total`` resamples are left."""
    by_cause: dict[Any, list[Message]] = {}
    for reason in reasons:
        column = str(reason) if reason.code == "resampling.constant" else None
        by_cause.setdefault((reason.code, column), []).append(reason)
    found = sorted((Unusable(len(same), same[0]) for same in by_cause.values()), key=lambda one: -one.count)
    if found and total - sum(one.count for one in found) < 2:
        raise GGMError("no_usable_resample", cause=found[0].message(total))
    return tuple(found)


def _run(trial: Trial[T], seed: int, indices: list[int]) -> list[T | Message]:
    results: list[T | Message] = []
    # A threaded matrix product rounds differently, and workers differ in how many threads they get.
    with _thread_pools().limit(limits=1, user_api="blas"):
        for index in indices:
            try:
                results.append(trial(index, np.random.default_rng([seed, index])))
            except GGMError as error:
                results.append(_reason(error))
    return results


def _reason(error: GGMError) -> Message:
    if error.code == "constant_in_sample":
        return Message("resampling.constant", error.details)
    return Message("resampling.singular") if error.code == "needs_inverse" else error.message


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
