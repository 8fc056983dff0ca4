"""The linked view, alive on the exam marks, and the ways in."""

import streamlit as st

from ggm_core import Fit, estimate, load_example
from ggm_core.ui import controls, linked, routes, shell
from ggm_core.ui.words import say, t


@st.cache_resource(show_spinner=False)
def marks() -> Fit:
    return estimate(load_example("marks"))


with shell.heading(t("home.title")):
    linked.view_menu(linked.data_view())
say(t("home.lead"), tone="lead")
linked.show_fit("home", marks())
with controls.row(key="ways"):
    routes.link("estimate", t("home.estimate"), icon=":material/upload:")
