"""Tables whose columns have types and labels: those of SPSS, Stata, SAS, R and Parquet."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ggm_core.data.column import spell
from ggm_core.data.layout import FileLayout
from ggm_core.errors import GGMError
from ggm_core.reading.cells.kinds import MISSING, STORED, Cells, from_numbers, from_texts
from ggm_core.reading.cells.spelling import MISSING_MARKS
from ggm_core.reading.formats.loaders.stored import StoredColumn, StoredTable
from ggm_core.reading.notes import note
from ggm_core.reading.raw import RawTable

_NO_ANSWER = [mark for mark in MISSING_MARKS if mark[0].isalpha() and len(mark) > 2]
"""Without the dashes and short marks, which may label the steps of a scale."""


def labelled_table(stored: StoredTable, format: str, real: Sequence[str]) -> RawTable:
    """``real`` holds the codes and labels that the user says are answers."""
    height = len(stored.columns[0].values) if stored.columns else 0
    if height == 0 and stored.sheet:
        raise GGMError("empty_sheet", sheet=stored.sheet, sheets=stored.sheets)
    if height == 0:
        raise GGMError("too_few_data_rows", count=0)
    coded = [column.name for column in stored.columns if column.declares_missing]
    return RawTable(
        [column.name for column in stored.columns],
        [_cells(column, real) for column in stored.columns],
        np.arange(1, height + 1),
        FileLayout(format, stored.encoding, sheets=stored.sheets, sheet=stored.sheet),
        (note("declared_missing", columns=coded),) if coded else (),
    )


def _cells(column: StoredColumn, real: Sequence[str]) -> Cells:
    """The codes stay the numbers; their labels become the text that names groups."""
    if isinstance(column.values, list):
        return from_texts([pa.array(column.values, pa.string())])[0]
    # R's NA is a signalling NaN, on which NumPy's arithmetic warns.
    cells, labels = from_numbers(np.where(np.isnan(column.values), np.nan, column.values)), column.labels
    if not labels or not (cells.kinds == STORED).any():
        return cells
    codes, places = np.unique(column.values, return_inverse=True)
    text = [None if np.isnan(code) else labels.get(code, spell(code)) for code in codes.tolist()]
    cells = replace(cells, text=pa.array(text, pa.string()).take(places))
    kept = cells.among(real) | np.isin(cells.numbers, [code for code in labels if spell(code) in real])
    return cells.marked(cells.among(_NO_ANSWER) & ~kept, MISSING)
