"""The one Streamlit component: messages go to the board's scripts, and events come back."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from ggm_core.ui import assets, internals, tab
from ggm_core.ui.session import nonce, session_value

Event = dict[str, Any]


def send(
    kind: str,
    key: str,
    message: dict[str, Any],
    on_event: Callable[[Event], None] | None = None,
    parts: Sequence[bytes] = (),
) -> None:
    """``on_event`` runs once for each event, in order, before the page does.

    ``parts`` are JSON texts of one line each. Streamlit passes bytes on as they are, where it would encode a
    string twice more, with the interpreter locked.
    """

    def receive() -> None:
        for event in internals.state()[key].get("events") or ():
            if on_event and event["serial"] > _seen().get(key, 0):
                _seen()[key] = event["serial"]
                on_event(event)

    head = json.dumps(
        {
            "kind": kind,
            "assets": assets.address(),
            "seen": _seen().get(key, 0),
            "session": nonce(),
            **message,
        },
        allow_nan=False,
        separators=(",", ":"),
    )
    _component()(key=key, data=b"\n".join([head.encode(), *parts]), on_events_change=receive)


def _seen() -> dict[str, int]:
    """It is kept with the work, so that an event which is sent again to a new session does not act twice."""
    if tab.first_query() is None:
        return session_value("events", dict)
    return tab.notes().setdefault("events", {})


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    script = Path(__file__).with_suffix(".js").read_text("utf-8")
    return st.components.v2.component("ggm_bridge", js=script, isolate_styles=False)
