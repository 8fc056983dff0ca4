"""The rows split by a column, with a fit for each of two groups."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from ggm_core.analysis.declaration import Findings
from ggm_core.analysis.group_rows import rows_of_groups
from ggm_core.data.column import MOST_LEVELS, spell
from ggm_core.data.dataset import Dataset
from ggm_core.errors import GGMError
from ggm_core.estimation.estimate import fit_sample, prepared, sample_under
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import Settings
from ggm_core.figures.comparison import Contrast, Tested, comparison_board
from ggm_core.figures.linked import Look
from ggm_core.figures.panels import Board
from ggm_core.model.arrays import Array, frozen
from ggm_core.progress import Progress, quiet
from ggm_core.statistics.dependence.noticing import find_design
from ggm_core.statistics.design import Design
from ggm_core.statistics.rows import Rows
from ggm_core.statistics.sample import Sample
from ggm_core.tables import Table, pair_table
from ggm_core.text import Message

# With fewer rows, a correlation's standard error is above 0.4, and no difference could be found.
FEWEST_IN_GROUP = 10
# A rule of thumb for when a graph is too unsure to pass without a word.
_ROWS_A_VARIABLE = 3


@dataclass(frozen=True, eq=False)
class Groups(Findings):
    """Two groups of the column ``by``, each with its own fit. ``design`` is that of the whole table."""

    by: str
    labels: tuple[str, str]
    fits: tuple[Fit, Fit]
    cautions: tuple[Message, ...]
    design: Design
    rows: tuple[Rows, ...] = ()
    """What each fit started from. A saved comparison does not keep them."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.fits[0].model.names

    @property
    def treatment(self) -> str:
        """The kind of correlation, which is the same for both."""
        return self.fits[0].sample.treatment

    @property
    def difference(self) -> Array:
        """The first group's partial correlations less the second's."""
        return frozen(self.fits[0].model.partial_correlation - self.fits[1].model.partial_correlation)

    @property
    def strengths(self) -> tuple[float, ...]:
        return tuple(global_strength(fit.model.partial_correlation) for fit in self.fits)

    @property
    def notices(self) -> tuple[Message, ...]:
        return self.cautions

    def account(self) -> list[Message]:
        return []

    def boards(self, look: Look, tested: Tested | None = None) -> dict[str, Board]:
        return {"compare": comparison_board(Contrast(self.labels, self.fits, self.strengths), tested, look)}

    def table(self, **columns: Array) -> Table:
        """Every pair that is an edge in either group."""
        first, second = (fit.model.partial_correlation for fit in self.fits)
        columns = {"first": first, "second": second, "difference": self.difference, **columns}
        rows = pair_table(self.names, (first != 0) | (second != 0), np.abs(self.difference), columns)
        titles = {side: Message.of(label, label) for side, label in zip(columns, self.labels, strict=False)}
        return Table(rows.columns, rows.rows, titles)


def global_strength(partial: Array) -> float:
    """Σ|r| over the edges."""
    return float(np.abs(np.triu(partial, 1)).sum())


def group_columns(fit: Fit) -> list[str]:
    """A column that was set aside is likelier to name groups than a variable is, so those come first.

    Those of the design come after the others that were set aside, and the column of people is not offered.
    """
    design = fit.sample.design
    columns = sorted(fit.data.columns, key=lambda one: (one.used, one.name in design.columns))
    return [column.name for column in columns if len(column.levels) > 1 and column.name != design.id]


def group_sizes(data: Dataset, by: str) -> dict[str, int]:
    sizes = Counter(label for label in data.labels(by) if label is not None)
    if not 2 <= len(sizes) <= MOST_LEVELS:
        raise GGMError("not_groups", name=by, count=len(sizes), most=MOST_LEVELS)
    # Numbers come first, by size, and then words.
    return dict(sorted(sizes.items(), key=lambda item: (len(item[0]) if item[0].isdigit() else 99, item[0])))


def rows_in_group(data: Dataset, by: str, label: str) -> Dataset:
    return data.take(np.array(data.labels(by)) == label)


def split(
    data: Dataset, by: str, labels: Sequence[object] | None, settings: Settings, progress: Progress = quiet
) -> Groups:
    """Fits each of two groups. ``labels`` may be left out if the column has only two."""
    sizes = group_sizes(data, by)
    chosen = tuple(sizes if labels is None else dict.fromkeys(map(spell, labels)))
    if len(chosen) != 2 or not set(chosen) <= set(sizes):
        raise GGMError("choose_two_groups", name=by, known=list(sizes))
    design = find_design(data, settings.design, settings.id, settings.time, settings.day, settings.covariates)
    settings = settings.changed(covariates=[name for name in settings.covariates if name != by])
    data = prepared(data.select([name for name in data.names if name != by]), settings)
    parts, samples = {label: rows_in_group(data, by, label) for label in chosen}, dict[str, Sample]()
    for label in chosen:
        if sizes[label] < FEWEST_IN_GROUP:
            raise GGMError(
                "group_too_small", name=by, group=label, count=sizes[label], fewest=FEWEST_IN_GROUP
            )
    own = dict(zip(chosen, rows_of_groups(data, design, by, chosen, settings.covariates), strict=True))
    for label, (rows, _) in own.items():
        with _naming(by, label):
            samples[label] = sample_under(rows, settings, pulse=lambda: progress(0.0))
    treatment = _shared_treatment({sample.treatment for sample in samples.values()})
    fits, notices = list[Fit](), []
    for label, part in parts.items():
        sample, (rows, its_design) = samples[label], own[label]
        with _naming(by, label):
            if sample.treatment != treatment:
                sample = sample_under(rows, settings, treatment, lambda: progress(len(fits) / 2))
            sample = replace(sample, design=its_design, between=None)
            fit = fit_sample(part, sample, settings, lambda _: progress(len(fits) / 2))
        fits.append(fit)
        if fit.n < _ROWS_A_VARIABLE * len(fit.model.names):
            details = {"group": label, "n": round(fit.n), "p": len(fit.model.names)}
            notices.append(Message("compare.small_group", details))
        notices += [
            Message("compare.about", {"group": label, "notice": notice})
            for notice in (*fit.sample.notices, *fit.warnings)
            if notice.code not in ("sample.em", "design.no_between")
        ]
    if blank := data.rows - sum(sizes.values()):
        notices.append(Message("compare.no_group", {"count": blank, "name": by}))
    started = tuple(rows for rows, _ in own.values())
    return Groups(by, (chosen[0], chosen[1]), (fits[0], fits[1]), tuple(notices), design, started)


def _shared_treatment(treatments: set[str]) -> str:
    """Each group chooses from its own rows, since a mixture of two Gaussians would not look like one."""
    return next((one for one in ("logratio", "robust") if one in treatments), min(treatments))


@contextmanager
def _naming(by: str, label: str) -> Iterator[None]:
    try:
        yield
    except GGMError as error:
        raise GGMError("in_group", name=by, group=label, cause=error.message) from None
