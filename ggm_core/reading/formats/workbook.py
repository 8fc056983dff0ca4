"""Excel workbooks, .xlsx and .xls."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from typing import IO, Any

from ggm_core.data.layout import FileLayout
from ggm_core.data.options import ReadOptions
from ggm_core.errors import GGMError
from ggm_core.reading import limits
from ggm_core.reading.cells.kinds import from_objects
from ggm_core.reading.formats.delimited import read_text
from ggm_core.reading.notes import note
from ggm_core.reading.raw import RawSheet

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)??r=["']([A-Za-z]+)(\d{1,10})["'][^<>/]*>""")


def read_workbook(raw: bytes, options: ReadOptions) -> RawSheet:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        if raw.startswith(ZIP):
            _check_size(raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
        name, sheet = _chosen_sheet(book, sheets, options.sheet)
        rows = sheet.to_python(skip_empty_area=False) if sheet.height else []
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise GGMError("broken_workbook") from None
    if not rows:
        raise GGMError("empty_sheet", sheet=name, sheets=sheets)
    layout = FileLayout("workbook", sheets=sheets, sheet=name)
    guessed = len(sheets) > 1 and options.sheet is None
    notices = (note("sheet", sheet=name, sheets=sheets),) if guessed else ()
    if len(rows[0]) == 1 and any(isinstance(row[0], str) and row[0] for row in rows):
        lines = read_text("\n".join(str(row[0]) for row in rows), options.separator, None)
        return replace(lines, layout=replace(layout, separator=lines.layout.separator), notices=notices)
    return RawSheet([from_objects(column) for column in zip(*rows, strict=True)], layout, notices)


def _chosen_sheet(book: Any, sheets: tuple[str, ...], wanted: str | None) -> tuple[str, Any]:
    """The sheet asked for, or the first visible one with a fair share of the workbook's numbers."""
    from python_calamine import SheetVisibleEnum

    if wanted is not None and wanted not in sheets:
        raise GGMError("unknown_sheet", sheet=wanted, sheets=sheets)
    if not sheets:
        raise GGMError("empty_file")
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    names = [wanted] if wanted else [name for name in sheets if name not in hidden] or list(sheets)
    if len(names) > 1:
        weights = {name: _weight(book.get_sheet_by_name(name)) for name in names}
        # The data usually come first, so a later sheet wins only with over three times the numbers.
        names = [name for name in names if 3 * weights[name] >= max(weights.values())]
    return names[0], book.get_sheet_by_name(names[0])


def _weight(sheet: Any) -> float:
    # Only the top rows count, so that length alone does not decide. A word counts a tenth, which lets a sheet
    # of answers in words beat a cover sheet, but not a sheet of numbers.
    cells = [cell for row in sheet.to_python(nrows=100) for cell in row if cell != ""] if sheet.height else []
    return sum(1 if not isinstance(cell, str) or re.fullmatch(r"[-\d.,]+", cell) else 0.1 for cell in cells)


def _check_size(raw: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far cell in a tiny file could take all the memory."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        parts = archive.infolist()
        limits.check_unpacked(sum(part.file_size for part in parts))
        if "xl/workbook.xml" not in archive.namelist():
            raise GGMError("not_a_table")
        for part in parts:
            with archive.open(part) as stream:
                _check_extent(stream)


def _check_extent(stream: IO[bytes]) -> None:
    height = width = 0
    overlap = b""
    while block := stream.read(4 * limits.MEGABYTE):
        if places := _FILLED_CELL.findall(overlap + block):
            letters, rows = map(set, zip(*places, strict=True))
            height, width = max(height, *map(int, rows)), max(width, *map(_column_number, letters))
            limits.check_shape(height, width, workbook=True)
        # Longer than a cell's opening tag, which may be cut between two blocks.
        overlap = block[-200:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1][:5]))
