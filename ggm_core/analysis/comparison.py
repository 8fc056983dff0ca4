"""Whether two groups have the same network, by permuting the group labels (van Borkulo et al., 2023).

Each group is standardised before its rows are pooled. Otherwise a difference in means or variances, which
is no difference in the network, would put false correlations into every permuted group.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ggm_core.analysis.resampling import Unusable, refit, run_trials, tally
from ggm_core.data.column import spell
from ggm_core.data.dataset import Dataset
from ggm_core.errors import GGMError
from ggm_core.estimation.estimate import as_dataset, fit_sample, prepared, sample_of
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import Settings, checked_count
from ggm_core.model.arrays import Array, frozen, symmetric
from ggm_core.progress import Progress, quiet
from ggm_core.statistics.correlation import uniform_scores, z_scores
from ggm_core.statistics.rows import Rows, rows_of
from ggm_core.text import Message

FEWEST_ROWS = 10
MOST_GROUPS = 12


@dataclass(frozen=True, eq=False)
class Groups:
    """Two groups of the column ``by``, each with its own fit."""

    by: str
    labels: tuple[str, str]
    fits: tuple[Fit, Fit]
    notices: tuple[Message, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return self.fits[0].model.names

    @property
    def difference(self) -> Array:
        """The first group's partial correlations less the second's."""
        return frozen(self.fits[0].model.partial_correlation - self.fits[1].model.partial_correlation)

    @property
    def strengths(self) -> tuple[float, ...]:
        """Each group's global strength: Σ|r| over its edges."""
        return tuple(_strength(fit.model.partial_correlation) for fit in self.fits)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Permutation p-values, (count + 1)/(permutations + 1), over the usable permutations.

    ``edge_adjusted`` sets each difference against the largest one in each permutation (Westfall and Young),
    which holds the chance of any false finding to the level.
    """

    groups: Groups
    permutations: int
    seed: int
    strength_p: float
    largest_p: float
    edge_p: Array
    edge_adjusted: Array
    unusable: tuple[Unusable, ...]

    @property
    def notices(self) -> tuple[Message, ...]:
        return (*self.groups.notices, *(cause.message(self.permutations) for cause in self.unusable))


def group_sizes(data: Dataset, by: str) -> dict[str, int]:
    if data.is_matrix:
        raise GGMError("resampling_needs_rows", file=data.name)
    sizes = Counter(label for label in data.labels(by) if label is not None)
    if not 2 <= len(sizes) <= MOST_GROUPS:
        raise GGMError("not_groups", name=by, count=len(sizes), most=MOST_GROUPS)
    return dict(sorted(sizes.items(), key=lambda item: (len(item[0]) if item[0].isdigit() else 99, item[0])))


def split(
    data: Dataset, by: str, labels: Sequence[object] | None, settings: Settings, progress: Progress = quiet
) -> Groups:
    """Fits each of two groups. ``labels`` may be left out if the column has only two."""
    sizes = group_sizes(data, by)
    chosen = tuple(sizes if labels is None else dict.fromkeys(map(spell, labels)))
    if len(chosen) != 2 or not set(chosen) <= set(sizes):
        raise GGMError("choose_two_groups", name=by, known=list(sizes))
    settings = replace(settings, covariates=tuple(name for name in settings.covariates if name != by))
    data, column = (
        prepared(data.select([name for name in data.names if name != by]), settings),
        np.array(data.labels(by)),
    )
    fits, notices = list[Fit](), []
    for label in chosen:
        if sizes[label] < FEWEST_ROWS:
            raise GGMError("group_too_small", name=by, group=label, count=sizes[label], fewest=FEWEST_ROWS)
        part = data.take(column == label)
        try:
            fits.append(
                fit_sample(part, sample_of(part, settings), settings, lambda _: progress(len(fits) / 2))
            )
        except GGMError as error:
            raise GGMError("in_group", name=by, group=label, cause=error.message) from None
        if fits[-1].n < 3 * len(fits[-1].model.names):
            details = {"group": label, "n": round(fits[-1].n), "p": len(fits[-1].model.names)}
            notices.append(Message("compare.small_group", details))
        notices += [
            Message("compare.about", {"group": label, "notice": notice})
            for notice in (*fits[-1].sample.notices, *fits[-1].warnings)
            if notice.code != "sample.em"
        ]
    if blank := data.rows - sum(sizes.values()):
        notices.append(Message("compare.no_group", {"count": blank, "name": by}))
    return Groups(by, (chosen[0], chosen[1]), (fits[0], fits[1]), tuple(notices))


def compare(
    data: Dataset | pd.DataFrame,
    by: str,
    groups: Sequence[object] | None = None,
    method: str = "auto",
    permutations: int = 1000,
    seed: int = 0,
    *,
    workers: int | None = None,
    progress: Progress = quiet,
    **options: Any,
) -> Comparison:
    """Splits the rows by a column and tests two of its ``groups``. ``options`` are those of ``estimate``."""
    settings = Settings.from_mapping({"method": method, "seed": seed, **options})
    return permute(split(as_dataset(data), by, groups, settings), permutations, seed, workers, progress)


def permute(
    groups: Groups, permutations: int, seed: int, workers: int | None, progress: Progress
) -> Comparison:
    permutations, seed = checked_count(permutations, "permutations", 2), checked_count(seed, "seed", 0)
    settings = groups.fits[0].settings
    parts = [rows_of(fit.data, settings.covariates) for fit in groups.fits]
    if parts[0].names != parts[1].names:
        raise GGMError("covariates_differ", name=groups.by)
    ordinal = parts[0].ordinal & parts[1].ordinal
    values = np.vstack([_levelled(replace(part, ordinal=ordinal), settings.correlation) for part in parts])
    trial = partial(
        _shuffled, replace(parts[0], values=values, ordinal=ordinal), len(parts[0].values), settings
    )
    seen = _statistics(*(fit.model.partial_correlation for fit in groups.fits)) - 1e-9
    # Row 0 counts each statistic against its own permuted value, and row 1 against the largest difference.
    counts, reasons = np.ones((2, len(seen))), []
    for result in run_trials(trial, permutations, seed, workers, progress):
        if isinstance(result, Message):
            reasons.append(result)
        else:
            counts += [result >= seen, result[1] >= seen]
    own, adjusted = counts / (permutations - len(reasons) + 1)
    edge_p, edge_adjusted = (frozen(symmetric(row[2:], 1.0)) for row in (own, adjusted))
    return Comparison(
        groups,
        permutations,
        seed,
        float(own[0]),
        float(own[1]),
        edge_p,
        edge_adjusted,
        tally(reasons, permutations),
    )


def _levelled(rows: Rows, correlation: str) -> Array:
    """A group's columns on a scale that every group shares. Its own correlations do not change."""
    if correlation in ("spearman", "npn"):
        return uniform_scores(rows.values)
    return np.where(rows.ordinal & (correlation == "polychoric"), rows.values, z_scores(rows.values))


def _shuffled(rows: Rows, first: int, settings: Settings, _index: int, rng: np.random.Generator) -> Array:
    halves = np.split(rng.permutation(len(rows.values)), [first])
    return _statistics(*(refit(rows.take(half), settings) for half in halves))


def _statistics(a: Array, b: Array) -> Array:
    """The difference in global strength, the largest difference in an edge, and each pair's; all as sizes."""
    gaps = np.abs(a - b)[np.triu_indices(len(a), 1)]
    return np.r_[abs(_strength(a) - _strength(b)), gaps.max(), gaps]


def _strength(partial: Array) -> float:
    return float(np.abs(np.triu(partial, 1)).sum())
