"""One visitor's file, settings and results."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ggm_core.data.dataset import Dataset
from ggm_core.data.examples import example_bytes
from ggm_core.data.options import ReadOptions
from ggm_core.errors import GGMError
from ggm_core.estimation.fit import Fit
from ggm_core.figures.positions import Positions
from ggm_core.model.arrays import Array
from ggm_core.ui.jobs import Job
from ggm_core.ui.session import session_value
from ggm_core.ui.study.choices import Choices


@dataclass(eq=False)
class File:
    """The last file offered, whether or not it could be read, with the visitor's corrections."""

    name: str
    content: bytes
    example: str | None = None
    options: dict[str, Any] = field(default_factory=lambda: asdict(ReadOptions()))
    tried: dict[str, Any] | None = None
    """The options that it was last read with."""
    refusal: GGMError | None = None


@dataclass(eq=False)
class Study:
    file: File | None = None
    table: Dataset | None = None
    """The last table that could be read, before the edits below."""
    table_file: File | None = None
    used: dict[str, bool] = field(default_factory=dict)
    ordinal: dict[str, bool] = field(default_factory=dict)
    size: dict[str, Any] = field(default_factory=lambda: {"n": None})
    choices: Choices = field(default_factory=Choices)
    nodes: dict[str, Any] = field(default_factory=lambda: {"size": "none", "colour": "none"})
    groups: dict[str, str] = field(default_factory=dict)
    held: Positions | None = None
    """The layout. It stays while the variables do, so that one graph can be compared with the next."""
    laid_out: Dataset | None = None
    """The table that the layout belongs to."""
    fit: Fit | None = None
    """The last result. It stays on screen while newer data or settings fail."""
    up_to_date: bool = False
    """Whether ``fit`` is of the present table and settings."""
    refusal: GGMError | None = None
    """Why the last edge list, edit or paste could not be used."""
    jobs: dict[str, Job] = field(default_factory=dict)

    def open(self, name: str, content: bytes) -> None:
        self.file, self.refusal = File(name, content), None

    def open_example(self, name: str) -> None:
        self.file, self.refusal = File(f"{name}.csv", example_bytes(name), name), None

    def open_rows(self, rows: Array, names: tuple[str, ...]) -> None:
        self.file = None
        self.take(replace(Dataset.from_values(rows, names), name="sample.csv"))

    def take(self, table: Dataset) -> None:
        """Settings carry over to a table with the same columns, such as a corrected file, and to no other."""
        again = self.file is not None and self.file is self.table_file
        if not again:
            self.size["n"] = table.matrix_n
            if not self.table or _shape(self.table) != _shape(table):
                self.used, self.ordinal, self.groups, self.choices = {}, {}, {}, Choices()
                self.nodes.update(size="none", colour="none")
        self.table, self.table_file, self.refusal = table, self.file, None

    def use(self, names: list[str], wanted: bool = True) -> None:
        self.used.update(dict.fromkeys(names, wanted))
        self.changed()

    def choose(self, **common: Any) -> None:
        self.choices.common.update(common)
        self.changed()

    def changed(self) -> None:
        self.refusal = None

    def lay_out_afresh(self) -> None:
        self.held = None

    def drop_job(self, kind: str) -> None:
        if job := self.jobs.pop(kind, None):
            job.stop()

    def job(self, kind: str, subject: object) -> Job | None:
        """The work of this kind, unless it was about something else; that is abandoned."""
        if kind in self.jobs and self.jobs[kind].subject is not subject:
            self.drop_job(kind)
        return self.jobs.get(kind)


def study() -> Study:
    return session_value("study", Study)


def _shape(table: Dataset) -> tuple[bool, list[str]]:
    return table.is_matrix, [column.name for column in table.columns]
