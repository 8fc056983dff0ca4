"""The buttons that export figures."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from ggm_core.errors import GGMError
from ggm_core.export.images import FIGURES, check_fonts, further_figures, rasterised
from ggm_core.export.svg import panel_svg
from ggm_core.figures.networks import title_of
from ggm_core.figures.panels import Panel
from ggm_core.study.picture import Picture
from ggm_core.ui import controls
from ggm_core.ui.study.buttons import download
from ggm_core.ui.study.state import Open
from ggm_core.ui.study.view import linked_panels
from ggm_core.ui.words import language, say, t


def figure_buttons(work: Open, drawn: Mapping[str, Panel], labels: Mapping[str, str]) -> None:
    """An SVG and a PNG of each network or heatmap, by file name."""
    pinned, refusal = dict(work.study.pinned), None
    with controls.row(gap="small"):
        for name, panel in drawn.items():
            vector = partial(panel_svg, panel, pinned)
            try:
                check_fonts(repr([panel["title"], panel.get("names"), panel.get("nodes"), panel.get("key")]))
            except GGMError as error:
                refusal = error
            with st.container(border=True, width="content", gap="xsmall"):
                say(labels[name])
                with controls.row(gap="xsmall", width="content"):
                    download("SVG", f"{name}.svg", vector)
                    download("PNG", f"{name}.png", partial(_raster, vector), disabled=bool(refusal))
    if refusal:
        say(refusal, tone="note")


def figure_section(work: Open, picture: Picture) -> None:
    drawn = linked_panels(picture)
    figures = {name: drawn[key] for name, key in FIGURES.items()}
    labels = {name: t(f"download.figure.{name}") for name in FIGURES}
    others = {name: picture.network_panels(name, language()) for name in picture.fit.other_networks}
    for figure, (name, panel) in further_figures(picture.fit).items():
        figures[figure] = others[name][panel]
        key = "download.network_of" if panel == "network" else "download.matrix_of"
        labels[figure] = t(key, title=title_of(picture.fit, name))
    figure_buttons(work, figures, labels)


def _raster(vector: Callable[[], str]) -> bytes:
    return rasterised(vector())
