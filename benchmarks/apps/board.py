"""The dashboard's way: the linked view."""

import streamlit as st

from benchmarks.apps import chosen_model
from ggm_core.figures.linked import GRID, View, arrange, linked_panels
from ggm_core.ui import assets
from ggm_core.ui.board import show_board


def page() -> None:
    model = chosen_model()
    show_board("bench", linked_panels(model, View("units"), arrange(model, View())), GRID)


app = st.App(page, routes=[assets.route()])
