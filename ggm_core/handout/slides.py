"""A lecture's picture as an SVG for a slide."""

from collections.abc import Mapping

from ggm_core.export.charts import chart_svg
from ggm_core.export.svg import panel_drawing
from ggm_core.figures.panels import Panel
from ggm_core.figures.short_labels import short_labels
from ggm_core.figures.style import Style

# A plot's type has a fixed size in points, so a narrow sheet gives type that reads from the back of a room.
_PLOT_MM = 85


def is_picture(panel: Panel) -> bool:
    return panel["kind"] == "network" or bool(panel.get("figure"))


def slide_svg(panel: Panel, pinned: Mapping[str, tuple[float, float]], language: str) -> str:
    """
    >>> from ggm_core.lessons.gmrf import LESSON
    >>> "x5" in slide_svg(LESSON.opening().linked()["omega"], {}, "en")
    True
    """
    if panel["kind"] == "plot":
        return chart_svg(panel, _PLOT_MM)
    names = [node["id"] for node in panel["nodes"]] if panel["kind"] == "network" else panel["names"]
    style = Style()
    drawing = panel_drawing(panel, short_labels(sorted(names)), style, language, dict(pinned))
    return drawing.finished(panel["title"], style.width_mm)
