"""The picture of case dropping, with its CS coefficients."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from ggm_core.figures import panels, plots, theme
from ggm_core.model.arrays import Array
from ggm_core.text import translate

Curve = tuple[str, float, list[tuple[float, Array]]]
"""A statistic's title, its CS coefficient, and its subsamples' correlations at each drop."""


def dropping_board(curves: Sequence[Curve], enough: float, language: str) -> panels.Board:
    traces, rows = [], []
    for (name, cs, levels), colour in zip(curves, cycle(theme.SERIES)):
        drops, means = [100 * drop for drop, _ in levels], [found.mean() for _, found in levels]
        low, high = np.transpose([np.quantile(found, [0.025, 0.975]) for _, found in levels])
        texts = [f"{name}, {drop:.0f}%: {theme.fixed(mean)}" for drop, mean in zip(drops, means, strict=True)]
        traces += [
            plots.band(drops, low, high, colour),
            plots.with_hover(plots.line(drops, means, colour, name), texts),
        ]
        # The bounds that Epskamp, Borsboom and Fried (2018) advise.
        verdict = "good" if cs >= 0.5 else "fair" if cs >= 0.25 else "poor"
        rows.append([name, theme.fixed(cs), translate(f"stability.{verdict}", language)])
    figure = plots.figure(
        traces,
        plots.axis(translate("stability.dropped", language), (3, 77), ticksuffix="%"),
        plots.axis(translate("stability.agreement", language), rangemode="tozero"),
        shapes=[plots.rule(y=enough)],
    )
    drawn = {
        "dropping": panels.chart(
            translate("stability.dropping", language), figure, translate("stability.dropping_about", language)
        ),
        "cs": panels.readout(
            translate("stability.cs", language), rows, translate("stability.cs_about", language)
        ),
    }
    return panels.Board(drawn, panels.Grid(("dropping cs",), (1.9, 1), (470,)))
