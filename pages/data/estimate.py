"""Upload a table, get its graph, and explore it."""

import streamlit as st

from ggm_core.ui import controls, linked, routes, shell
from ggm_core.ui.study import method, notices, reading, sections, source, view
from ggm_core.ui.study.pipeline import current_picture, read_file
from ggm_core.ui.study.state import study
from ggm_core.ui.words import say, t

work = study()
read_file()
table = work.table
with shell.heading(routes.title("estimate")):
    if table:
        method.nodes_menu()
        linked.view_menu(linked.data_view())
with controls.row(gap="xsmall", vertical_alignment="center", key="setup"):
    source.uploader()
    source.paste_menu()
    source.example_menu()
    reading.file_menu()
    if table:
        reading.column_menu(table)
        method.statistics_menu(table)
        method.method_menu(table)
        if table.is_matrix:
            reading.size_input()

with st.container():
    picture = current_picture()
    if table and table.awaits_order:
        reading.word_orders(table)
    if picture:
        notices.show_notices(picture.fit)

if picture:
    view.show_fit(picture)
    sections.show_sections(picture)
    view.send_sweep(picture)
elif not table:
    say(t("estimate.invite"), tone="lead")
    source.example_cards()
    say(t("estimate.formats"), tone="quiet")
elif not table.awaits_order:
    reading.data_section(table, table)
