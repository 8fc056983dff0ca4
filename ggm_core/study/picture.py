"""A fit as the reader has arranged it. The screen, the exported figures and the report all draw this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ggm_core.analysis.centrality import MEASURES, centrality
from ggm_core.analysis.communities import Communities, communities
from ggm_core.errors import GGMError
from ggm_core.estimation.fit import Fit
from ggm_core.figures import linked, theme
from ggm_core.figures.linked import Arrangement, View
from ggm_core.figures.naming import shortened
from ggm_core.figures.network import Marks
from ggm_core.figures.panels import Panels
from ggm_core.figures.positions import Positions, spring
from ggm_core.model.arrays import Array
from ggm_core.text import translate

SIZES = ("none", *MEASURES, "bridge_strength")
COLOURS = ("none", "found", "given")


@dataclass(frozen=True, eq=False)
class Picture:
    """Node ``size`` follows one of ``SIZES``, and ``colour`` the communities found or given in ``groups``.

    ``positions`` stands in for the spring layout, and ``pinned`` holds the nodes that were dragged.
    """

    fit: Fit
    view: View = field(default_factory=View)
    size: str = "none"
    colour: str = "none"
    groups: Mapping[str, str] = field(default_factory=dict)
    positions: Positions | None = None
    pinned: Positions = field(default_factory=dict)

    def __post_init__(self) -> None:
        chosen = vars(self.view) | {"size": self.size, "colour": self.colour}
        for option, known in (linked.CHOICES | {"size": SIZES, "colour": COLOURS}).items():
            if chosen[option] not in known:
                raise GGMError("unknown_choice", option=option, value=chosen[option], known=known)

    @cached_property
    def arrangement(self) -> Arrangement:
        model, natural = self.fit.model, self.spring if self.view.layout == "spring" else None
        plain = linked.arrange(model, self.view, natural, self.fit.sample.correlation)
        return Arrangement(
            plain.order, {name: self.pinned.get(name, plain.positions[name]) for name in model.names}
        )

    @cached_property
    def communities(self) -> Communities:
        given = {name: self.groups.get(name) for name in self.fit.model.names}
        return communities(self.fit.model, given if self.colour == "given" else None)

    @cached_property
    def measures(self) -> dict[str, Array]:
        """Each of ``SIZES`` but "none", with a value for each variable."""
        return centrality(self.fit.model).table() | {"bridge_strength": self.communities.bridge_strength}

    @cached_property
    def spring(self) -> Positions:
        """The spring layout, before any dragging."""
        names = self.fit.model.names
        if self.positions and self.positions.keys() >= set(names):
            return {name: self.positions[name] for name in names}
        return spring(self.fit.model.partial_correlation, names)

    def marks(self, language: str) -> Marks:
        names, fills, sizes, key = self.fit.model.names, {}, {}, []
        if self.colour != "none":
            found = self.communities
            colours = {label: theme.group_colour(k) for k, label in enumerate(found.groups)}
            fills = {name: colours[label] for name, label in zip(names, found.labels, strict=True) if label}
            key = [
                ("dot", colours[label], shortened(label, 18)) for label in found.groups[: len(theme.GROUPS)]
            ]
        if self.size != "none":
            values = self.measures[self.size]
            values = values - min(values.min(), 0)
            # Area, not radius, follows the value.
            sizes = dict(
                zip(names, np.sqrt(0.25 + 1.2 * values / (values.max() or 1)).round(2).tolist(), strict=True)
            )
            measure = translate(f"measure.{self.size}", language)
            key.append(("dot", theme.NODE, translate("nodes.sized", language, measure=measure)))
        return Marks(fills=fills, sizes=sizes, key=key)

    def panels(self, language: str = "en") -> Panels:
        """The network and the three matrices."""
        return linked.linked_panels(
            self.fit.model, self.view, self.arrangement, language, marks=self.marks(language)
        )


def as_picture(subject: Fit | Picture) -> Picture:
    return subject if isinstance(subject, Picture) else Picture(subject)
