"""The files that a fit can be taken away as. Each is made only when it is asked for."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

from ggm_core.analysis.nodes import Nodes, node_statistics
from ggm_core.estimation.fit import MAIN, Fit
from ggm_core.export.csv_files import MATRICES, matrix_csv, table_csv
from ggm_core.export.graphml import graphml
from ggm_core.export.images import FIGURES, figure_png, figure_svg
from ggm_core.study.picture import Picture

Files = dict[str, Callable[[], bytes]]

USUAL_NAMES = (
    *(f"{name}.csv" for name in ("edges", *MATRICES, "centrality", "tests")),
    *(f"{figure}.{kind}" for figure in FIGURES for kind in ("svg", "png")),
    "network.graphml",
)
"""The names that are known before there is a fit."""
_SIGNATURES = {
    ".csv": rb"\xef\xbb\xbf(source,target,|variable,strength,|,)",
    ".svg": rb"<\?xml[^>]*>\s*<svg",
    ".png": rb"\x89PNG",
    ".graphml": rb"<\?xml[^>]*>\s*<graphml",
}


def signature(name: str) -> bytes:
    """How an earlier export of this name begins."""
    return _SIGNATURES[PurePath(name).suffix]


def table_files(fit: Fit, nodes: Nodes | None = None) -> Files:
    files: Files = {
        "edges.csv" if name == MAIN else f"edges-{name}.csv": partial(
            lambda one: table_csv(one.table()), network
        )
        for name, network in fit.networks.items()
    }
    files |= {
        f"{name}.csv": partial(matrix_csv, getattr(fit.model, name), fit.model.names) for name in MATRICES
    }
    files["centrality.csv"] = lambda: table_csv((nodes or node_statistics(fit)).table())
    if tests := fit.tests:
        files["tests.csv"] = lambda: table_csv(tests.table())
    return files


def data_files(picture: Picture) -> Files:
    return table_files(picture.fit, picture.nodes) | {"network.graphml": partial(graphml, picture)}


def figure_files(picture: Picture, language: str) -> Files:
    def vector(figure: str) -> bytes:
        return figure_svg(picture, figure, language).encode()

    return {f"{figure}.svg": partial(vector, figure) for figure in FIGURES} | {
        f"{figure}.png": partial(figure_png, picture, figure, language) for figure in FIGURES
    }
