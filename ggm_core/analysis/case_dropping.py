"""How stable the centralities are when cases are dropped (Epskamp, Borsboom and Fried, 2018)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from ggm_core.analysis.centrality import MEASURES, graph_measures
from ggm_core.analysis.resampling import Unusable, refit, resampled_rows, run_trials, tally
from ggm_core.data.dataset import Dataset
from ggm_core.estimation.estimate import estimate
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import Settings, checked_count
from ggm_core.model.arrays import Array, frozen
from ggm_core.progress import Progress, quiet
from ggm_core.statistics.rows import Rows
from ggm_core.text import Message

DROPS = frozen(np.linspace(0.05, 0.75, 10))
TRACKED = MEASURES[:4]
ENOUGH, CERTAINTY = 0.7, 0.95


@dataclass(frozen=True, eq=False)
class CaseDropping:
    """For each usable subsample: the share ``dropped``, and each measure's correlation with the whole's.

    A measure that is the same for every variable, as in a graph with no edge, counts as correlating at 0.
    """

    fit: Fit
    resamples: int
    seed: int
    dropped: Array
    correlations: Mapping[str, Array]
    unusable: tuple[Unusable, ...]

    @property
    def notices(self) -> tuple[Message, ...]:
        return tuple(cause.message(self.resamples) for cause in self.unusable)

    @property
    def cs(self) -> dict[str, float]:
        """The largest drop at which over 95% of subsamples correlate above 0.7; 0 if there is none."""
        return {
            measure: max(
                (
                    round(drop, 3)
                    for drop, found in self.by_drop(measure)
                    if np.mean(found > ENOUGH) > CERTAINTY
                ),
                default=0.0,
            )
            for measure in self.correlations
        }

    def by_drop(self, measure: str) -> list[tuple[float, Array]]:
        values = self.correlations[measure]
        return [(drop, values[self.dropped == drop]) for drop in np.unique(self.dropped).tolist()]


def case_dropping(
    data: Dataset | pd.DataFrame | Fit,
    method: str = "auto",
    resamples: int = 1000,
    seed: int = 0,
    *,
    workers: int | None = None,
    progress: Progress = quiet,
    **options: Any,
) -> CaseDropping:
    """Shares ``resamples`` subsamples among ten drops from 5% to 75%. The arguments are ``bootstrap``'s."""
    resamples, seed = checked_count(resamples, "resamples", len(DROPS)), checked_count(seed, "seed", 0)
    fit = data if isinstance(data, Fit) else estimate(data, method, seed=seed, **options)
    whole = np.array(graph_measures(fit.model.partial_correlation))
    trial = partial(_subsample, resampled_rows(fit), fit.settings, whole)
    results = list(run_trials(trial, resamples, seed, workers, progress))
    unusable = tally([result for result in results if isinstance(result, Message)], resamples)
    dropped, *columns = np.array([result for result in results if not isinstance(result, Message)]).T
    correlations = MappingProxyType(dict(zip(TRACKED, map(frozen, columns), strict=True)))
    return CaseDropping(fit, resamples, seed, frozen(dropped), correlations, unusable)


def _subsample(rows: Rows, settings: Settings, whole: Array, index: int, rng: np.random.Generator) -> Array:
    count, drop = len(rows.values), DROPS[index % len(DROPS)]
    kept = rng.choice(count, round(count * (1 - drop)), replace=False)
    measures = graph_measures(refit(rows.take(kept), settings))
    return np.array([drop, *(_correlation(a, b) for a, b in zip(whole, measures, strict=True))])


def _correlation(a: Array, b: Array) -> float:
    flat = any(np.ptp(values) <= 1e-12 * np.abs(values).max() for values in (a, b))
    return 0.0 if flat else float(np.corrcoef(a, b)[0, 1])
