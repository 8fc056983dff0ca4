"""Whether two groups have the same network, by permuting the group labels (van Borkulo et al., 2023).

A difference in means, spreads, floors, skew or blanks is no difference in the network. ``permuting`` keeps it
out of the pooled rows, where it would put false correlations into every permuted group.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations, islice
from typing import Any, Self

import numpy as np

from ggm_core.analysis import resampling
from ggm_core.analysis.dealing import DEALS
from ggm_core.analysis.declaration import Analysis, register_analysis
from ggm_core.analysis.groups import Groups, global_strength, group_columns, group_sizes, rows_in_group, split
from ggm_core.analysis.permuting import SCHEMES, STANDARDISED, Pool, pooled
from ggm_core.analysis.running import Subject, run
from ggm_core.analysis.topics import COMPARE
from ggm_core.analysis.units import ROWS
from ggm_core.data.column import spell
from ggm_core.errors import GGMError
from ggm_core.estimation import storing
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import CORRELATION, Settings
from ggm_core.figures.comparison import Tested
from ggm_core.figures.linked import Look
from ggm_core.figures.panels import Board
from ggm_core.model.arrays import Array, frozen, symmetric
from ggm_core.options import Pick
from ggm_core.progress import Progress, quiet
from ggm_core.tables import Table
from ggm_core.text import Message

# A permuted statistic that equals the observed one but for rounding counts as reaching it.
_ROUNDING = 1e-9
# With the observed rows, so many permutations give a pair's usual difference to a tenth of its spread.
_EARLY = 99


@register_analysis
@dataclass(frozen=True, eq=False)
class Comparison(Analysis):
    """Permutation p-values, (count + 1)/(permutations + 1), over the usable permutations.

    ``edge_adjusted`` sets each difference against the largest one in each permutation (Westfall and Young),
    which holds the chance of any false finding to the level. ``fit`` is of all the rows together.
    """

    name = "comparison"
    topic = COMPARE
    title = Message("page.compare")
    about = Message("compare.untested")
    options = (
        Pick("by", None, Message("compare.by"), offered=lambda fit, _: group_columns(fit)),
        Pick(
            "groups",
            None,
            Message("compare.groups"),
            offered=lambda fit, chosen: list(group_sizes(fit.data, chosen["by"])),
            parts=(Message("compare.first"), Message("compare.second")),
        ),
        resampling.trial_count("permutations", Message("compare.permutations")),
    )
    sources = (
        "van Borkulo, C. D., van Bork, R., Boschloo, L., Kossakowski, J. J., Tio, P., Schoevers, R. A., "
        "Borsboom, D. and Waldorp, L. J. (2023). Comparing network structures on three aspects: a "
        "permutation test. Psychological Methods, 28, 1273–1285.",
        "Westfall, P. H. and Young, S. S. (1993). Resampling-Based Multiple Testing. Wiley.",
    )
    rank = 3

    fit: Fit
    groups: Groups
    permutations: int
    seed: int
    strength_p: float
    largest_p: float
    edge_p: Array
    edge_adjusted: Array
    unusable: tuple[resampling.Unusable, ...]
    scheme: str = STANDARDISED
    """What was permuted: one of ``permuting.SCHEMES``."""
    permuted: str = ROWS
    """What changed groups together: one of ``dealing.DEALS``."""

    @classmethod
    def check(cls, fit: Fit) -> None:
        resampling.require_rows(fit)
        if not group_columns(fit):
            raise GGMError("no_group_column", file=fit.data.name)

    @classmethod
    def preview(cls, fit: Fit, options: Mapping[str, Any], progress: Progress) -> Groups:
        return split(fit.data, options["by"], options["groups"], fit.settings, progress)

    @classmethod
    def runs(cls, fit: Fit, options: Mapping[str, Any]) -> list[dict[str, Any]]:
        """Every two groups, unless two are named."""
        pairs = (
            [options["groups"]]
            if options["groups"]
            else combinations(group_sizes(fit.data, options["by"]), 2)
        )
        return [{**options, "groups": pair} for pair in pairs]

    @classmethod
    def run(
        cls, fit: Fit, options: Mapping[str, Any], seed: int, workers: int | None, progress: Progress
    ) -> Self:
        groups, count = cls.preview(fit, options, lambda _: progress(0.0)), options["permutations"]
        pool = pooled(groups, seed, lambda: progress(0.0))
        trial = partial(_shuffled, pool, groups.fits[0].settings)
        results = resampling.run_trials(trial, count, seed, workers, progress)
        observed = _differences(*(one.model.partial_correlation for one in groups.fits))
        early, usual = list(islice(results, _EARLY)), np.zeros_like(observed)
        if pool.scheme != STANDARDISED:
            usual = np.mean([observed, *(one for one in early if not isinstance(one, Message))], axis=0)
        seen = _statistics(observed, usual) - _ROUNDING
        # Row 0 counts each statistic against its own permuted value, and row 1 against the largest gap.
        counts, reasons = np.ones((2, len(seen))), []
        for result in chain(early, results):
            if isinstance(result, Message):
                reasons.append(result)
            else:
                permuted = _statistics(result, usual)
                counts += [permuted >= seen, permuted[1] >= seen]
        own, adjusted = counts / (count - len(reasons) + 1)
        edge_p, edge_adjusted = (frozen(symmetric(row[2:], 1.0)) for row in (own, adjusted))
        unusable = resampling.tally(reasons, count)
        return cls(
            fit,
            groups,
            count,
            seed,
            float(own[0]),
            float(own[1]),
            edge_p,
            edge_adjusted,
            unusable,
            pool.scheme,
            pool.deal.kind,
        )

    @property
    def notices(self) -> tuple[Message, ...]:
        return (*self.groups.notices, *(cause.message(self.permutations) for cause in self.unusable))

    def arguments(self) -> dict[str, Any]:
        return {"by": self.groups.by, "groups": self.groups.labels, "permutations": self.permutations}

    def account(self) -> list[Message]:
        groups = self.groups
        details = {
            "name": groups.by,
            **dict(zip("ab", groups.labels, strict=True)),
            **dict(zip(("n_a", "n_b"), (round(fit.n) for fit in groups.fits), strict=True)),
            **dict(zip(("strength_a", "strength_b"), groups.strengths, strict=True)),
            "largest": f"{abs(groups.difference).max():.3f}",
            "strength_p": f"{self.strength_p:.3f}",
            "largest_p": f"{self.largest_p:.3f}",
            "count": self.permutations,
            "seed": self.seed,
            "correlation": CORRELATION.choices[groups.treatment],
            "scheme": Message(f"compare.scheme.{self.scheme}"),
        }
        beyond = [] if self.scheme == STANDARDISED else [Message("compare.beyond_usual")]
        dealt = [] if self.permuted == ROWS else [Message(f"compare.permuted.{self.permuted}")]
        new = [Message("compare.what_is_new")] if groups.fits[0].sample.design.dependent else []
        return [Message("compare.account", details), *dealt, *new, *beyond]

    @classmethod
    def remarks(cls, results: Sequence[Self]) -> list[Message]:
        return [Message("compare.several", {"count": len(results)})] if len(results) > 1 else []

    def boards(self, look: Look) -> dict[str, Board]:
        return self.groups.boards(look, Tested(self.permutations, self.strength_p, self.edge_adjusted))

    def table(self) -> Table:
        return self.groups.table(p_value=self.edge_p, adjusted=self.edge_adjusted)

    @classmethod
    def json(cls, results: Sequence[Self], language: str) -> dict[str, Any]:
        return {"comparisons": [result._json(language) for result in results]}

    def _json(self, language: str) -> dict[str, Any]:
        groups = self.groups
        return {
            "variables": list(groups.names),
            "by": groups.by,
            "groups": list(groups.labels),
            "n": [fit.n for fit in groups.fits],
            "settings": {**groups.fits[0].settings.every_option(), CORRELATION.name: groups.treatment},
            "permutations": self.permutations,
            "permuted": self.permuted,
            "notices": [notice.text(language) for notice in self.notices],
            "partial_correlation": [fit.model.partial_correlation.tolist() for fit in groups.fits],
            "global_strength": {"values": list(groups.strengths), "p_value": self.strength_p},
            "largest_difference": {"value": float(abs(groups.difference).max()), "p_value": self.largest_p},
            "edges": self.table().records(),
        }

    def script(self) -> tuple[str, dict[str, Any]]:
        return "comparison = ggm.compare", {**self.arguments(), "seed": self.seed}

    def stored(self) -> dict[str, Any]:
        return {
            "fits": [storing.stored_fit(fit) for fit in self.groups.fits],
            "notices": storing.stored_messages(self.groups.notices),
            "strength_p": self.strength_p,
            "largest_p": self.largest_p,
            "edge_p": storing.stored_array(self.edge_p),
            "edge_adjusted": storing.stored_array(self.edge_adjusted),
            "unusable": resampling.stored_unusable(self.unusable),
            "scheme": self.scheme,
            "permuted": self.permuted,
        }

    @classmethod
    def restored(cls, fit: Fit, options: Mapping[str, Any], seed: int, stored: Mapping[str, Any]) -> Self:
        by, (a, b) = options["by"], options["groups"]
        first, second = (
            storing.restored_fit(one, rows_in_group(fit.data.select(one["names"]), by, label))
            for label, one in zip((a, b), stored["fits"], strict=True)
        )
        return cls(
            fit,
            Groups(
                by, (a, b), (first, second), storing.restored_messages(stored["notices"]), fit.sample.design
            ),
            options["permutations"],
            seed,
            float(stored["strength_p"]),
            float(stored["largest_p"]),
            storing.restored_array(stored["edge_p"], first.model.precision.shape),
            storing.restored_array(stored["edge_adjusted"], first.model.precision.shape),
            resampling.restored_unusable(stored["unusable"]),
            SCHEMES[SCHEMES.index(stored.get("scheme", STANDARDISED))],
            DEALS[DEALS.index(stored.get("permuted", ROWS))],
        )


def compare(
    data: Subject,
    by: str,
    groups: Sequence[object] | None = None,
    method: str | None = None,
    permutations: int = 1000,
    seed: int = 0,
    *,
    workers: int | None = None,
    progress: Progress = quiet,
    **options: Any,
) -> Comparison:
    """Splits the rows by a column and tests two of its ``groups``. The rest is as for ``bootstrap``.

    >>> from ggm_core import load_example
    >>> result = compare(load_example("wine"), "cultivar", ["A", "B"], "full", permutations=19)
    >>> result.groups.labels, [fit.n for fit in result.groups.fits]
    (('A', 'B'), [59, 71])
    """
    labels = None if groups is None else list(map(spell, groups))
    chosen = {"by": by, "groups": labels, "method": method, "permutations": permutations, **options}
    return run(Comparison, data, chosen, seed, workers, progress)


def _shuffled(pool: Pool, settings: Settings, _index: int, rng: np.random.Generator) -> Array:
    return _differences(*(resampling.fitted(sample, settings) for sample in pool.samples(settings, rng)))


def _differences(a: Array, b: Array) -> Array:
    """In global strength, and then in each pair."""
    return np.r_[global_strength(a) - global_strength(b), (a - b)[np.triu_indices(len(a), 1)]]


def _statistics(differences: Array, usual: Array) -> Array:
    """The difference in global strength, the largest difference in an edge, and each pair's; all as sizes.

    A floor weakens a group's strong edges in every permutation, which would hide a true difference elsewhere.
    So a pair counts by how far it lies outside the range from zero to its ``usual`` difference.
    """
    gaps = np.abs(differences - np.clip(differences, np.minimum(usual, 0), np.maximum(usual, 0)))[1:]
    return np.r_[abs(differences[0]), gaps.max(), gaps]
