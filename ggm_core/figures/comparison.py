"""Two groups' networks on one layout and one edge scale, and their difference."""

from dataclasses import dataclass, replace

import numpy as np

from ggm_core.estimation.fit import Fit
from ggm_core.figures import panels, theme
from ggm_core.figures.heatmap import matrix_panel
from ggm_core.figures.linked import Look
from ggm_core.figures.naming import labels_for
from ggm_core.figures.network import Marks, network_panel, strongest
from ggm_core.model.arrays import Array
from ggm_core.text import translate

GRID = panels.Grid(("first second difference", "tests tests heatmap"), (1, 1, 1), (330, 260))
LEVEL = 0.05
"""The conventional level, which is applied to the adjusted p-values."""
# The rows that fit in the panel of tests, under the row for global strength.
_MOST_LISTED = 4


@dataclass(frozen=True, eq=False)
class Contrast:
    labels: tuple[str, str]
    fits: tuple[Fit, Fit]
    strengths: tuple[float, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return self.fits[0].model.names

    @property
    def difference(self) -> Array:
        return self.fits[0].model.partial_correlation - self.fits[1].model.partial_correlation


@dataclass(frozen=True, eq=False)
class Tested:
    permutations: int
    strength_p: float
    edge_adjusted: Array


def comparison_board(groups: Contrast, tested: Tested | None, look: Look) -> panels.Board:
    """``look`` may arrange more variables than the groups have."""
    names, places, gap, language = groups.names, look.arrangement.positions, groups.difference, look.language
    top = max(strongest(matrix) for matrix in (*(fit.model.partial_correlation for fit in groups.fits), gap))
    marks, drawn = Marks(fills=look.fills), {}
    for key, label, fit in zip(("first", "second"), groups.labels, groups.fits, strict=True):
        title = translate("compare.group", language, group=label, n=round(fit.n), count=len(fit.graph.edges))
        drawn[key] = network_panel(
            title, fit.model.partial_correlation, names, places, language, marks=marks, top=top
        )
    if tested and (found := np.argwhere(np.triu(tested.edge_adjusted <= LEVEL, 1))).size:
        glows = {(names[i], names[j]): theme.GOLD for i, j in found.tolist()}
        marks = replace(marks, glows=glows, key=[("glow", theme.GOLD, f"p ≤ {LEVEL}")])
    title = translate("compare.difference", language, a=groups.labels[0], b=groups.labels[1])
    order = [name for name in look.arrangement.order if name in names]
    cells = np.ix_(*[[names.index(name) for name in order]] * 2)
    drawn |= {
        "difference": network_panel(title, gap, names, places, language, marks=marks, top=top),
        "heatmap": matrix_panel(title, "Δr", gap[cells], order),
        "tests": tests_panel(groups, tested, language),
    }
    return panels.Board(drawn, GRID)


def tests_panel(groups: Contrast, tested: Tested | None, language: str) -> panels.Panel:
    names, gap = labels_for(groups.names, 20), np.abs(np.triu(groups.difference, 1))

    def row(label: str, a: float, b: float, p: float | None) -> list[str]:
        return [label, *(theme.fixed(value, 3) for value in (a, b, a - b)), "…" if p is None else f"{p:.3f}"]

    first, second = groups.strengths
    rows = [
        [
            "",
            *labels_for(groups.labels, 16),
            translate("compare.gap", language),
            "p",
        ],
        row(translate("compare.strength", language), first, second, tested.strength_p if tested else None),
    ]
    for rank, place in enumerate(
        np.argsort(-gap, axis=None, kind="stable")[: min(_MOST_LISTED, np.count_nonzero(gap))]
    ):
        i, j = divmod(place, len(names))
        edge = f"{names[i]} — {names[j]}"
        label = translate("compare.next" if rank else "compare.largest", language, edge=edge)
        first, second = (fit.model.partial_correlation[i, j] for fit in groups.fits)
        rows.append(row(label, first, second, tested.edge_adjusted[i, j] if tested else None))
    title = translate("compare.tests", language)
    if not tested:
        return panels.readout(title, rows, translate("compare.untested", language))
    found = [f"{names[a]} — {names[b]}" for a, b in np.argwhere(np.triu(tested.edge_adjusted <= LEVEL, 1))]
    details = {"edges": found, "count": len(found), "permutations": tested.permutations}
    verdict = translate("compare.found" if found else "compare.none_found", language, **details)
    return panels.readout(title, rows, verdict, "no" if found else "plain")
