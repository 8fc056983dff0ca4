"""What belongs to one visitor. Widgets forget on a page switch; this does not."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


def session_value(name: str, make: Callable[[], T]) -> T:
    """The visitor's one object of this name, made on first use."""
    key = f"kept.{name}"
    if key not in st.session_state:
        st.session_state[key] = make()
    return st.session_state[key]


def remembered(name: str, inputs: Hashable, compute: Callable[[], T], most: int = 1) -> T:
    """``compute()``, reused while ``inputs`` is among the visitor's ``most`` recent under this name."""
    results: dict[Hashable, Any] = session_value(f"results.{name}", dict)
    results[inputs] = results.pop(inputs) if inputs in results else compute()
    while len(results) > most:
        del results[next(iter(results))]
    return results[inputs]
