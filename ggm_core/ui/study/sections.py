"""What follows the linked view, one section at a time."""

from collections.abc import Callable

import streamlit as st

from ggm_core.export import record, results
from ggm_core.figures import checks
from ggm_core.figures.centrality import centrality_panel, list_height
from ggm_core.figures.panels import Grid
from ggm_core.figures.path import criterion_panel, weights_panel
from ggm_core.lessons.recipe import Recipe
from ggm_core.study.picture import Picture
from ggm_core.ui import controls, routes
from ggm_core.ui.board import show_board
from ggm_core.ui.lecture.state import classroom
from ggm_core.ui.session import remembered, session_value
from ggm_core.ui.study import downloads, notices, reading, view
from ggm_core.ui.study.state import study
from ggm_core.ui.study.tables import show_table
from ggm_core.ui.words import language, say, t


def edges(picture: Picture) -> None:
    fit = picture.fit
    if fit.tests:
        say(t("edges.tests", level=f"{1 - (fit.settings.alpha or 0):.1%}".replace(".0%", "%")), tone="quiet")
    show_table(remembered("edges", fit, lambda: results.tests_table(fit) or results.edge_table(fit)))
    if fit.settings.method == "given" and (worst := view.missed(fit)):
        say(t("given.missed"))
        show_table(results.missed_table(worst))


def centrality(picture: Picture) -> None:
    names = picture.fit.model.names
    say(t("nodes.about"), tone="quiet")
    panel = centrality_panel(names, picture.measures, language())
    show_board("centrality", {"centrality": panel}, Grid(("centrality",), (1,), (list_height(len(names)),)))
    show_table(results.centrality_table(picture))


def path(picture: Picture) -> None:
    fit, traced = picture.fit, view.path_of(picture.fit)
    say(t("path.about"), tone="quiet")
    drawn = {
        "weights": weights_panel(traced, fit.penalty, language()),
        "criterion": criterion_panel(traced, fit, language()),
    }
    show_board("path", drawn, Grid(("weights criterion",), (1.4, 1), (360,)))
    if fit.settings.method not in view.LASSOS:
        best = float(traced.penalties[traced.criterion.argmin()])
        st.button(t("path.explore"), on_click=study().choices.fix_penalty, args=(best,))


def check(picture: Picture) -> None:
    fit = picture.fit
    if not fit.check or not fit.sample.rows:
        say(t("check.matrix"))
        return
    for finding in fit.check.findings:
        applied = fit.settings.correlation != "pearson" and bool(finding.settings)
        with controls.row(vertical_alignment="center", gap="xsmall"):
            say(finding.message, tone="quiet" if applied else "note")
            notices.buttons({} if applied else notices.remedy_for(finding), finding.kind)
    if not fit.check.findings:
        say(t("check.fine"), tone="yes")
    order, values = checks.by_concern(fit.check), fit.sample.rows.values
    store = remembered("check-page", fit.sample, lambda: {"first": 0})
    if len(order) > checks.PAGE:
        starts = range(0, len(order), checks.PAGE)
        controls.menu(
            t("check.page"),
            store,
            "first",
            starts,
            lambda k: f"{k + 1}–{min(k + checks.PAGE, len(order))}",
            width=150,
        )
    shown = order[store["first"] :][: checks.PAGE]
    drawn = {
        "histograms": checks.histograms_panel(fit.check, values, shown, language()),
        "blanks": checks.blanks_panel(fit.check, values, language()),
    }
    heights = (60 + 95 * -(-len(shown) // checks.ACROSS), 280 if fit.check.blank.any() else 0)
    show_board("check", drawn, Grid(("histograms", "blanks"), (1,), heights))


def data(picture: Picture) -> None:
    if table := study().table:
        reading.data_section(table, picture.fit.data if study().up_to_date else table)


def summary(picture: Picture) -> None:
    say(*record.account(picture.fit), *record.caveats(picture.fit))


SECTIONS: dict[str, Callable[[Picture], None]] = {
    "edges": edges,
    "centrality": centrality,
    "path": path,
    "check": check,
    "data": data,
    "summary": summary,
    "export": downloads.section,
}


def show_sections(picture: Picture) -> None:
    store = session_value("section", lambda: {"section": "edges"})
    controls.choice(
        t("estimate.section"),
        store,
        "section",
        list(SECTIONS),
        lambda name: t(f"estimate.tab.{name}"),
        label_visibility="collapsed",
        width="stretch",
    )
    with st.container(key="numbers-section"):
        SECTIONS[store["section"]](picture)
    with controls.row(key="ways", vertical_alignment="center"):
        routes.link("stability", icon=":material/replay:")
        routes.link("compare", icon=":material/compare:")
        if st.button(t("estimate.to_lecture"), icon=":material/school:"):
            classroom().use(Recipe.from_data(picture.fit.model))
            st.switch_page(routes.script("gmrf"))
