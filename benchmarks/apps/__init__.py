"""Small Streamlit apps that draw the same model under the same slider, in two ways."""

import sys
from pathlib import Path

import streamlit as st

from ggm_core.model import toys
from ggm_core.model.gaussian import Gaussian


def command(name: str) -> tuple[str, ...]:
    """Serves one of the apps, given a port. From the checkout's root, it has the dashboard's settings."""
    script = str(Path(__file__).with_name(f"{name}.py"))
    return (sys.executable, "-m", "streamlit", "run", script, "--server.headless=true", "--server.port")


def chosen_model() -> Gaussian:
    """A chain of as many variables as the address says."""
    st.set_page_config(layout="wide")
    return toys.ar1(st.slider("Correlation", 0.3, 0.9, 0.5, 0.01), int(st.query_params.get("p", 5)))
