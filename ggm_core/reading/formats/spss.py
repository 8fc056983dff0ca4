"""SPSS data files, .sav and .zsav."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ggm_core.data.column import spell
from ggm_core.data.layout import FileLayout
from ggm_core.errors import GGMError
from ggm_core.reading import limits
from ggm_core.reading.cells.kinds import MISSING, STORED, Cells
from ggm_core.reading.cells.spelling import MISSING_MARKS
from ggm_core.reading.formats.decoding import decode
from ggm_core.reading.formats.frame import frame_table
from ggm_core.reading.notes import note
from ggm_core.reading.raw import RawTable

SPSS = (b"$FL2", b"$FL3")
_BYTE_FOR_BYTE = "ISO-8859-1"
_NO_ANSWER = [mark for mark in MISSING_MARKS if mark[0].isalpha() and len(mark) > 2]
"""Without the dashes and short marks, which may label the steps of a scale."""


def read_spss(raw: bytes, encoding: str | None, real: Sequence[str]) -> RawTable:
    _, meta = _load(raw, encoding=_BYTE_FOR_BYTE, metadataonly=True, user_missing=True)
    limits.check_shape(meta.number_rows or 0, meta.number_columns)
    encoding = encoding or _encoding(raw)
    declared = [bool(meta.missing_ranges.get(name)) for name in meta.column_names]
    most_rows = min(limits.MOST_ROWS, limits.MOST_CELLS // max(meta.number_columns, 1))
    frame, meta = _load(raw, encoding=encoding, row_limit=most_rows + 1)
    table = frame_table(frame)
    columns = [
        _labelled(cells, meta.variable_value_labels.get(name), real)
        for name, cells in zip(table.names, table.columns, strict=True)
    ]
    coded = [name for name, has_codes in zip(table.names, declared, strict=True) if has_codes]
    notices = (note("spss_missing", columns=coded),) if coded else ()
    return replace(table, columns=columns, layout=FileLayout("spss", encoding), notices=notices)


def _encoding(raw: bytes) -> str:
    """Judged from the file's own words, because older files state no encoding or the wrong one."""
    # The labels and the first rows have words enough, without loading a large file twice.
    frame, meta = _load(raw, encoding=_BYTE_FOR_BYTE, row_limit=500)
    labels = [label for labels in meta.variable_value_labels.values() for label in labels.values()]
    words = [*meta.column_names, *meta.column_labels, *labels, *frame.select_dtypes(exclude="number").stack()]
    return decode("\n".join(word for word in words if isinstance(word, str)).encode("latin-1", "replace"))[1]


def _load(raw: bytes, **settings: Any) -> tuple[pd.DataFrame, Any]:
    import pyreadstat

    try:
        return pyreadstat.read_sav(io.BytesIO(raw), **settings)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError):
        raise GGMError("broken_spss") from None


def _labelled(cells: Cells, labels: dict[Any, str] | None, real: Sequence[str]) -> Cells:
    """The codes stay the numbers; their labels become the text that names groups."""
    if not labels or not (cells.kinds == STORED).any():
        return cells
    text = [None if np.isnan(code) else labels.get(code, spell(code)) for code in cells.numbers.tolist()]
    cells = replace(cells, text=pa.array(text, pa.string()))
    kept = cells.among(real) | np.isin(cells.numbers, [code for code in labels if spell(code) in real])
    return cells.marked(cells.among(_NO_ANSWER) & ~kept, MISSING)
