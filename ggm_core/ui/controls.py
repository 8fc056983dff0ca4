"""Widgets whose value lives in a mapping of ours, so that no page switch or change of language loses it."""

import html
from collections.abc import Callable, MutableMapping, Sequence
from typing import Any

import streamlit as st

from ggm_core.ui.words import language

Store = MutableMapping[str, Any]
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


def row(**options: Any) -> Any:
    """A line of controls."""
    return st.container(**{"horizontal": True, "vertical_alignment": "bottom", **options})


def label(text: str) -> None:
    """Stands beside a control whose own label is collapsed, which keeps the row low."""
    st.html(f'<span class="ggm-label">{html.escape(text)}</span>', width="content")
