"""Taking a result away: the report, the saved analysis, figures and tables."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

import streamlit as st

from ggm_core.estimation.fit import Fit
from ggm_core.export.csv_files import table_csv
from ggm_core.export.files import data_files
from ggm_core.export.record import scale, titled
from ggm_core.export.report import report
from ggm_core.export.script import script
from ggm_core.study import runs
from ggm_core.study.picture import Picture
from ggm_core.study.saved import SUFFIX, analysis_bytes
from ggm_core.text import catalogue
from ggm_core.ui import controls
from ggm_core.ui.study.buttons import download
from ggm_core.ui.study.figures import figure_section
from ggm_core.ui.study.state import Open
from ggm_core.ui.words import language, say, t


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


def section(work: Open, picture: Picture) -> None:
    arranged = reported(work, picture)
    with controls.row(vertical_alignment="center"):
        report_button(work, picture)
        say(t("download.report_about"), tone="quiet")
    with controls.row(vertical_alignment="center"):
        save_button(work, picture)
        say(t("download.save_about"), tone="quiet")
    figure_section(work, picture)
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


def _stem(picture: Picture) -> str:
    return "".join(c if c.isalnum() else "-" for c in PurePath(picture.fit.data.name).stem)[:60] or "analysis"
