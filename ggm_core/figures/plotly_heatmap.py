"""A matrix as a Plotly figure that stands alone, with the title, colour bar and hover that a board adds."""

from collections.abc import Sequence

import plotly.graph_objects as go

from ggm_core.figures import theme
from ggm_core.figures.heatmap import cell_shades, heatmap
from ggm_core.figures.naming import labels_for
from ggm_core.model.arrays import Array
from ggm_core.text import translate

# The most names that fit along an axis. With more, Plotly picks some, and shows others as the reader zooms.
_MOST_NAMED = 40
# In Latin letters. Longer names would take the room of the cells.
_LONGEST_NAME = 24


def plotly_heatmap(
    title: str, symbol: str, matrix: Array, names: Sequence[str], language: str, directed: bool = False
) -> go.Figure:
    """``z`` holds the shades, as on a board, and ``customdata`` the entries."""
    categories = [_literal(name) for name in names]
    labels = [_literal(label) for label in labels_for(names, _LONGEST_NAME)]
    link, scale = ("→", symbol) if directed else ("—", translate("notebook.scale", language))
    trace = heatmap(matrix, names, directed=directed)["data"][0] | {
        "x": categories,
        "y": categories,
        "z": cell_shades(matrix, directed).astype("f4"),
        "customdata": matrix,
        "hoverinfo": None,
        "hovertemplate": f"%{{y}} {link} %{{x}}<br>{_literal(symbol)} = %{{customdata:.5~g}}<extra></extra>",
        "textfont": {"color": theme.INK},
        "showscale": True,
        "colorbar": {
            "title": {"text": _literal(scale), "side": "right"},
            "thickness": 14,
        },
    }
    axis = {"type": "category", "showgrid": False, "automargin": True, "constrain": "domain"}
    axis |= {"showline": True, "mirror": True, "linecolor": theme.NEUTRAL}
    if len(names) <= _MOST_NAMED:
        # By name, since Plotly would take the place 2 for a variable named "2".
        axis |= {"tickvals": categories, "ticktext": labels}
    else:
        axis |= {"labelalias": dict(zip(categories, labels, strict=True))}
    return go.Figure(trace).update_layout(
        title=_literal(title),
        template="plotly_white",
        # More cells need more room for their numbers and names.
        height=520 if len(names) <= 12 else 760,
        xaxis=axis,
        yaxis=axis | {"autorange": "reversed", "scaleanchor": "x"},
        # A figure carries no config, so this is its only way to drop the button that uploads the data.
        modebar={"remove": ["sendChartToCloud"]},
    )


def _literal(text: str) -> str:
    """A notebook also has MathJax, to which Plotly hands any label with two dollar signs."""
    return theme.plain(text).replace("$", "&#36;")
