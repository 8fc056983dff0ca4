"""The menus for the method, for the statistics that it is given, and for the look of the nodes."""

import re
from collections.abc import Callable

import pandas as pd
import streamlit as st

from ggm_core.data.dataset import Dataset
from ggm_core.errors import GGMError
from ggm_core.estimation.settings import CHOICES, METHODS
from ggm_core.reading.pairs import read_edges
from ggm_core.statistics.rows import can_adjust_for
from ggm_core.study.picture import COLOURS, SIZES
from ggm_core.ui import controls
from ggm_core.ui.study.choices import FIXED
from ggm_core.ui.study.state import study
from ggm_core.ui.words import say, t


def _named(prefix: str) -> Callable[[str], str]:
    return lambda value: t(f"{prefix}.{value}")


def method_menu(table: Dataset) -> None:
    work = study()
    common, own = work.choices.common, work.choices.own

    def chosen() -> None:
        if common["method"] != "given":
            work.changed()
        elif work.fit and not own["given"]["graph"]:
            _start_from(work.fit.graph.edges, seen=True)

    with st.popover(t("method.menu", method=t(f"method.name.{common['method']}")), key="method"):
        left, right = st.container(width=680).columns([1.5, 1])
        with left:
            captions = [t(f"method.when.{method}") for method in METHODS]
            controls.bound(
                st.radio,
                t("method.label"),
                common,
                "method",
                METHODS,
                format_func=_named("method.name"),
                captions=captions,
                then=chosen,
                label_visibility="collapsed",
            )
        with right:
            _own_options(common["method"], table)


def _own_options(method: str, table: Dataset) -> None:
    work = study()
    store = work.choices.own[method]

    def number(option: str, low: float, high: float, step: float) -> None:
        low, high = min(low, store[option]), max(high, store[option])
        controls.bound(
            st.number_input,
            t(f"method.{option}"),
            store,
            option,
            low,
            high,
            step=step,
            format="%g",
            key=f"{method}-{option}",
            then=work.changed,
        )

    def one_of(option: str, choices: tuple[str, ...]) -> None:
        controls.bound(
            st.radio,
            t(f"method.{option}"),
            store,
            option,
            choices,
            format_func=_named("method.choice"),
            then=work.changed,
        )

    if "gamma" in store:
        number("gamma", 0.0, 10.0, 0.25)
    if "selection" in store:
        one_of("selection", (*CHOICES["selection"], FIXED))
        if store["selection"] == FIXED:
            number("penalty", 0.0, 1.0, 0.01)
    if "correction" in store:
        one_of("correction", CHOICES["correction"])
        number("alpha", 0.0001, 0.5, 0.01)
    if "graph" in store:
        _graph_options(table)
    if not store:
        say(t("method.no_options"), tone="quiet")


def _graph_options(table: Dataset) -> None:
    work = study()
    store = work.choices.own["given"]

    def uploaded(_name: str, content: bytes) -> None:
        try:
            _start_from(read_edges(content, work.fit.model.names if work.fit else table.names), seen=False)
        except GGMError as error:
            work.refusal = error.with_traceback(None)

    say(t("given.upload"), tone="quiet")
    controls.uploader(t("given.upload"), "edges", uploaded)
    st.button(t("given.clear"), on_click=_start_from, args=((), store["graph_from_data"]), width="stretch")
    controls.bound(st.checkbox, t("given.seen"), store, "graph_from_data")


def _start_from(edges: tuple[tuple[str, str], ...], seen: bool) -> None:
    work = study()
    work.choices.own["given"].update(graph=edges, graph_from_data=seen)
    work.refusal = None


def statistics_menu(table: Dataset) -> None:
    work = study()
    common = work.choices.common
    blanks = not table.is_matrix and any(column.blanks for column in table.columns if column.usable)
    parts = [
        t(f"statistics.name.{common['correlation']}"),
        *[t(f"statistics.name.{common['missing']}")] * blanks,
    ]
    parts = [t("statistics.matrix")] if table.is_matrix else parts
    label = " · ".join([*parts, *[t("statistics.adjusted")] * bool(common["covariates"])])
    with st.popover(label, key="statistics"), st.container(width=620):
        for option, column in zip(
            () if table.is_matrix else ("correlation", "missing"), st.columns(2), strict=False
        ):
            with column:
                controls.bound(
                    st.radio,
                    t(f"statistics.{option}"),
                    common,
                    option,
                    CHOICES[option],
                    format_func=_named("statistics.name"),
                    captions=[t(f"statistics.when.{choice}") for choice in CHOICES[option]],
                    then=work.changed,
                )
        offered = [column.name for column in table.columns if can_adjust_for(column)]
        common["covariates"] = [name for name in common["covariates"] if name in offered]
        controls.bound(
            st.multiselect,
            t("statistics.covariates"),
            common,
            "covariates",
            offered,
            placeholder=t("statistics.none"),
            then=work.changed,
            select_all=False,
        )


def nodes_menu() -> None:
    work = study()

    def coloured() -> None:
        if work.nodes["colour"] == "given" and work.fit and not work.groups:
            # Items of a questionnaire are usually its scales' names with a number after them.
            stems = {name: re.sub(r"[\W_]*\d.*", "", name) for name in work.fit.model.names}
            work.groups = stems if 1 < len(set(stems.values())) <= len(stems) / 2 else {}

    with st.popover(t("nodes.menu"), icon=":material/bubble_chart:", key="nodes"), st.container(width=340):
        controls.menu(t("nodes.size"), work.nodes, "size", SIZES, _named("measure"), key="node-size")
        controls.choice(
            t("nodes.colour"), work.nodes, "colour", COLOURS, _named("nodes.choice"), then=coloured
        )
        if work.nodes["colour"] == "given" and work.fit:
            names = work.fit.model.names
            frame = pd.DataFrame(
                {"variable": names, "community": [work.groups.get(name, "") for name in names]}
            )
            controls.editor(
                "groups",
                frame,
                lambda row, _, label: work.groups.update({names[row]: (label or "").strip()}),
                column_config={name: t(f"column.{name}") for name in frame.columns},
                disabled=["variable"],
                hide_index=True,
            )
