"""A table of results, which the reader can sort."""

import pandas as pd
import streamlit as st

from ggm_core.tables import Table, number_format
from ggm_core.ui.words import language, say, t

_MOST_ROWS = 20_000
_WIDEST = 330


def show_table(table: Table) -> None:
    frame = pd.DataFrame(table.rows[:_MOST_ROWS], columns=table.columns)
    labels = dict(zip(table.columns, table.headings(language()), strict=True))
    columns = {
        name: st.column_config.NumberColumn(label, format=number_format(name))
        if frame[name].dtype == float
        else st.column_config.Column(label, width=_WIDEST if _is_wordy(frame[name]) else None)
        for name, label in labels.items()
    }
    if table.rows:
        st.dataframe(frame, hide_index=True, column_config=columns, placeholder="")
    if len(table.rows) > _MOST_ROWS:
        say(t("report.first_rows", shown=_MOST_ROWS, count=len(table.rows)), tone="quiet")


def _is_wordy(column: pd.Series) -> bool:
    """Whether its text, in full, would push the numbers out of sight."""
    return any(len(str(cell)) > 50 for cell in column.unique())
