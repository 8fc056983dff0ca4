"""Pictures of how the edges vary from one resample to the next."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ggm_core.figures import panels, plots, theme
from ggm_core.figures.centrality import MOST_ROWS, list_height
from ggm_core.figures.heatmap import matrix_panel
from ggm_core.figures.linked import Look
from ggm_core.figures.naming import labels_for
from ggm_core.figures.network import Marks, edge_width, network_panel
from ggm_core.model.arrays import Array
from ggm_core.model.graph import Edge
from ggm_core.text import translate

RIVAL = 0.25
"""A pair that is not an edge of the estimate is drawn if at least this share of the resamples chose it.

Nearly every pair is chosen now and then, so with no such floor the drawing would be a complete graph.
"""
# Most edges are nearly always chosen, so 100% gets under half the full width, or the drawing would be a blot.
_WIDEST = 2.2
# The most edges whose labels fit: as percentages on the network, and along the axes of the differences.
_MOST_NUMBERED, _MOST_COMPARED = 25, 30


@dataclass(frozen=True, eq=False)
class EdgeDraws:
    """Matrices over the pairs. ``differences`` gives the intervals of the differences between some edges."""

    names: tuple[str, ...]
    estimate: Array
    frequency: Array
    mean: Array
    lower: Array
    upper: Array
    differences: Callable[[Sequence[Edge]], tuple[Array, Array]]
    directed: bool = False


def frequency_board(result: EdgeDraws, look: Look) -> panels.Board:
    """Width is how often an edge was chosen. One that the estimate itself lacks is dashed."""
    names, share, own = result.names, result.frequency, result.estimate
    weights = np.sign(np.where(own != 0, own, result.mean)) * share * ((own != 0) | (share >= RIVAL))
    pairs = [(i, j) for i, j in np.argwhere(np.triu(weights, 1)).tolist()]
    language = look.language
    dashed = [(names[i], names[j]) for i, j in pairs if not own[i, j]]
    rival = translate("stability.rival", language, share=f"{RIVAL:.0%}")
    marks = Marks(
        fills=look.fills,
        dashed=dashed,
        labels={(names[i], names[j]): f"{share[i, j]:.0%}" for i, j in pairs}
        if len(pairs) <= _MOST_NUMBERED
        else {},
        key=[("dash", theme.NEUTRAL, rival)] if dashed else [],
    )
    title = translate("stability.network", language)
    network = network_panel(
        title, weights**3, names, look.arrangement.positions, language, marks=marks, top=_WIDEST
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
    order = [names.index(name) for name in look.arrangement.order]
    heatmap = matrix_panel(
        translate("stability.heatmap", language), "f", share[np.ix_(order, order)], look.arrangement.order
    )
    heatmap["figure"]["data"][0] |= {"zmin": 0, "colorscale": theme.SHARES}
    drawn = {
        "network": network,
        "frequency": heatmap | {"caption": translate("stability.heatmap_about", language)},
    }
    return panels.Board(drawn, panels.Grid(("network frequency",), (1.25, 1), (500,)))


def interval_board(result: EdgeDraws, language: str) -> panels.Board:
    drawn = {
        "intervals": intervals_panel(result, language),
        "differences": differences_panel(result, language),
    }
    height = max(480, list_height(len(shown_edges(result))))
    return panels.Board(drawn, panels.Grid(("intervals differences",), (1, 1), (height,)))


def design_board(results: Mapping[str, EdgeDraws], language: str) -> panels.Board:
    """The intervals of the temporal network and of the one between people, side by side."""
    drawn = {
        name: intervals_panel(result, language, f"stability.intervals_{name}")
        for name, result in results.items()
    }
    height = max(480, *(list_height(len(shown_edges(result))) for result in results.values()))
    return panels.Board(drawn, panels.Grid((" ".join(drawn),), (1,) * len(drawn), (height,)))


def shown_edges(result: EdgeDraws) -> list[tuple[int, int]]:
    """The estimate's edges and their rivals, from the largest weight to the smallest."""
    own = result.estimate
    shown = (own != 0) | (result.frequency >= RIVAL)
    pairs = np.argwhere(shown if result.directed else np.triu(shown, 1)).tolist()
    return sorted(((i, j) for i, j in pairs), key=lambda pair: (-own[pair], -result.mean[pair]))


def intervals_panel(result: EdgeDraws, language: str, heading: str = "stability.intervals") -> panels.Panel:
    pairs, title = shown_edges(result), translate(heading, language)
    if not pairs:
        return panels.plot(title, None, translate("stability.no_edges", language))
    cells, labels = tuple(np.array(pairs).T), _labels(result, pairs)
    own, mean, low, high = (
        matrix[cells] for matrix in (result.estimate, result.mean, result.lower, result.upper)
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
        plots.axis(translate("stability.lagged" if result.directed else "edges.partial", language)),
        plots.listed_axis(labels, 31, 11) if few else unnamed,
    )
    return panels.chart(title, figure)


def differences_panel(result: EdgeDraws, language: str) -> panels.Panel:
    """A cell is filled where the 95% interval of the difference between two edges leaves out zero."""
    own, pairs = result.estimate, shown_edges(result)
    strongest = set(sorted(pairs, key=lambda pair: -abs(own[pair]))[:_MOST_COMPARED])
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


def _labels(result: EdgeDraws, pairs: list[tuple[int, int]]) -> list[str]:
    labels = labels_for(result.names, 14)
    link = "→" if result.directed else "—"
    return [f"{labels[i]} {link} {labels[j]}" for i, j in pairs]
