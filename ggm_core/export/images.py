"""A fit's figures as SVG and PNG."""

import re
from functools import lru_cache

from ggm_core.errors import GGMError
from ggm_core.estimation.fit import Fit
from ggm_core.export.drawing import Drawing
from ggm_core.export.svg import panel_svg
from ggm_core.figures.panels import Panel
from ggm_core.options import checked_language
from ggm_core.study.picture import Picture, as_picture

FIGURES = {
    "network": "network",
    "covariance": "sigma",
    "precision": "omega",
    "partial_correlation": "partial",
}
"""Each figure's public name, and its panel."""
PNG_WIDTH = 3000


def further_figures(fit: Fit) -> dict[str, tuple[str, str]]:
    """The public names of the other networks' figures, each with its network and its panel."""
    return {
        name + suffix: (name, panel)
        for name in fit.other_networks
        for suffix, panel in (("", "network"), ("_heatmap", "weights"))
        if name + suffix not in FIGURES
    }


def figure_panel(picture: Picture, figure: str, language: str) -> Panel:
    further = further_figures(picture.fit)
    if figure in FIGURES:
        return picture.panels(language)[FIGURES[figure]]
    if figure not in further:
        raise GGMError("unknown_choice", option="figure", value=figure, known=[*FIGURES, *further])
    name, panel = further[figure]
    return picture.network_panels(name, language)[panel]


def figure_svg(subject: Fit | Picture, figure: str = "network", language: str = "en") -> str:
    """One of ``FIGURES`` as a vector drawing, or a further network: "temporal", "temporal_heatmap".

    >>> from ggm_core import estimate, load_example
    >>> "algebra" in figure_svg(estimate(load_example("marks")), "precision")
    True
    """
    return panel_svg(figure_panel(as_picture(subject), figure, checked_language(language)))


def figure_png(subject: Fit | Picture, figure: str = "network", language: str = "en") -> bytes:
    """The same drawing, 3,000 pixels wide: 300 dots an inch across a page.

    >>> from ggm_core import estimate, load_example
    >>> figure_png(estimate(load_example("marks")))[1:4]
    b'PNG'
    """
    return rasterised(figure_svg(subject, figure, language))


def rasterised(svg: str) -> bytes:
    check_fonts(svg)
    return _png(svg, PNG_WIDTH)


def check_fonts(text: str) -> None:
    """Refuses Chinese text that this machine's fonts would turn into empty boxes."""
    if re.search("[\u4e00-\u9fff]", text) and _glyph("图") == _glyph("边"):
        raise GGMError("no_chinese_font")


@lru_cache(maxsize=2)
def _glyph(letter: str) -> bytes:
    drawing = Drawing()
    drawing.text(letter, 0, 0, 16)
    return _png(drawing.finished(""), 40)


def _png(svg: str, width: int) -> bytes:
    from resvg_py import svg_to_bytes

    return bytes(svg_to_bytes(svg_string=svg, width=width))
