"""What surrounds every page: style, language, headings and the error boundary."""

import html
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from ggm_core.errors import GGMError
from ggm_core.text import LANGUAGES
from ggm_core.ui import bridge, controls
from ggm_core.ui.server import compile_solvers
from ggm_core.ui.words import language, preferences, say, t

ICON = Path(__file__).with_name("icon.svg").read_text("utf-8")


def begin() -> None:
    st.html(f"<style>{_style()}:root {{ --ggm-upload: '{t('shell.upload')}'; }}</style>")
    with st.sidebar:
        controls.choice(
            "Language · 语言",
            preferences(),
            "language",
            list(LANGUAGES),
            LANGUAGES.__getitem__,
            label_visibility="collapsed",
        )


def finish(page: str) -> None:
    with st.container(key="unseen"):
        bridge.send("page", "page", {"page": page, "language": language(), "query": {"lang": language()}})
    compile_solvers()


def heading(title: str) -> Any:
    """The page's title, in a row to which the page may add its menus."""
    line = controls.row(vertical_alignment="center", gap="xsmall", key="heading")
    line.html(f"<h1 class='ggm-heading'>{html.escape(title)}</h1>")
    return line


@contextmanager
def boundary() -> Iterator[None]:
    """A refusal is shown as its sentence. Any other failure goes to the log, and the visitor's work stays."""
    try:
        yield
    except GGMError as error:
        say(error, tone="error")
    except Exception:
        logging.getLogger("ggm").exception("A page failed")
        say(t("shell.failed"), tone="error")


@contextmanager
def progress_bar(label: str) -> Iterator[Any]:
    """A function that shows a fraction done. It raises when a setting changes, which ends the work."""
    slot = st.empty()
    yield lambda fraction: slot.progress(min(max(float(fraction), 0.0), 1.0), label)
    slot.empty()


@cache
def _style() -> str:
    return Path(__file__).with_name("app.css").read_text("utf-8")
