"""Pictures of a bootstrap, and of case dropping."""

import numpy as np

from ggm_core.analysis.bootstrap import Bootstrap
from ggm_core.analysis.case_dropping import ENOUGH, CaseDropping
from ggm_core.figures import panels, plots, theme
from ggm_core.figures.centrality import MOST_ROWS, list_height
from ggm_core.figures.heatmap import matrix_panel
from ggm_core.figures.naming import labels_for
from ggm_core.figures.network import Marks, edge_width, network_panel
from ggm_core.study.picture import Picture
from ggm_core.text import translate

FREQUENCY = panels.Grid(("network frequency",), (1.25, 1), (500,))
DROPPING = panels.Grid(("dropping cs",), (1.9, 1), (470,))
_WIDEST = 2.2
RIVAL = 0.25
"""A pair that is not an edge of the estimate is drawn if at least this share of the resamples chose it."""


def frequency_panels(result: Bootstrap, picture: Picture, language: str) -> panels.Panels:
    """Width is how often an edge was chosen. One that the estimate itself lacks is dashed."""
    names, share, own = result.names, result.frequency, result.fit.model.partial_correlation
    weights = np.sign(np.where(own != 0, own, result.mean)) * share * ((own != 0) | (share >= RIVAL))
    pairs = [(i, j) for i, j in np.argwhere(np.triu(weights, 1)).tolist()]
    styled = picture.marks(language)
    dashed = [(names[i], names[j]) for i, j in pairs if not own[i, j]]
    marks = Marks(
        fills=styled.fills,
        dashed=dashed,
        labels={(names[i], names[j]): f"{share[i, j]:.0%}" for i, j in pairs} if len(pairs) <= 25 else {},
        key=[("dash", theme.NEUTRAL, translate("stability.rival", language, share=f"{RIVAL:.0%}"))]
        * bool(dashed),
    )
    title = translate("stability.network", language)
    network = network_panel(
        title, weights**3, names, picture.arrangement.positions, language, marks=marks, top=_WIDEST
    )
    # Cubing keeps the edges that are nearly always chosen apart from those chosen half the time.
    network["legend"] = [
        {
            "text": f"{part:.0%}",
            "colour": theme.tint(*theme.shade(part**3)),
            "width": edge_width(part**3, _WIDEST, len(names)),
        }
        for part in (0.5, 0.75, 1.0)
    ]
    order = [names.index(name) for name in picture.arrangement.order]
    heatmap = matrix_panel(
        translate("stability.heatmap", language), "f", share[np.ix_(order, order)], picture.arrangement.order
    )
    heatmap["figure"]["data"][0] |= {"zmin": 0, "colorscale": theme.SHARES}
    return {
        "network": network,
        "frequency": heatmap | {"caption": translate("stability.heatmap_about", language)},
    }


def interval_board(result: Bootstrap, language: str) -> tuple[panels.Panels, panels.Grid]:
    drawn = {
        "intervals": intervals_panel(result, language),
        "differences": differences_panel(result, language),
    }
    height = max(480, list_height(len(shown_edges(result))))
    return drawn, panels.Grid(("intervals differences",), (1, 1), (height,))


def shown_edges(result: Bootstrap) -> list[tuple[int, int]]:
    """The estimate's edges and their rivals, from the largest weight to the smallest."""
    own = result.fit.model.partial_correlation
    pairs = np.argwhere(np.triu((own != 0) | (result.frequency >= RIVAL), 1)).tolist()
    return sorted(((i, j) for i, j in pairs), key=lambda pair: (-own[pair], -result.mean[pair]))


def intervals_panel(result: Bootstrap, language: str) -> panels.Panel:
    pairs, title = shown_edges(result), translate("stability.intervals", language)
    if not pairs:
        return panels.plot(title, None, translate("stability.no_edges", language))
    cells, labels = tuple(np.array(pairs).T), _labels(result, pairs)
    own, mean, low, high = (
        matrix[cells]
        for matrix in (result.fit.model.partial_correlation, result.mean, result.lower, result.upper)
    )
    texts = [
        f"{label}: {theme.fixed(r)} [{theme.fixed(a)}, {theme.fixed(b)}], {share:.0%}"
        for label, r, a, b, share in zip(labels, own, low, high, result.frequency[cells], strict=True)
    ]
    few, heights = len(pairs) <= MOST_ROWS, range(len(pairs))
    traces = [
        plots.spans(
            low,
            high,
            theme.tint(theme.NEUTRAL, 0.6),
            translate("stability.interval", language),
            width=5 if few else 2,
        ),
        plots.dots(mean, heights, theme.GOLD, translate("stability.mean", language), size=7 if few else 3),
        plots.with_hover(
            plots.dots(
                own, heights, theme.POSITIVE, translate("stability.estimate", language), size=8 if few else 4
            ),
            texts,
        ),
    ]
    unnamed = plots.axis(
        translate("stability.sorted", language, count=len(pairs)),
        (len(pairs), -1),
        showticklabels=False,
        showgrid=False,
        zeroline=False,
    )
    figure = plots.figure(
        traces,
        plots.axis(translate("edges.partial", language)),
        plots.listed_axis(labels, 31, 11) if few else unnamed,
    )
    return panels.chart(title, figure)


def differences_panel(result: Bootstrap, language: str) -> panels.Panel:
    """A cell is filled where the 95% interval of the difference between two edges leaves out zero."""
    own, pairs = result.fit.model.partial_correlation, shown_edges(result)
    strongest = set(sorted(pairs, key=lambda pair: -abs(own[pair]))[:30])
    pairs, title = [pair for pair in pairs if pair in strongest], translate("stability.differences", language)
    if len(pairs) < 2:
        return panels.plot(title, None, translate("stability.no_edges", language))
    labels = _labels(result, pairs)
    low, high = result.differences([(result.names[i], result.names[j]) for i, j in pairs])
    texts = [
        [
            theme.plain(f"({a}) − ({b}): [{theme.fixed(low[i, j])}, {theme.fixed(high[i, j])}]")
            for j, b in enumerate(labels)
        ]
        for i, a in enumerate(labels)
    ]
    cells = plots.surface(range(len(pairs)), range(len(pairs)), (low > 0) | (high < 0), 1.0)
    cells = plots.with_hover(cells, "") | {
        "hovertext": texts,
        "zsmooth": False,
        "xgap": 1,
        "ygap": 1,
        "colorscale": [[0, theme.tint(theme.NEUTRAL, 0.14)], [1, theme.GREEN]],
    }
    down = plots.listed_axis(labels, 31, 10) | {"showgrid": False}
    across = down | {"range": [-0.6, len(pairs) - 0.4], "tickangle": -90}
    caption = translate("stability.differences_about", language, count=len(pairs))
    return panels.chart(title, plots.figure([cells], across, down, square=True), caption)


def dropping_panels(result: CaseDropping, language: str) -> panels.Panels:
    traces, rows = [], []
    for (measure, cs), colour in zip(result.cs.items(), theme.SERIES, strict=False):
        name, levels = translate(f"measure.{measure}", language), result.by_drop(measure)
        drops, means = [100 * drop for drop, _ in levels], [found.mean() for _, found in levels]
        low, high = np.transpose([np.quantile(found, [0.025, 0.975]) for _, found in levels])
        texts = [f"{name}, {drop:.0f}%: {theme.fixed(mean)}" for drop, mean in zip(drops, means, strict=True)]
        traces += [
            plots.band(drops, low, high, colour),
            plots.with_hover(plots.line(drops, means, colour, name), texts),
        ]
        verdict = "good" if cs >= 0.5 else "fair" if cs >= 0.25 else "poor"
        rows.append([name, theme.fixed(cs), translate(f"stability.{verdict}", language)])
    figure = plots.figure(
        traces,
        plots.axis(translate("stability.dropped", language), (3, 77), ticksuffix="%"),
        plots.axis(translate("stability.agreement", language), rangemode="tozero"),
        shapes=[plots.rule(y=ENOUGH)],
    )
    return {
        "dropping": panels.chart(
            translate("stability.dropping", language), figure, translate("stability.dropping_about", language)
        ),
        "cs": panels.readout(
            translate("stability.cs", language), rows, translate("stability.cs_about", language)
        ),
    }


def _labels(result: Bootstrap, pairs: list[tuple[int, int]]) -> list[str]:
    labels = labels_for(result.names, 14)
    return [f"{labels[i]} — {labels[j]}" for i, j in pairs]
