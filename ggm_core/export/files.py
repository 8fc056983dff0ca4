"""The files that a fit can be taken away as. Each is made only when it is asked for."""

from collections.abc import Callable
from functools import partial

from ggm_core.export import results
from ggm_core.export.graphml import graphml
from ggm_core.export.images import FIGURES, figure_png, figure_svg
from ggm_core.export.tables import MATRICES, matrix_csv
from ggm_core.study.picture import Picture

Files = dict[str, Callable[[], bytes]]


def data_files(picture: Picture) -> Files:
    fit = picture.fit
    files: Files = {"edges.csv": lambda: results.edge_table(fit).csv()}
    files |= {
        f"{name}.csv": partial(matrix_csv, getattr(fit.model, name), fit.model.names) for name in MATRICES
    }
    files["centrality.csv"] = lambda: results.centrality_table(picture).csv()
    if fit.tests:
        files["tests.csv"] = lambda: (results.tests_table(fit) or results.edge_table(fit)).csv()
    return files | {"network.graphml": partial(graphml, picture)}


def figure_files(picture: Picture, language: str) -> Files:
    def vector(figure: str) -> bytes:
        return figure_svg(picture, figure, language).encode()

    return {f"{figure}.svg": partial(vector, figure) for figure in FIGURES} | {
        f"{figure}.png": partial(figure_png, picture, figure, language) for figure in FIGURES
    }
