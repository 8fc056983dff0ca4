"""One visitor's data, settings and result."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ggm_core.data.dataset import Dataset
from ggm_core.data.examples import example_bytes
from ggm_core.data.read import read_table
from ggm_core.errors import GGMError
from ggm_core.estimation.estimate import fit_with
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import Settings
from ggm_core.model.arrays import Array
from ggm_core.ui.session import kept, remembered
from ggm_core.ui.shell import progress_bar
from ggm_core.ui.words import say, t


@dataclass
class Study:
    data: Dataset | None = None
    refusal: GGMError | None = None
    """Why the last file or change could not be used."""
    choices: dict[str, Any] = field(default_factory=lambda: asdict(Settings()))
    fit: Fit | None = None
    """The last result. It stays on screen while newer data or settings fail."""
    uploads: int = 0

    def open(self, name: str, content: bytes) -> None:
        try:
            self.data, self.refusal = read_table(content, name=name), None
        except GGMError as error:
            self.refusal = error

    def open_example(self, name: str) -> None:
        self.open(f"{name}.csv", example_bytes(name))

    def open_rows(self, rows: Array, names: tuple[str, ...]) -> None:
        self.data, self.refusal = replace(Dataset.from_values(rows, names), name="sample"), None

    def select(self, names: list[str]) -> None:
        try:
            self.data, self.refusal = self.data and self.data.select(names), None
        except GGMError as error:
            self.refusal = error


def study() -> Study:
    return kept("study", Study)


def current_fit() -> Fit | None:
    """The fit of the current data and settings or, with the reason shown, the last one that worked."""
    work = study()
    problem = work.refusal
    with progress_bar(t("estimate.working")) as progress:
        if data := work.data:
            try:
                settings = Settings(**work.choices)
                work.fit = remembered(
                    "fit", (data, settings), lambda: fit_with(data, settings, progress), most=4
                )
            except GGMError as error:
                problem = problem or error
    if problem:
        say(problem, *([t("estimate.previous")] if work.fit else []), tone="error")
    return work.fit
