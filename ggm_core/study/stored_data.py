"""A table as plain data, for a saved analysis. The keys are part of the format in docs/formats.md."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from ggm_core.data.column import Column
from ggm_core.data.dataset import Dataset
from ggm_core.data.layout import FileLayout
from ggm_core.data.options import ReadOptions
from ggm_core.estimation.storing import Record, restored_messages, stored_messages
from ggm_core.model.arrays import frozen
from ggm_core.model.names import checked_names
from ggm_core.text import Message

_CONTENTS = ("number", "words", "text", "date", "empty")
_DECLARED = {None: None, "ordinal": "ordinal", "number": "number"}


def same_cells(a: Dataset, b: Dataset) -> bool:
    """Whether they differ at most in the roles of their columns, and in a matrix's n."""
    return (
        a.is_matrix == b.is_matrix
        and len(a.columns) == len(b.columns)
        and all(map(_same_column, a.columns, b.columns))
    )


def same_data(a: Dataset, b: Dataset) -> bool:
    """Whether any estimate would be the same for both."""
    roles = ([(column.name, column.kind) for column in data.columns if column.used] for data in (a, b))
    return a.n == b.n and next(roles) == next(roles) and same_cells(a, b)


def stored_table(data: Dataset) -> Record:
    """The cells, and how they were read."""
    return {
        "name": data.name,
        "example": data.example,
        "is_matrix": data.is_matrix,
        "options": asdict(data.options),
        "layout": asdict(data.layout),
        "notices": stored_messages(data.notices),
        "columns": [
            {
                "name": column.name,
                "content": column.content,
                "order": column.order,
                "numbers": None if column.numbers is None else [_plain(x) for x in column.numbers.tolist()],
                "text": None if column.text is None else column.labels(),
            }
            for column in data.columns
        ],
    }


def stored_roles(data: Dataset) -> Record:
    """What a user can change about a table without reading it again."""
    return {
        "n": data.matrix_n,
        "reasons": [column.reason and column.reason.worded() for column in data.columns],
        "declared": [column.declared for column in data.columns],
    }


def restored_table(stored: Record) -> Dataset:
    """It is whole once ``with_roles`` has been applied."""
    columns = tuple(map(_column, stored["columns"]))
    checked_names([column.name for column in columns], len(columns))
    lengths = {len(cells) for one in columns for cells in (one.numbers, one.text) if cells is not None}
    if len(lengths) != 1 or (stored["is_matrix"] and lengths != {len(columns)}):
        raise ValueError(lengths)
    return Dataset(
        str(stored["name"]),
        columns,
        restored_messages(stored["notices"]),
        _layout(stored["layout"]),
        bool(stored["is_matrix"]),
        options=ReadOptions(**stored["options"]),
        example=str(stored["example"]) if stored["example"] else None,
    )


def with_roles(table: Dataset, roles: Record) -> Dataset:
    columns = tuple(
        replace(
            column, reason=None if reason is None else Message.stored(reason), declared=_DECLARED[declared]
        )
        for column, reason, declared in zip(table.columns, roles["reasons"], roles["declared"], strict=True)
    )
    if any(column.used and not column.usable for column in columns):
        raise ValueError(roles["reasons"])
    return replace(table, columns=columns).declare().with_n(roles["n"])


def _layout(stored: Record) -> FileLayout:
    layout = FileLayout(**stored)
    words = (layout.encoding, layout.separator, layout.decimal, layout.sheet)
    rows = (layout.header_row, layout.first_row, layout.last_row)
    if not all(isinstance(word, str | None) for word in words) or not all(
        isinstance(row, int | None) for row in rows
    ):
        raise ValueError(stored)
    codes = {name: tuple(map(str, found)) for name, found in layout.missing_codes.items()}
    return replace(
        layout, format=str(layout.format), sheets=tuple(map(str, layout.sheets)), missing_codes=codes
    )


def _same_column(a: Column, b: Column) -> bool:
    if a.name != b.name or a.usable != b.usable:
        return False
    if a.numbers is None or b.numbers is None:
        return a.text is b.text or a.labels() == b.labels()
    return a.numbers is b.numbers or np.array_equal(a.numbers, b.numbers, equal_nan=True)


def _plain(number: float) -> float | None:
    # Past 1e15, a float's neighbours are whole numbers too, and its digits are no shorter.
    return None if number != number else int(number) if number.is_integer() and abs(number) < 1e15 else number


def _column(stored: Record) -> Column:
    numbers, text = stored["numbers"], stored["text"]
    column = Column(
        str(stored["name"]),
        _CONTENTS[_CONTENTS.index(stored["content"])],
        None if numbers is None else frozen(numbers).reshape(len(numbers)),
        None if text is None else pd.array(text, dtype="str"),
        order=tuple(map(str, stored["order"])),
    )
    if text is None if column.numbers is None else np.isinf(column.numbers).any():
        raise ValueError(column.name)
    return column
