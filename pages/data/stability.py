"""How sure the edges and the centralities are."""

from functools import partial

from ggm_core.analysis.bootstrap import Bootstrap, bootstrap
from ggm_core.analysis.case_dropping import CaseDropping, case_dropping
from ggm_core.analysis.resampling import resampled_rows
from ggm_core.export import record, results
from ggm_core.figures import stability
from ggm_core.study.picture import Picture
from ggm_core.ui import controls, routes, shell
from ggm_core.ui.board import show_board
from ggm_core.ui.session import remembered, session_value
from ggm_core.ui.study import downloads, resampling
from ggm_core.ui.study.tables import show_table
from ggm_core.ui.words import language, say, t

PARTS = {"edges": bootstrap, "centrality": case_dropping}


def show_edges(result: Bootstrap, picture: Picture) -> None:
    lang, table = language(), results.bootstrap_table(result)
    say(*result.notices, tone="note")
    drawn = remembered(
        "frequency", (result, picture, lang), lambda: stability.frequency_panels(result, picture, lang)
    )
    show_board("frequency", drawn, stability.FREQUENCY)
    say(*record.bootstrap_account(result)[:2])
    show_board(
        "intervals", *remembered("intervals", (result, lang), lambda: stability.interval_board(result, lang))
    )
    show_table(table)
    files = {f"bootstrap-{name}": panel for name, panel in drawn.items()}
    downloads.figure_buttons(files, {name: panel["title"] for name, panel in files.items()})
    with controls.row():
        downloads.report_button(picture)
        downloads.download(t("download.table"), "bootstrap.csv", table.csv)


def show_centrality(result: CaseDropping, picture: Picture) -> None:
    say(*result.notices, tone="note")
    show_board("dropping", stability.dropping_panels(result, language()), stability.DROPPING)
    say(record.dropping_account(result)[0])
    downloads.report_button(picture)


def show_page(picture: Picture) -> None:
    fit, store = picture.fit, session_value("stability", lambda: {"part": "edges"})
    resampled_rows(fit)
    with controls.row(vertical_alignment="center", gap="xsmall"):
        part = controls.choice(
            t("estimate.section"),
            store,
            "part",
            list(PARTS),
            lambda name: t(f"stability.part.{name}"),
            label_visibility="collapsed",
        )
        work = partial(PARTS[part], fit, fit.settings.method)
        job = resampling.run_controls(part, fit, t("stability.resamples"), work)
    with resampling.following(job) as result:
        if result:
            (show_edges if part == "edges" else show_centrality)(result, picture)
        elif not (job and job.running):
            say(t(f"stability.about.{part}"), t("stability.uses_settings"), tone="lead")


heading = shell.heading(routes.title("stability"))
if picture := resampling.picture_or_examples("stability", ("marks", "wine", "bfi")):
    with heading:
        controls.label(resampling.describe(picture.fit))
    show_page(picture)
