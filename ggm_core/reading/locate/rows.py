"""Which rows of a sheet are the table."""

from dataclasses import dataclass

import numpy as np

from ggm_core.data.options import NO_HEADER, ReadOptions
from ggm_core.errors import GGMError
from ggm_core.reading.cells.kinds import Indices
from ggm_core.reading.locate.header import find_header, looks_like_header
from ggm_core.reading.locate.profile import Profile
from ggm_core.reading.locate.summaries import labelled_totals, without_tail

_DASHES = ("-", "–", "—")
_SHORT_TABLE = 10
_MOST_TABLES = 2_000


@dataclass(frozen=True, eq=False)
class Place:
    """Rows of the sheet, counted from 0."""

    header: int | None
    data: Indices


def find_section(sheet: Profile, options: ReadOptions) -> range:
    """The rows of one table with whatever stands above it: the one asked for, or else the largest."""
    height = len(sheet.filled)
    for row in (options.header_row, options.first_row):
        if row and row > height:
            raise GGMError("row_past_end", row=row, rows=height)
    sections = _sections(sheet)
    if anchor := options.first_row or (options.header_row and options.header_row + 1):
        section = next((section for section in sections if anchor - 1 in section), sections[-1])
    else:
        sections = [section for section in sections if section.start < (options.last_row or height)]
        sizes = [int(sheet.values[section.start : section.stop].sum()) for section in sections]
        section = next(part for part, size in zip(sections, sizes, strict=True) if 2 * size >= max(sizes))
    start = min(section.start, options.header_row - 1) if options.header_row else section.start
    return range(start, min(options.last_row or section.stop, height))


def find_rows(sheet: Profile, section: range, options: ReadOptions) -> Place:
    start = options.first_row - 1 if options.first_row else options.header_row or section.start
    rows = start + np.flatnonzero(sheet.filled[start : section.stop])
    body = rows[sheet.is_data[rows]]
    if not len(body):
        return _without_values(rows, options)
    if options.header_row is not None:
        header = None if options.header_row == NO_HEADER else options.header_row - 1
    elif options.first_row:
        header = find_header(sheet, section.start, rows)
        header = None if header == rows[0] else header
    else:
        header, rows = _header_and_rest(sheet, section, rows, body)
    if not options.first_row:
        rows = _from_first_data_row(sheet, rows)
    if not options.last_row and sheet.is_data[rows].any():
        rows = without_tail(sheet, rows)
    named = [row - 1 for row in (options.first_row, options.last_row) if row]
    intruders = [*labelled_totals(sheet, rows), *_headings(sheet, rows, header)]
    return Place(header, rows[~np.isin(rows, [row for row in intruders if row not in named])])


def _sections(sheet: Profile) -> list[range]:
    """The sheet, cut above each header that follows data. A header that is merely repeated cuts nothing."""
    data = np.flatnonzero(sheet.is_data)
    starts, seen = [0], set()
    candidates = np.flatnonzero((sheet.words > sheet.values) & (sheet.labels > 1))
    for row in candidates[:_MOST_TABLES].tolist():
        if not looks_like_header(sheet, row):
            continue
        before, since = np.searchsorted(data, [row, starts[-1]])
        texts = tuple(sheet.texts(row))
        is_new = texts not in seen and (before - since < _SHORT_TABLE or _only_words(sheet, row))
        if (
            since < before < len(data)
            and (sheet.after_gap(row) or is_new)
            and _heads_a_table(sheet, row, data)
        ):
            starts.append(int(data[before - 1]) + 1)
        seen.add(texts)
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(sheet.filled)], strict=True)]


def _only_words(sheet: Profile, row: int) -> bool:
    return sheet.values[row] == 0 and sheet.words[row] >= 3


def _heads_a_table(sheet: Profile, row: int, data: Indices) -> bool:
    """Not so for a data row with a few stray words or rare answers: that one has values too."""
    following = data[np.searchsorted(data, row)]
    return bool(sheet.after_gap(row) or 4 * sheet.values[row] <= sheet.values[following])


def _header_and_rest(
    sheet: Profile, section: range, rows: Indices, body: Indices
) -> tuple[int | None, Indices]:
    header = find_header(sheet, section.start, body)
    if header is None:
        # Lines such as "Cases, 88" above a table look like thin data rows.
        full = body[(sheet.values[body] > sheet.usual_values(body) / 2) | (sheet.labels[body] == 0)]
        if len(full) and full[0] != body[0] and (sheet.words[body[0]] or sheet.filled[full[0] - 1] == 0):
            header = find_header(sheet, section.start, full)
            rows = rows[rows >= full[0]]
    return header, rows if header is None else rows[rows > header]


def _from_first_data_row(sheet: Profile, rows: Indices) -> Indices:
    """Skip the units, descriptions and rules under a header."""
    for at, row in enumerate(rows):
        all_missing = sheet.missing[row] and not sheet.words[row]
        if sheet.is_data[row] or (all_missing and not any(text[-1:] in _DASHES for text in sheet.texts(row))):
            return rows[at:]
    return rows[:0]


def _headings(sheet: Profile, rows: Indices, header: int | None) -> Indices:
    """Titles of groups, repeats of the header and ruled lines among the data."""
    names = None if header is None else sheet.texts(header)
    lone = (sheet.filled[rows] == 1) & (sheet.values[rows] == 0) & (sheet.labels[rows] == 1)
    titles = lone & ((sheet.words[rows] == 1) | (sheet.filled[rows - 1] == 0))
    worded = rows[(sheet.words[rows] > 1) & ~sheet.is_data[rows]]
    repeats = [row for row in worded.tolist() if sheet.texts(row) == names]
    return np.r_[rows[titles], repeats].astype(np.intp)


def _without_values(rows: Indices, options: ReadOptions) -> Place:
    """A sheet of text alone is read as it stands, so that the refusal can name its columns."""
    if options.header_row is not None:
        return Place(options.header_row - 1 if options.header_row else None, rows)
    return Place(int(rows[0]) if len(rows) else None, rows[1:])
