"""Serves the board's scripts and the drawing libraries once, from this machine, at versioned addresses."""

import hashlib
from functools import cache
from importlib.metadata import version

import streamlit as st
from streamlit.components.v1 import declare_component

from ggm_core.figures.board import WEB, libraries


@st.cache_resource(show_spinner=False)
def addresses() -> dict[str, str]:
    """Declaring a first-generation component is the way to have Streamlit serve a folder."""
    prefix = "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/")]), "component"])
    found = {"web": f"{prefix}/{declare_component(f'web-{_web_version()}', path=WEB).name}"}
    for package, file in libraries().items():
        folder = declare_component(f"{package}-{version(package)}", path=file.parent)
        found[package] = f"{prefix}/{folder.name}/{file.name}"
    return found


@cache
def _web_version() -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(WEB.glob("*.*s")))).hexdigest()[:10]
