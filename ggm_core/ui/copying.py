"""Text to copy. Streamlit's own button goes when the export of tables is switched off."""

import streamlit as st

from ggm_core.ui import bridge
from ggm_core.ui.words import t


def code_to_copy(name: str, text: str, language: str | None = None, wrap: bool = False) -> None:
    bridge.send("copy", f"copy-{name}", {"text": text, "label": t("shell.copy"), "done": t("shell.copied")})
    st.code(text, language=language, wrap_lines=wrap)
