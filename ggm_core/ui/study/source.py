"""Getting data in: an upload, pasted text or an example."""

import streamlit as st

from ggm_core.data.examples import EXAMPLES
from ggm_core.errors import GGMError
from ggm_core.ui import controls
from ggm_core.ui.session import session_value
from ggm_core.ui.study.state import study
from ggm_core.ui.words import say, t


def uploader() -> None:
    controls.uploader(t("shell.upload"), "data", study().open, width=140)


def paste_menu() -> None:
    store = session_value("pasted", lambda: {"pasted": ""})

    def read() -> None:
        if store["pasted"].strip():
            study().open("pasted.txt", store["pasted"].encode("utf-8", "replace"))
        else:
            study().refusal = GGMError("nothing_pasted")

    with st.popover(t("source.paste"), key="paste"):
        controls.bound(st.text_area, t("source.paste_here"), store, "pasted", height=180, width=460)
        st.button(t("source.read_pasted"), type="primary", on_click=read)


def example_menu() -> None:
    key = f"examples-{t('estimate.examples')}"
    st.menu_button(
        t("estimate.examples"),
        EXAMPLES,
        key=key,
        format_func=lambda name: t(f"example.{name}.title"),
        on_click=lambda: study().open_example(st.session_state[key]),
    )


def example_cards(names: tuple[str, ...] = EXAMPLES) -> None:
    for name, column in zip(names, st.columns(max(len(names), 3)), strict=False):
        with column.container(border=True, height="stretch"):
            st.button(
                t(f"example.{name}.title"), on_click=study().open_example, args=(name,), width="stretch"
            )
            say(t(f"example.{name}.about"), tone="quiet")
