"""From a table of raw cells to a Dataset: which columns are variables, and which cells are missing."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ggm_core.data.column import Column, spell
from ggm_core.data.dataset import Dataset
from ggm_core.data.options import ReadOptions
from ggm_core.data.scales import word_scales
from ggm_core.errors import GGMError
from ggm_core.model.arrays import Array
from ggm_core.reading.cells.kinds import MISSING, STORED, Cells
from ggm_core.reading.cells.spelling import written_number
from ggm_core.reading.columns import codes, roles
from ggm_core.reading.columns.interpret import Remarks, interpret, scored, shown_text
from ggm_core.reading.columns.naming import distinct_names
from ggm_core.reading.notes import note, reason
from ggm_core.reading.raw import RawTable
from ggm_core.text import Message


def build_dataset(table: RawTable, name: str, options: ReadOptions) -> Dataset:
    if len(table.rows) < 2:
        raise GGMError("too_few_data_rows", count=len(table.rows))
    names, renamed = distinct_names(table.names, headed=any(table.names))
    outside = _outside_the_data(table, names)
    remarks = Remarks()
    columns = [
        interpret(label, cells, table.rows, Remarks() if label in outside else remarks)
        for label, cells in zip(names, table.columns, strict=True)
    ]
    columns = _with_scores(columns, outside, options, remarks)
    columns, found = _without_codes(columns, options, remarks)
    columns = _with_roles(columns, table, outside)
    notices = (*table.notices, *renamed, *remarks.notices())
    data = Dataset(name, tuple(columns), notices, replace(table.layout, missing_codes=found))
    if data.awaits_order and not options.suggested_orders and any(scale.suggested for scale in data.scales):
        return build_dataset(table, name, replace(options, suggested_orders=True))
    if len(data.names) < 2 and options.columns is None:
        if not data.awaits_order:
            data.check_enough()
        return replace(data, notices=(*notices, note("awaits_order")))
    return data


def _outside_the_data(table: RawTable, names: list[str]) -> dict[str, Message]:
    """The columns that their place or their name alone sets aside."""
    beside = set(table.beside)
    if any(table.names):
        sparse = [2 * np.count_nonzero(cells.kinds) < len(cells) for cells in table.columns]
        beside |= {j for j, typed in enumerate(table.names) if not typed and sparse[j]}
    tool_fields = dict.fromkeys(roles.survey_fields(names), reason("survey"))
    choices = {
        name: reason("choices")
        for name, cells in zip(names, table.columns, strict=True)
        if roles.lists_choices(cells, table.layout.decimal)
    }
    return choices | tool_fields | {names[j]: reason("beside") for j in beside}


def _with_scores(
    columns: list[Column], outside: dict[str, Message], options: ReadOptions, remarks: Remarks
) -> list[Column]:
    def score(orders: tuple[tuple[str, ...], ...]) -> list[Column]:
        return [column if column.name in outside else scored(column, orders) for column in columns]

    if options.word_orders:
        columns = score(options.word_orders)
    if options.suggested_orders:
        scales = word_scales([column for column in columns if column.name not in outside])
        columns = score(tuple(scale.answers for scale in scales if scale.suggested))
    for column in columns:
        if column.order:
            remarks.add("scored", column.name, " < ".join(column.order))
    return columns


def _without_codes(
    columns: list[Column], options: ReadOptions, remarks: Remarks
) -> tuple[list[Column], dict[str, tuple[str, ...]]]:
    added, real = _numbers_in(options.missing_codes), _numbers_in(options.not_missing)
    numeric = {c.name: c.numbers for c in columns if c.numbers is not None and not c.order}
    known = {code for numbers in numeric.values() for code in codes.missing_codes(numbers, real)}
    skips = [code for code in roles.skip_codes([c.name for c in columns]) if code not in real]
    found = {}
    for name, numbers in numeric.items():
        guessed = codes.missing_codes(numbers, real, known) if known else []
        skipped = skips if skips and not ((numbers < 0) & ~np.isin(numbers, skips + guessed)).any() else []
        present = sorted({*guessed, *(code for code in (*added, *skipped) if (numbers == code).any())})
        for code in present:
            how = "code_given" if code in added else "code_skipped" if code in skipped else "code_found"
            remarks.add(how, name, spell(code))
        if present:
            found[name] = tuple(map(spell, present))
            numeric[name] = np.where(np.isin(numbers, present), np.nan, numbers)
        if (suspect := codes.suspect_code(numeric[name])) is not None and suspect not in real:
            remarks.add("code_suspected", name, spell(suspect))
    return [replace(c, numbers=numeric[c.name]) if c.name in found else c for c in columns], found


def _numbers_in(texts: Sequence[str]) -> set[float]:
    return {number for number in map(written_number, texts) if not math.isnan(number)}


def _with_roles(columns: list[Column], table: RawTable, outside: dict[str, Message]) -> list[Column]:
    outside = dict.fromkeys(roles.saved_scores(columns), reason("saved_score")) | outside
    headed, settled = any(table.names), []
    for j, (column, typed, cells) in enumerate(zip(columns, table.names, table.columns, strict=True)):
        why = outside.get(column.name, column.reason)
        if column.numbers is not None and np.isnan(column.numbers).all():
            column, why = Column(column.name, "empty", text=shown_text(_hidden(cells))), reason("empty")
        if column.numbers is not None:
            column.numbers.flags.writeable = False
            why = why or roles.why_not_a_variable(typed, column.numbers, j == 0, headed)
        if column.text is None and cells.text is not None and (why or table.layout.format == "spss"):
            column = replace(column, text=shown_text(_hidden(cells, column.numbers)))
        if why == reason("date"):
            column = replace(column, content="date")
        elif column.name in outside and column.content == "words":
            column = replace(column, content="text")  # No order is asked for these.
        settled.append(replace(column, reason=why) if why else column)
    return settled


def _hidden(cells: Cells, numbers: Array | None = None) -> Cells:
    """The cells without those whose numbers turned out to be missing codes."""
    gone = (cells.kinds >= STORED) & (True if numbers is None else np.isnan(numbers))
    return cells.marked(gone, MISSING)
