"""Getting data in: an upload or an example, and the choice of columns."""

import streamlit as st

from ggm_core.data.dataset import Dataset
from ggm_core.data.examples import EXAMPLES
from ggm_core.ui import controls
from ggm_core.ui.study.state import study
from ggm_core.ui.words import say, t


def uploader() -> None:
    """Emptied after each file, so that the same file can be chosen again and its bytes are held only once."""
    work = study()
    key = f"upload-{work.uploads}"

    def received() -> None:
        if file := st.session_state[key]:
            work.uploads += 1
            work.open(file.name, file.getvalue())

    st.file_uploader(t("shell.upload"), key=key, on_change=received, label_visibility="collapsed", width=150)


def example_menu() -> None:
    store = {"example": None}
    controls.menu(
        t("estimate.examples"),
        store,
        "example",
        EXAMPLES,
        lambda name: t(f"example.{name}.title"),
        index=None,
        placeholder=t("estimate.examples"),
        label_visibility="collapsed",
        width=190,
        then=lambda: study().open_example(str(store["example"])),
    )


def example_cards(names: tuple[str, ...] = EXAMPLES) -> None:
    for name, column in zip(names, st.columns(max(len(names), 3)), strict=False):
        with column.container(border=True, height="stretch"):
            st.button(
                t(f"example.{name}.title"), on_click=study().open_example, args=(name,), width="stretch"
            )
            say(t(f"example.{name}.about"), tone="quiet")


def column_menu(data: Dataset) -> None:
    store = {"columns": list(data.names)}
    usable = [column.name for column in data.columns if column.usable]
    with st.popover(t("estimate.variables", used=len(data.names), total=len(data.columns)), key="variables"):
        controls.bound(
            st.multiselect,
            t("estimate.choose_columns"),
            store,
            "columns",
            usable,
            then=lambda: study().select(store["columns"]),
            width=560,
        )
