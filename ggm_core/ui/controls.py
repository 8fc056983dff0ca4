"""Widgets whose value lives in a mapping of ours, so that no page switch or change of language loses it."""

import html
from collections.abc import Callable, MutableMapping, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ggm_core.ui.session import session_value
from ggm_core.ui.words import language

Store = MutableMapping[str, Any]
BARE: dict[str, Any] = {"label_visibility": "collapsed"}
"""For a widget whose label stands beside it, or is plain from its value."""
Label = Callable[[Any], str]


def bound(
    widget: Callable[..., Any], label: str, store: Store, field: str, *args: Any, **options: Any
) -> Any:
    """Shows ``store[field]`` in any Streamlit widget, and writes changes back before the page runs.

    ``then`` is called after a change. ``key`` tells apart two widgets on fields of one name.
    """
    # The browser knows an option by its label, so each language gets a widget of its own.
    key = f"{options.pop('key', field)}-{language()}"
    then = options.pop("then", None)

    def changed() -> None:
        store[field] = st.session_state[key]
        if then:
            then()

    # Set on every run: a widget in a closed menu is first drawn later, and takes its value from that run.
    st.session_state[key] = store[field]
    widget(label, *args, key=key, on_change=changed, **options)
    return store[field]


def choice(
    label: str, store: Store, field: str, options: Sequence[Any], name: Label = str, **more: Any
) -> Any:
    """A few options side by side. Their names are Markdown, so they must be ours."""
    return bound(st.segmented_control, label, store, field, options, format_func=name, required=True, **more)


def menu(label: str, store: Store, field: str, options: Sequence[Any], name: Label = str, **more: Any) -> Any:
    """A drop-down list, which shows names as plain text."""
    return bound(st.selectbox, label, store, field, options, format_func=name, **more)


def uploader(label: str, name: str, receive: Callable[[str, bytes], None], **options: Any) -> None:
    """Hands over a file's name and bytes. It is emptied each time, so the same file can be chosen again."""
    key, spent = _fresh(f"upload-{name}")

    def received() -> None:
        if file := st.session_state[key]:
            spent()
            receive(file.name, file.getvalue())
            # Streamlit would keep every upload until the visitor leaves.
            if context := get_script_run_ctx():
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]

    st.file_uploader(label, key=key, on_change=received, label_visibility="collapsed", **options)


def editor(name: str, frame: Any, edit: Callable[[int, str, Any], None], **options: Any) -> None:
    """Hands each changed cell's row, column and value to ``edit``, and always shows ``frame``."""
    key, spent = _fresh(f"editor-{name}")

    def differences() -> list[tuple[int, str, Any]]:
        typed = st.session_state.get(key, {}).get("edited_rows", {})
        cells = ((row, column, value) for row, values in typed.items() for column, value in values.items())
        return [
            (row, column, value)
            for row, column, value in cells
            if row < len(frame) and frame[column].iloc[row] != value
        ]

    def changed() -> None:
        for cell in differences():
            edit(*cell)

    # An edit that was refused, or undone elsewhere, would otherwise stay on show.
    if differences():
        spent()
        key, _ = _fresh(f"editor-{name}")
    st.data_editor(frame, key=key, on_change=changed, **options)


def _fresh(name: str) -> tuple[str, Callable[[], None]]:
    """A widget's key, and a function that retires it, so that the widget starts afresh."""
    editions: dict[str, int] = session_value("editions", dict)
    return f"{name}-{editions.setdefault(name, 0)}", lambda: editions.update({name: editions[name] + 1})


def row(**options: Any) -> Any:
    """A line of controls."""
    return st.container(**{"horizontal": True, "vertical_alignment": "bottom", **options})


def label(text: str) -> None:
    """Stands beside a control whose own label is collapsed, which keeps the row low."""
    st.html(f'<span class="ggm-label">{html.escape(text)}</span>', width="content")
