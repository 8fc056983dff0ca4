"""The centralities side by side, one row for each variable."""

import numpy as np

from ggm_core.figures import panels, plots, theme
from ggm_core.tables import Table
from ggm_core.text import Message, translate

# As many lines of text as fit in a laptop's window.
MOST_ROWS = 40


def centrality_board(table: Table, language: str, title: Message | None = None) -> panels.Board:
    """From the table of node statistics, strongest first. Every axis includes zero, so that small
    differences look small."""
    columns = dict(zip(table.columns, zip(*table.rows, strict=True), strict=True))
    names, measures = columns["variable"], {name: np.array(columns[name]) for name in table.titles}
    order = np.argsort(-measures[table.columns[1]], kind="stable")[:MOST_ROWS]
    listed, traces, axes = [names[i] for i in order], [], {}
    for k, (measure, values) in enumerate(measures.items()):
        number, colour = str(k + 1) if k else "", theme.SERIES[k % len(theme.SERIES)]
        texts = [f"{name}: {theme.brief(value)}" for name, value in zip(listed, values[order], strict=True)]
        stems = plots.spans(0 * order, values[order], theme.tint(colour, 0.45), width=2)
        heads = plots.with_hover(plots.dots(values[order], range(len(order)), colour, size=8), texts)
        traces += [trace | {"xaxis": f"x{number}"} for trace in (stems, heads)]
        axes[f"xaxis{number}"] = plots.axis(
            table.titles[measure].text(language),
            domain=[(k + 0.06) / len(measures), (k + 0.94) / len(measures)],
            rangemode="tozero",
            nticks=4,
        )
    figure = plots.figure(traces, {}, plots.listed_axis(listed, type_size=11))
    figure["layout"] |= axes
    caption = translate("nodes.strongest", language, count=MOST_ROWS) if len(names) > MOST_ROWS else ""
    chart = panels.chart((title or Message("nodes.title")).text(language), figure, caption)
    return panels.Board({"centrality": chart}, panels.Grid(("centrality",), (1,), (list_height(len(names)),)))


def list_height(rows: int) -> int:
    """Pixels for a plot with one line of text in each row."""
    return 130 + 14 * max(min(rows, MOST_ROWS), 9)
