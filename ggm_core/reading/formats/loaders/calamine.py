"""Workbooks: .xlsx, .xlsb, .xls and .ods."""

import io
import re
from typing import Any

from ggm_core.errors import GGMError
from ggm_core.reading import limits


def load_sheet(raw: bytes, wanted: str | None) -> tuple[tuple[str, ...], str, list[list[Any]]]:
    """The names of the sheets, the name of the one that is read, and its rows."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    sheets = tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    name, sheet = _chosen_sheet(book, sheets, wanted)
    if not sheet.height:
        raise GGMError("empty_sheet", sheet=name, sheets=sheets)
    limits.check_shape(sheet.end[0] + 1, sheet.end[1] + 1, workbook=True)
    rows = sheet.to_python(skip_empty_area=False)
    limits.check_text(sum(len(cell) for row in rows for cell in row if isinstance(cell, str)), len(raw))
    return sheets, name, rows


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
