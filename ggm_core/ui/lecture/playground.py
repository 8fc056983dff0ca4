"""The playground's own tools: nodes, the matrix editor, undo, and sampling."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ggm_core.errors import GGMError
from ggm_core.export.csv_files import csv_bytes
from ggm_core.lessons.lesson import Lesson, Stage
from ggm_core.lessons.links import LONGEST_NAME, MOST_NODES
from ggm_core.lessons.recipe import Recipe
from ggm_core.model import editing
from ggm_core.ui import controls
from ggm_core.ui.board import places
from ggm_core.ui.lecture.state import classroom
from ggm_core.ui.session import session_value
from ggm_core.ui.words import say


def tools(lesson: Lesson, stage: Stage) -> None:
    room = classroom()
    if stage["scene"] == "build":
        st.button(stage.t("add"), icon=":material/add:", on_click=_edit, args=(lesson, _added))
        _node_menu(lesson, stage)
    else:
        _sample_menu(lesson, stage)
    st.button(stage.t("undo"), icon=":material/undo:", on_click=room.undo, disabled=not room.history)


def matrix_editor(lesson: Lesson, stage: Stage) -> None:
    if stage["scene"] != "build":
        return
    model, matrix = stage.model, stage["matrix"]
    if len(model.names) > MOST_NODES:
        say(stage.t("too_large", most=MOST_NODES), tone="quiet")
        return
    import pandas as pd  # Only this scene needs it.

    with controls.row(vertical_alignment="center", gap="xsmall"):
        options = list(editing.SYMBOLS)
        controls.choice(
            stage.t("field.matrix"),
            classroom().settings_of(lesson),
            "matrix",
            options,
            editing.SYMBOLS.__getitem__,
            label_visibility="collapsed",
        )
        controls.label(stage.t("edit"))

    def typed(row: int, column: str, value: float | None) -> None:
        a, b = model.names[row], model.names[int(column[1:])]
        _edit(lesson, lambda now: now.holding(editing.with_entry(now.model, matrix, a, b, value or 0.0)))

    columns = {
        f"c{j}": st.column_config.NumberColumn(name, format="%.4g") for j, name in enumerate(model.names)
    }
    frame = pd.DataFrame(getattr(model, matrix), index=model.names, columns=list(columns))
    controls.editor("matrix", frame, typed, column_config=columns, disabled=["_index"], row_height=29)


def _edit(lesson: Lesson, edit: Callable[[Recipe], Recipe]) -> None:
    classroom().change(lesson, lambda stage: stage.but(edit(stage.recipe)))


def _added(recipe: Recipe) -> Recipe:
    names = recipe.model.names
    if len(names) >= MOST_NODES:
        raise GGMError("too_many_nodes", most=MOST_NODES)
    name = next(f"x{k}" for k in range(len(names) + 1, 2 * len(names) + 2) if f"x{k}" not in names)
    return recipe.holding(editing.with_node(recipe.model, name))


def _removed(node: str, recipe: Recipe) -> Recipe:
    if len(recipe.model.names) <= 2:
        raise GGMError("too_few_nodes")
    return recipe.holding(editing.without_node(recipe.model, node))


def _renamed(node: str, name: str, recipe: Recipe) -> Recipe:
    if not 0 < len(name) <= LONGEST_NAME:
        raise GGMError("bad_node_name", most=LONGEST_NAME)
    renamed, pinned = recipe.renamed(node, name), places().pinned.get(recipe.scope, {})
    if node in pinned:
        places().replace(recipe.scope, pinned | {name: pinned[node]})
    return renamed


def _node_menu(lesson: Lesson, stage: Stage) -> None:
    names = stage.model.names
    store = session_value("node", lambda: {"node": "", "name": ""})
    if store["node"] not in names:
        store["node"] = store["name"] if store["name"] in names else names[-1]
    with st.popover(stage.t("nodes"), key="nodes"):
        controls.menu(stage.t("node"), store, "node", names)
        controls.bound(st.text_input, stage.t("new_name"), store, "name")
        with controls.row():
            st.button(
                stage.t("rename"),
                on_click=lambda: _edit(lesson, partial(_renamed, store["node"], store["name"].strip())),
            )
            st.button(stage.t("remove"), on_click=lambda: _edit(lesson, partial(_removed, store["node"])))


def _sample_menu(lesson: Lesson, stage: Stage) -> None:
    store = classroom().settings_of(lesson)

    def sample() -> bytes:
        return csv_bytes([stage.model.names, *stage.model.sample(store["rows"], store["seed"]).tolist()])

    with st.popover(stage.t("sample"), key="sample"):
        controls.bound(st.number_input, stage.t("field.rows"), store, "rows", 3, 10_000, step=1)
        controls.bound(st.number_input, stage.t("field.seed"), store, "seed", 0, 9999, step=1)
        st.download_button(
            stage.t("download"), sample, "sample.csv", "text/csv", on_click="ignore", width="stretch"
        )
        if st.button(stage.t("send"), type="primary", width="stretch"):
            from ggm_core.ui.study.state import (
                open_sample,  # Loads the estimators, which no lesson waits for.
            )

            open_sample(stage.model.sample(store["rows"], store["seed"]), stage.model.names)
