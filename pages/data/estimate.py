"""Upload a table, get its graph, and explore it."""

import streamlit as st

from ggm_core.export.record import account, caveats, headline
from ggm_core.ui import controls, linked, routes, shell
from ggm_core.ui.study import results, source
from ggm_core.ui.study.state import current_fit, study
from ggm_core.ui.words import say, t

work = study()
with shell.heading(routes.title("estimate")):
    linked.view_menu(linked.data_view())
with controls.row():
    source.uploader()
    source.example_menu()
    if work.data:
        source.column_menu(work.data)

with st.container():
    fit = current_fit()
    if fit:
        say(headline(fit), tone="lead")
        say(*caveats(fit), tone="note")

if not work.data:
    say(t("estimate.invite"), tone="lead")
    source.example_cards()
elif fit:
    linked.show_model("estimate", fit.model, fit.data.values)
    edges, summary, preview, downloads = st.tabs(
        [t(f"estimate.tab.{tab}") for tab in ("edges", "summary", "data", "export")]
    )
    with edges:
        results.edge_table(fit)
    with summary:
        say(*account(fit))
    with preview:
        st.dataframe(work.data.preview(50))
    with downloads:
        results.table_downloads(fit)
    results.lecture_button(fit)
