"""An estimated model with the record of how it was reached."""

from dataclasses import dataclass

import numpy as np

from ggm_core.data.dataset import Dataset
from ggm_core.data.sample import Sample
from ggm_core.estimation.settings import Settings
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Graph
from ggm_core.text import Message


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """``model`` is in the data's units. ``summary`` says in sentences what the method did."""

    model: Gaussian
    data: Dataset
    sample: Sample
    settings: Settings
    summary: tuple[Message, ...]
    penalty: float | None = None
    deviance: float | None = None
    df: int | None = None
    p_value: float | None = None
    """Only for a graph that was given: choosing a graph from the data invalidates the test."""

    @property
    def graph(self) -> Graph:
        return self.model.graph

    @property
    def n(self) -> float:
        return self.sample.n

    @property
    def notices(self) -> tuple[Message, ...]:
        """Everything that was assumed or changed on the way from the file."""
        return self.data.notices + self.sample.notices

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
