"""The one reader behind the upload, the command and the Python function."""

import io
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ggm_core.data.column import Column
from ggm_core.data.dataset import Dataset
from ggm_core.data.layout import Layout
from ggm_core.data.options import ReadOptions
from ggm_core.model.arrays import frozen
from ggm_core.text import Message


def read_table(
    source: str | os.PathLike[str] | bytes, n: int | None = None, *, name: str | None = None, **options: Any
) -> Dataset:
    """Read a file, given as a path or as bytes."""
    chosen = ReadOptions(**options)
    raw = source if isinstance(source, bytes) else Path(source).read_bytes()
    name = name or ("data" if isinstance(source, bytes) else Path(source).name)
    data = read_frame(pd.read_csv(io.BytesIO(raw), sep=chosen.separator or ","), n)
    return replace(data, name=name, layout=Layout("text", "utf-8", ",", ".", (), None, 1, 2, data.rows + 1))


def read_frame(frame: pd.DataFrame, n: int | None = None, **options: Any) -> Dataset:
    columns = tuple(
        Column(str(name), "number", frozen(cells))
        if pd.api.types.is_numeric_dtype(cells)
        else Column(str(name), "text", None, cells.astype("str").array, Message("reading.reason.text"))
        for name, cells in frame.items()
    )
    return Dataset("data", columns).with_n(n)
