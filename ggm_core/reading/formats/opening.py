"""From a file's bytes to its raw cells. The format is told from the content."""

from dataclasses import replace

from ggm_core.data.options import ReadOptions
from ggm_core.reading.formats.decoding import decode
from ggm_core.reading.formats.delimited import read_text
from ggm_core.reading.formats.spss import SPSS, read_spss
from ggm_core.reading.formats.workbook import OLD_EXCEL, ZIP, read_workbook
from ggm_core.reading.notes import note
from ggm_core.reading.raw import RawSheet, RawTable


def open_file(raw: bytes, options: ReadOptions) -> RawSheet | RawTable:
    if raw.startswith(SPSS):
        return read_spss(raw, options.encoding, options.not_missing)
    if raw.startswith((ZIP, OLD_EXCEL)):
        return read_workbook(raw, options)
    text, encoding = decode(raw, options.encoding)
    sheet = read_text(text, options.separator, encoding)
    guessed = options.encoding is None and encoding in ("gb18030", "cp1252")
    return replace(sheet, notices=(note("encoding", encoding=encoding),)) if guessed else sheet
