"""What follows the linked view: the edge table and the downloads."""

from functools import partial

import pandas as pd
import streamlit as st

from ggm_core.estimation.fit import Fit
from ggm_core.export.tables import MATRICES, edges_csv, matrix_csv
from ggm_core.lessons.recipe import Recipe
from ggm_core.ui import controls, routes
from ggm_core.ui.lecture.state import classroom
from ggm_core.ui.words import t


def edge_table(fit: Fit) -> None:
    place = {name: i for i, name in enumerate(fit.model.names)}
    rows = [(a, b, r, fit.sample.correlation[place[a], place[b]]) for a, b, r in fit.edges]
    columns = [t(f"edges.{column}") for column in ("source", "target", "partial", "marginal")]
    formats = {column: st.column_config.NumberColumn(format="%.3f") for column in columns[2:]}
    st.dataframe(pd.DataFrame(rows, columns=columns), hide_index=True, column_config=formats)


def table_downloads(fit: Fit) -> None:
    files = {"edges": partial(edges_csv, fit.edges)}
    files |= {name: partial(matrix_csv, getattr(fit.model, name), fit.model.names) for name in MATRICES}
    with controls.row():
        for name, make in files.items():
            st.download_button(
                t(f"download.{name}"),
                make,
                f"{name}.csv",
                "text/csv",
                on_click="ignore",
                icon=":material/download:",
            )


def lecture_button(fit: Fit) -> None:
    if st.button(t("estimate.to_lecture"), icon=":material/school:"):
        classroom().use(Recipe.from_data(fit.model))
        st.switch_page(routes.script("gmrf"))
