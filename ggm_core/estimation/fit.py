"""An estimated model with the record of how it was reached."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

import ggm_core
from ggm_core.data.dataset import Dataset
from ggm_core.errors import GGMError
from ggm_core.estimation.method import Outcome
from ggm_core.estimation.network import Network
from ggm_core.estimation.settings import Settings
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Graph
from ggm_core.statistics.checks import DataCheck, check_rows
from ggm_core.statistics.sample import Sample
from ggm_core.text import Message

MAIN = "partial"
"""The name of the network of ``Fit.model``, whose weights are the partial correlations."""


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Outcome):
    """``model`` is in the data's units, and ``sample`` is what the method was given.

    >>> fit = ggm_core.estimate(ggm_core.load_example("marks"))
    >>> fit.edge_table().round(2).iloc[0].tolist()
    ['algebra', 'analysis', np.float64(0.45), np.float64(0.71)]
    >>> fit.node_table()["strength"].idxmax()
    'algebra'
    """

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

    @cached_property
    def networks(self) -> Mapping[str, Network]:
        """The model's own network, named "partial", and any others that the method estimated."""
        main = Network(
            self.model.names,
            self.model.partial_correlation,
            edge_columns={"sample_correlation": self.sample.correlation, **self.edge_columns},
            node_columns=self.node_columns,
            weight="partial_correlation",
        )
        return {MAIN: main, **self.other_networks}

    @property
    def edges(self) -> list[tuple[str, str, float]]:
        """Source, target and partial correlation, strongest first."""
        return self.networks[MAIN].edges

    def edge_table(self, network: str = MAIN) -> pd.DataFrame:
        """A row for each edge of one of the ``networks``, strongest first."""
        if network not in self.networks:
            raise GGMError("unknown_choice", option="network", value=network, known=list(self.networks))
        return self.networks[network].table().frame()

    def node_table(self, communities: Mapping[str, object] | None = None) -> pd.DataFrame:
        """A row for each variable, with every node statistic. Communities are found unless they are given."""
        return ggm_core.node_statistics(self, communities).table().frame().set_index("variable")

    def _repr_html_(self) -> str:
        return ggm_core.as_html(self)

    def __repr__(self) -> str:
        return (
            f"<Fit {self.settings.method}: {len(self.model.names)} variables, {len(self.graph.edges)} edges>"
        )
