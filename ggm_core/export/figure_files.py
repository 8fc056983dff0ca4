"""Every figure of a picture, in every format."""

from functools import partial

from ggm_core.export.files import Files
from ggm_core.export.images import FIGURES, figure_png, figure_svg, further_figures
from ggm_core.study.picture import Picture


def figure_files(picture: Picture, language: str) -> Files:
    def vector(figure: str) -> bytes:
        return figure_svg(picture, figure, language).encode()

    figures = [*FIGURES, *further_figures(picture.fit)]
    return {f"{figure}.svg": partial(vector, figure) for figure in figures} | {
        f"{figure}.png": partial(figure_png, picture, figure, language) for figure in figures
    }
