"""Taking a result away: the report, the saved analysis, figures and tables."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from ggm_core.errors import GGMError
from ggm_core.estimation.fit import Fit
from ggm_core.export.csv_files import table_csv
from ggm_core.export.files import data_files
from ggm_core.export.images import FIGURES, check_fonts, further_figures, rasterised
from ggm_core.export.record import scale, titled
from ggm_core.export.report import report
from ggm_core.export.script import script
from ggm_core.export.svg import panel_svg
from ggm_core.figures.networks import title_of
from ggm_core.figures.panels import Panel
from ggm_core.study import runs
from ggm_core.study.picture import Picture
from ggm_core.study.saved import SUFFIX, analysis_bytes
from ggm_core.text import catalogue
from ggm_core.ui import controls
from ggm_core.ui.study.state import Open
from ggm_core.ui.study.view import linked_panels
from ggm_core.ui.words import language, say, t


def download(label: str, name: str, make: Callable[[], bytes | str], **options: Any) -> None:
    """The file is made on the click, outside the page's run, so ``make`` may not use the session."""
    options = {"on_click": "ignore", **options}
    st.download_button(label, make, name, icon=":material/download:", key=f"download-{name}", **options)


def reported(work: Open, picture: Picture) -> Picture:
    """With one run of each analysis that has been finished on this fit."""
    whole = work.desk.whole(work.study, picture)
    return replace(whole, results=tuple(runs.for_report(work.study, whole.current_results)))


def report_button(work: Open, picture: Picture) -> None:
    make = partial(report, reported(work, picture), language=language())
    download(t("download.report"), f"{_stem(picture)}-report.html", make, type="primary")


def save_button(work: Open, picture: Picture) -> None:
    make = partial(analysis_bytes, work.desk.whole(work.study, picture))
    download(
        t("download.save"), _stem(picture) + SUFFIX, make, on_click=partial(work.desk.mark_saved, work.key)
    )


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


def section(work: Open, picture: Picture) -> None:
    arranged, drawn = reported(work, picture), linked_panels(picture)
    with controls.row(vertical_alignment="center"):
        report_button(work, picture)
        say(t("download.report_about"), tone="quiet")
    with controls.row(vertical_alignment="center"):
        save_button(work, picture)
        say(t("download.save_about"), tone="quiet")
    figures = {name: drawn[key] for name, key in FIGURES.items()}
    labels = {name: t(f"download.figure.{name}") for name in FIGURES}
    others = {name: picture.network_panels(name, language()) for name in picture.fit.other_networks}
    for figure, (name, panel) in further_figures(picture.fit).items():
        figures[figure] = others[name][panel]
        key = "download.network_of" if panel == "network" else "download.matrix_of"
        labels[figure] = t(key, title=title_of(picture.fit, name))
    figure_buttons(work, figures, labels)
    with controls.row(gap="xsmall"):
        for name, make in data_files(arranged).items():
            download(_label(picture.fit, PurePath(name).stem), name, make)
        if found := picture.evidence:
            download(t("download.evidence"), "evidence.csv", lambda: table_csv(found.table()))
    say(scale(picture.fit), tone="quiet")
    with st.expander(t("report.code")):
        st.code(script(picture.fit, *arranged.results), language="python", wrap_lines=True)


def _label(fit: Fit, stem: str) -> str:
    """A further network's files are named "<part>-<network>"."""
    part, _, network = stem.partition("-")
    if network:
        return titled("graphml" if part == "network" else part, fit, network).text(language())
    return catalogue(language()).get(f"download.{stem}", stem)


def _raster(vector: Callable[[], str]) -> bytes:
    return rasterised(vector())


def _stem(picture: Picture) -> str:
    return "".join(c if c.isalnum() else "-" for c in PurePath(picture.fit.data.name).stem)[:60] or "analysis"
