"""A button that downloads a file."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def download(label: str, name: str, make: Callable[[], bytes | str], **options: Any) -> None:
    """The file is made on the click, outside the page's run, so ``make`` may not use the session."""
    options = {"on_click": "ignore", **options}
    st.download_button(label, make, name, icon=":material/download:", key=f"download-{name}", **options)
