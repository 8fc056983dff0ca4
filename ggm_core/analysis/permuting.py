"""Two groups' rows, made exchangeable if they share a network, and dealt out again at random."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ggm_core.analysis.groups import Groups
from ggm_core.errors import GGMError
from ggm_core.model.arrays import Array
from ggm_core.statistics.correlation import uniform_scores, z_scores
from ggm_core.statistics.latent import latent_rows, with_margins
from ggm_core.statistics.logratio import logratio_scores
from ggm_core.statistics.reads import reads_of
from ggm_core.statistics.rows import Rows, rows_of
from ggm_core.statistics.sample import rows_in_use
from ggm_core.statistics.tenable import departure
from ggm_core.statistics.treatments import AUTO

STANDARDISED, LATENT, ABUNDANCES = SCHEMES = ("standardised", "latent", "abundances")
# What puts complete measurements on one scale, and leaves a group's own correlations as they are.
_STANDARDS = {"pearson": z_scores, "spearman": uniform_scores, "npn": uniform_scores}


@dataclass(frozen=True, eq=False)
class Pool:
    """``values`` has the first group's rows and then the second's, on a scale that both share.

    A row takes on the ``margins`` of the group that it is dealt to. Standardised rows need none.
    """

    scheme: str
    parts: tuple[Rows, ...]
    values: Array
    margins: tuple[Array, ...] = ()

    def dealt(self, rng: np.random.Generator) -> list[Rows]:
        order = rng.permutation(len(self.values))
        halves = np.split(self.values[order], [len(self.parts[0].values)])
        if self.margins:
            halves = list(map(with_margins, halves, self.margins))
        if self.scheme == ABUNDANCES:
            halves = [_read_again(half, part, rng) for half, part in zip(halves, self.parts, strict=True)]
        return [replace(part, values=half) for part, half in zip(self.parts, halves, strict=True)]


def pooled(groups: Groups, seed: int, pulse: Callable[[], None] = lambda: None) -> Pool:
    """The pool that suits the groups' rows and their treatment.

    >>> from ggm_core import Settings, load_example
    >>> from ggm_core.analysis.groups import split
    >>> settings = Settings("full", correlation="robust")
    >>> pool = pooled(split(load_example("wine"), "cultivar", ["A", "B"], settings), 0)
    >>> pool.scheme, [len(rows.values) for rows in pool.dealt(np.random.default_rng(0))]
    ('latent', [59, 71])
    """
    settings = groups.fits[0].settings
    parts = tuple(
        rows_in_use(rows_of(fit.data, settings.covariates), settings.missing)[0] for fit in groups.fits
    )
    if parts[0].names != parts[1].names:
        raise GGMError("covariates_differ", name=groups.by)
    if all(_needs_no_margins(part, groups.treatment, settings.correlation) for part in parts):
        standard = _STANDARDS[groups.treatment]
        return Pool(STANDARDISED, parts, np.vstack([standard(part.values) for part in parts]))
    scheme, margins = LATENT, tuple(part.values for part in parts)
    if groups.treatment == "logratio":
        parts = tuple(part.take(np.flatnonzero((_amounts(part) > 0).any(axis=1))) for part in parts)
        scheme, margins = ABUNDANCES, tuple(logratio_scores(part, pulse).values for part in parts)
    # A stream of its own: those of the permutations are seeded by (seed, index).
    rng = np.random.default_rng(seed).spawn(1)[0]
    return Pool(scheme, parts, latent_rows(margins, rng, pulse), margins)


def _amounts(rows: Rows) -> Array:
    return rows.values[:, : rows.variable_count]


def _read_again(logs: Array, rows: Rows, rng: np.random.Generator) -> Array:
    """Log abundances as ``rows`` would have recorded them: at their totals, with counting noise and zeros."""
    p, reads = rows.variable_count, reads_of(_amounts(rows))
    rates = np.nan_to_num(np.exp(logs[:, :p]))
    rates *= (np.nansum(reads.amounts, axis=1) / rates.sum(axis=1))[:, None]
    counted = ~(reads.amounts % 1 > 0).any(axis=1)
    # Amounts that are not counts, and have zeros, are in multiples of their detection limit.
    drawn = np.where((rates < 1) & reads.undetected.any(), 0.0, rates)
    drawn[counted] = rng.poisson(rates[counted])
    # A rare part that no row drew keeps its own cells, or it would make the whole permutation unusable.
    drawn = np.where(reads.blank | ~drawn.any(axis=0), reads.amounts, drawn)
    return np.column_stack([drawn, logs[:, p:]])


def _needs_no_margins(rows: Rows, treatment: str, asked: str) -> bool:
    """Whether the treatment sees only what standardising leaves. To ask for Pearson's is to take it so."""
    if treatment not in _STANDARDS or rows.coarse.any() or np.isnan(rows.values).any():
        return False
    return asked != AUTO or not departure(rows)
