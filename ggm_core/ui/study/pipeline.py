"""From the visitor's file to the picture. Each step is reused while what it depends on is unchanged."""

from dataclasses import asdict, replace

from ggm_core.data.dataset import Dataset
from ggm_core.errors import GGMError
from ggm_core.estimation.estimate import fit_sample, prepared, sample_of
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import Settings
from ggm_core.figures.linked import View
from ggm_core.figures.positions import spring
from ggm_core.progress import Progress
from ggm_core.reading.read import read_table
from ggm_core.statistics.sample import Sample
from ggm_core.study.picture import Picture
from ggm_core.study.saved import is_analysis, open_analysis
from ggm_core.ui.board import places
from ggm_core.ui.linked import data_view
from ggm_core.ui.session import remembered
from ggm_core.ui.shell import progress_bar
from ggm_core.ui.study.choices import Choices
from ggm_core.ui.study.state import Study, study
from ggm_core.ui.words import say, t

SCOPE = ""
"""Every network of the visitor's data shares its dragged positions."""


def read_file() -> None:
    """Reads a file that is new, or whose options have been corrected."""
    work = study()
    if not (file := work.file) or file.tried == file.options:
        return
    try:
        if is_analysis(file.name, file.content):
            _restore(work, open_analysis(file.content))
        else:
            work.take(replace(read_table(file.content, name=file.name, **file.options), example=file.example))
        file.refusal = None
    except GGMError as error:
        file.refusal = error.with_traceback(None)
    file.tried = dict(file.options)


def current_data() -> Dataset | None:
    """The table with the visitor's choice of columns, their kinds, and n."""
    work = study()
    if not (table := work.table):
        return None
    usable = [column for column in table.columns if column.usable]
    names = tuple(column.name for column in usable if work.used.get(column.name, column.used))
    kinds = tuple(
        (column.name, work.ordinal[column.name]) for column in usable if column.name in work.ordinal
    )
    n = work.size["n"] if table.is_matrix else None

    def edited() -> Dataset:
        data = table if names == table.names else table.select(names)
        if kinds:
            data = data.declare(
                *([name for name, ordinal in kinds if ordinal is wanted] for wanted in (True, False))
            )
        return data if n == data.matrix_n else data.with_n(n)

    return remembered("data", (table, names, kinds, n), edited, most=2)


def current_picture() -> Picture | None:
    """The current result or, with the reason shown, the last one that worked."""
    read_file()
    work = study()
    problem, work.up_to_date = (work.file and work.file.refusal) or work.refusal, False
    try:
        with progress_bar(t("estimate.working")) as progress:
            if data := current_data():
                _update(work, data, progress)
    except GGMError as error:
        problem = problem or error
    if problem:
        say(problem, *([t("estimate.previous")] if work.fit else []), tone="error")
    if not (fit := work.fit):
        return None
    names = fit.model.names
    if not work.held or work.held.keys() != set(names):
        # A graph with few edges says too little about where the nodes of a later one belong.
        telling = 2 * len(fit.graph.edges) >= len(names)
        work.held = spring(fit.model.partial_correlation, names) if telling else None
    view, nodes, held = View(**data_view()), work.nodes, work.held
    inputs = (fit, view, *nodes.values(), tuple(work.groups.items()), tuple((held or {}).items()))
    return remembered(
        "picture",
        inputs,
        lambda: Picture(fit, view, groups=dict(work.groups), positions=held, **nodes),
        most=2,
    )


def as_dragged(picture: Picture) -> Picture:
    """For export. The screen's own picture leaves the dragged places to the browser."""
    return replace(picture, positions=picture.spring, pinned=dict(places().pinned.get(SCOPE, {})))


def _update(work: Study, data: Dataset, progress: Progress) -> None:
    settings = work.choices.settings(data)

    def fitted() -> Fit:
        return fit_sample(*_sample(data, settings, progress), settings, progress)

    fit = remembered("fit", (data, settings), fitted, most=4)
    if fit is not work.fit:
        for kind in list(work.jobs):
            work.drop_job(kind)
    if work.laid_out is not work.table:
        work.held, work.laid_out = None, work.table
    work.fit, work.up_to_date = fit, True


def _sample(data: Dataset, settings: Settings, progress: Progress) -> tuple[Dataset, Sample]:
    def summarised() -> tuple[Dataset, Sample]:
        ready = prepared(data, settings)
        return ready, sample_of(ready, settings, progress)

    return remembered(
        "sample", (data, settings.missing, settings.correlation, settings.covariates), summarised, most=2
    )


def _restore(work: Study, picture: Picture) -> None:
    fit = picture.fit
    work.file = None
    work.take(fit.data)
    work.used, work.ordinal, work.groups, work.choices = {}, {}, dict(picture.groups), Choices()
    work.choices.adopt(fit.settings)
    work.nodes.update(size=picture.size, colour=picture.colour)
    work.held, work.laid_out = picture.positions, work.table
    data_view().update(asdict(picture.view))
    places().replace(SCOPE, picture.pinned)
    remembered("fit", (current_data(), work.choices.settings(fit.data)), lambda: fit, most=4)
