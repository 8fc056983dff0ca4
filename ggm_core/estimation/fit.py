"""An estimated model with the record of how it was reached."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ggm_core.data.dataset import Dataset
from ggm_core.estimation.methods import Outcome
from ggm_core.estimation.settings import Settings
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Graph
from ggm_core.statistics.checks import DataCheck, check_rows
from ggm_core.statistics.sample import Sample
from ggm_core.text import Message


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Outcome):
    """``model`` is in the data's units, and ``sample`` is what the method was given."""

    model: Gaussian
    data: Dataset
    sample: Sample
    settings: Settings

    @property
    def graph(self) -> Graph:
        return self.model.graph

    @property
    def n(self) -> float:
        return self.sample.n

    @cached_property
    def check(self) -> DataCheck | None:
        """Blanks, skew and outliers in the rows; ``None`` for a matrix."""
        return check_rows(self.sample.rows) if self.sample.rows else None

    @property
    def notices(self) -> tuple[Message, ...]:
        """Everything that was assumed or changed on the way from the file."""
        findings = self.check.findings if self.check and self.settings.correlation == "pearson" else ()
        distorted = [finding.message for finding in findings if finding.kind in ("skew", "outliers")][:1]
        return (*self.data.notices, *self.sample.notices, *distorted, *self.warnings)

    @property
    def edges(self) -> list[tuple[str, str, float]]:
        """Source, target and partial correlation, strongest first."""
        names, partial = self.model.names, self.model.partial_correlation
        found = [
            (names[i], names[j], float(partial[i, j])) for i, j in np.argwhere(np.triu(partial, 1)).tolist()
        ]
        return sorted(found, key=lambda edge: -abs(edge[2]))

    def __repr__(self) -> str:
        return (
            f"<Fit {self.settings.method}: {len(self.model.names)} variables, {len(self.graph.edges)} edges>"
        )
