"""Cut the table out of its sheet, and say what was left behind."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ggm_core.data.options import ReadOptions
from ggm_core.errors import GGMError
from ggm_core.reading.cells.kinds import BLANK, STORED, TEXT, Cells, Indices
from ggm_core.reading.locate.profile import Profile, profile_of
from ggm_core.reading.locate.rows import Place
from ggm_core.reading.locate.sides import repeated_groups
from ggm_core.reading.locate.summaries import without_tail
from ggm_core.reading.locate.tiers import two_row_names
from ggm_core.reading.notes import note, shortened, spans
from ggm_core.reading.raw import RawSheet, RawTable
from ggm_core.text import Message


def cut_table(grid: RawSheet, sheet: Profile, main: list[int], place: Place, header_given: bool) -> RawTable:
    rows = place.data
    if len(rows) < 2:
        raise GGMError("too_few_data_rows", count=len(rows))
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    columns = [cells.take(slice(rows[0], rows[-1] + 1) if unbroken else rows) for cells in grid.columns]
    names = [""] * len(columns) if place.header is None else grid.row(place.header)
    tiers = None if header_given else two_row_names(grid, sheet, place)
    both = [] if tiers is None else [tiers[0], tiers[0] + 1]
    notices = [*grid.notices, *_row_notices(sheet, place, both)]
    if tiers is not None:
        names = tiers[1]
    elif grid.layout.format == "text":
        names[0] = _uncommented(names[0])
    if grid.widths is not None:
        width = int(np.bincount(grid.widths[rows]).argmax())
        if place.header is not None and _lacks_corner(grid, place, width):
            names = ["", *names[:-1]]
            notices.append(note("short_header"))
        else:
            width = _check_header_width(grid, place, width)
        notices += _check_widths(grid, rows, width)
    beside = (set(range(len(columns))) - set(main)) | repeated_groups(grid.columns, names)
    kept = [j for j, cells in enumerate(columns) if names[j] or cells.kinds.any()]
    return RawTable(
        [names[j] for j in kept],
        [columns[j] for j in kept],
        rows + 1,
        replace(
            grid.layout,
            header_row=0 if place.header is None else place.header + 1,
            first_row=int(rows[0]) + 1,
            last_row=int(rows[-1]) + 1,
        ),
        tuple(notices),
        frozenset(at for at, j in enumerate(kept) if j in beside),
    )


def trimmed(table: RawTable, options: ReadOptions) -> RawTable:
    """A DataFrame's or SPSS file's chosen rows or, without a ``last_row``, all above any closing totals."""
    rows, notices = np.arange(len(table.rows))[(options.first_row or 1) - 1 : options.last_row], table.notices
    if options.last_row is None and (sheet := profile_of(table.columns)).is_data[rows].any():
        kept = without_tail(sheet, rows)
        if sheet.is_data[below := rows[len(kept) :]].any():
            notices += (_left_out(sheet, "below", below),)
            rows = kept
    if len(rows) == len(table.rows):
        return table
    return replace(
        table, columns=[cells.take(rows) for cells in table.columns], rows=rows + 1, notices=notices
    )


def _uncommented(name: str) -> str:
    """NumPy writes "# " before its header. Before "of children" and the like it means "number"."""
    return name if name.startswith("# of ") else name.removeprefix("# ")


def _row_notices(sheet: Profile, place: Place, two_headers: list[int]) -> Iterator[Message]:
    left = sheet.filled > 0
    left[place.data] = False
    if two_headers:
        left[two_headers] = False
        yield note("two_header_rows", upper=two_headers[0] + 1, lower=two_headers[1] + 1)
    if place.header is None:
        yield note("no_header")
    else:
        left[place.header] = False
        if sheet.is_data[place.header]:
            yield note("numeric_header", row=place.header + 1)
    rows = np.flatnonzero(left)
    first, last = place.data[[0, -1]]
    parts = {
        "above": rows[rows < first],
        "among": rows[(rows > first) & (rows < last)],
        "below": rows[rows > last],
    }
    for where, part in parts.items():
        if len(part):
            yield _left_out(sheet, where, part)


def _left_out(sheet: Profile, where: str, rows: Indices) -> Message:
    text = " ".join(cells.at(rows[0]) for cells in sheet.columns[:20])
    return note(f"rows_{where}", rows=spans(rows), count=len(rows), text=shortened(text))


def _lacks_corner(grid: RawSheet, place: Place, width: int) -> bool:
    """R writes no name above the row names, so its header is one field short."""
    assert grid.widths is not None
    if grid.widths[place.header] != width - 1 or not grid.columns[width - 1].kinds[place.data].any():
        return False
    first = grid.columns[0].take(place.data)
    return len(first.distinct(first.kinds != BLANK)) == len(first) and not (first.numbers % 1 > 0).any()


def _check_header_width(grid: RawSheet, place: Place, width: int) -> int:
    """The number of fields that a data row should have."""
    if place.header is None:
        return width
    named = max((j + 1 for j, name in enumerate(grid.row(place.header)) if name), default=0)
    filled = max(j + 1 for j in range(width) if j == 0 or grid.columns[j].kinds[place.data].any())
    spaced = grid.layout.separator == " "
    assert grid.widths is not None
    overflows = (
        grid.widths[place.header] < filled and (grid.columns[filled - 1].kinds[place.data] >= STORED).any()
    )
    if overflows or (spaced and named != width):
        raise GGMError("header_width", row=place.header + 1, names=named, fields=width)
    return max(width, named)


def _check_widths(grid: RawSheet, rows: Indices, width: int) -> list[Message]:
    """A row with a field too many, or one too few between spaces, has its values under the wrong names."""
    assert grid.widths is not None
    widths = grid.widths[rows]
    wrong = np.zeros(len(rows), bool)
    if grid.layout.separator == " ":
        wrong = widths != width
    elif width < len(grid.columns):
        extra = grid.columns[width].kinds[rows]
        shifted = np.any([cells.kinds[rows] == TEXT for cells in grid.columns[:width] if _numeric(cells)], 0)
        wrong = (extra >= STORED) | ((widths > width) & shifted)
    if wrong.any():
        at = int(wrong.argmax())
        raise GGMError("uneven_row", row=int(rows[at]) + 1, fields=int(widths[at]), expected=width)
    short = rows[widths < width]
    return [note("short_rows", rows=spans(short), count=len(short))] if len(short) else []


def _numeric(cells: Cells) -> bool:
    return bool(np.count_nonzero(cells.kinds >= STORED) > np.count_nonzero(cells.kinds == TEXT))
