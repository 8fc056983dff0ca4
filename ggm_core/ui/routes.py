"""Every page's address and file. A page's title is the catalogue's ``page.<address>``."""

from typing import Any

import streamlit as st

from ggm_core.ui.words import t

LECTURE = (
    "sphere",
    "boltzmann",
    "elliptical",
    "conditioning",
    "independence",
    "partial-correlation",
    "gmrf",
    "markov",
    "hammersley-clifford",
)
SECTIONS = {
    "start": ("home",),
    "lecture": (*LECTURE, "recovery"),
    "data": ("estimate", "stability", "compare"),
}


def script(address: str) -> str:
    section = next(name for name, addresses in SECTIONS.items() if address in addresses)
    return f"pages/{section}/{address.replace('-', '_')}.py"


def title(address: str) -> str:
    return t(f"page.{address}")


def link(address: str, label: str | None = None, **options: Any) -> None:
    st.page_link(script(address), label=label or title(address), **options)
