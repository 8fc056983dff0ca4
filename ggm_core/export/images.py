"""A fit's figures as SVG and PNG."""

import re
from functools import lru_cache

from ggm_core.errors import GGMError
from ggm_core.estimation.fit import Fit
from ggm_core.export.drawing import Drawing
from ggm_core.export.svg import panel_svg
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


def figure_svg(subject: Fit | Picture, figure: str = "network", language: str = "en") -> str:
    """One of ``FIGURES`` as a vector drawing.

    >>> from ggm_core import estimate, load_example
    >>> "algebra" in figure_svg(estimate(load_example("marks")), "precision")
    True
    """
    if figure not in FIGURES:
        raise GGMError("unknown_choice", option="figure", value=figure, known=list(FIGURES))
    return panel_svg(as_picture(subject).panels(checked_language(language))[FIGURES[figure]])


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
