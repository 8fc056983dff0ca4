"""Two groups' networks side by side, and tests of their difference."""

from functools import partial

import streamlit as st

from ggm_core.analysis.comparison import Comparison, Groups, group_sizes, permute, split
from ggm_core.errors import GGMError
from ggm_core.export import record, results
from ggm_core.figures import comparison
from ggm_core.study.picture import Picture
from ggm_core.ui import controls, routes, shell
from ggm_core.ui.board import show_board
from ggm_core.ui.session import remembered, session_value
from ggm_core.ui.study import downloads, resampling, source
from ggm_core.ui.study.tables import show_table
from ggm_core.ui.words import language, say, t

EXAMPLES = ("bfi", "wine")


def choose_groups(picture: Picture, columns: list[str]) -> tuple[str, tuple[str, str]]:
    store: controls.Store = session_value("compare", lambda: dict.fromkeys(("by", "first", "second")))
    if store["by"] not in columns:
        store["by"] = columns[0]
    controls.label(t("compare.by"))
    by = controls.menu(t("compare.by"), store, "by", columns, width=150, **controls.BARE)
    labels = list(
        remembered("group-sizes", (picture.fit.data, by), lambda: group_sizes(picture.fit.data, by))
    )
    for side, others in (("first", ()), ("second", ("first",))):
        offered = [label for label in labels if label not in (store[other] for other in others)]
        if store[side] not in offered:
            store[side] = offered[0]
        if len(labels) > 2:
            controls.menu(t(f"compare.{side}"), store, side, offered, width=125, **controls.BARE)
    return by, (store["first"], store["second"])


def show_result(groups: Groups, tested: Comparison | None, picture: Picture) -> None:
    lang, table = language(), results.comparison_table(groups, tested)
    say(*(tested or groups).notices, tone="note")
    drawn = remembered(
        "comparison",
        (groups, tested, picture, lang),
        lambda: comparison.comparison_panels(groups, tested, picture, lang),
    )
    show_board("compare", drawn, comparison.GRID)
    if tested:
        say(record.comparison_account(tested)[0])
    show_table(table, first=groups.labels[0], second=groups.labels[1])
    files = {f"compare-{name}": panel for name, panel in drawn.items() if name != "tests"}
    downloads.figure_buttons(
        files, {name: t(f"compare.file.{name.removeprefix('compare-')}") for name in files}
    )
    with controls.row():
        downloads.report_button(picture)
        downloads.download(t("download.table"), "comparison.csv", table.csv)


def show_page(picture: Picture) -> None:
    fit = picture.fit
    if fit.data.is_matrix:
        raise GGMError("resampling_needs_rows", file=fit.data.name)
    # A column that was set aside is likelier to name groups than a variable is.
    columns = [
        column.name for column in sorted(fit.data.columns, key=lambda one: one.used) if len(column.levels) > 1
    ]
    if not columns:
        say(t("compare.no_column", file=fit.data.name), tone="lead")
        source.example_cards(EXAMPLES)
        return
    with (line := controls.row(vertical_alignment="center", gap="xsmall")):
        by, labels = choose_groups(picture, columns)
    with st.container(), shell.progress_bar(t("estimate.working")) as progress:
        groups = remembered(
            "groups", (fit, by, labels), lambda: split(fit.data, by, labels, fit.settings, progress)
        )
    with line:
        job = resampling.run_controls("compare", groups, t("compare.permutations"), partial(permute, groups))
    with resampling.following(job) as tested:
        show_result(groups, tested, picture)


heading = shell.heading(routes.title("compare"))
if picture := resampling.picture_or_examples("compare", EXAMPLES):
    with heading:
        controls.label(resampling.describe(picture.fit))
    show_page(picture)
