"""How large a table may be. Each limit is checked before the memory that it guards is taken."""

from ggm_core.errors import GGMError

MEGABYTE = 2**20
# Streamlit's default limit on an upload.
MOST_BYTES = 200 * MEGABYTE
# A workbook is a zip file, so a small one can unpack to any size.
MOST_UNPACKED_BYTES = 400 * MEGABYTE
# About twice what an Excel sheet holds.
MOST_ROWS = 2_000_000
# Of variables. Each p × p matrix then takes 50 MB, and a fit holds several.
MOST_COLUMNS = 2_500
# Of a file, from which variables are yet to be chosen: room for the 60,000 or so genes of a human annotation.
MOST_FILE_COLUMNS = 100_000
# 40 characters for each of those columns.
LONGEST_LINE = 4_000_000
# Of an archive. Each takes about 1 KB to list, and a line in the menu of sheets.
MOST_MEMBERS = 10_000
# 480 MB as numbers.
MOST_CELLS = 60_000_000
# Lower, because a workbook's cells pass through Python objects, which take several times the memory.
MOST_WORKBOOK_CELLS = 10_000_000
# A loaded table of survey answers, which pack best, takes up to about 50 times the size of its file.
_EXPANSION = 100


def most_memory(file_size: int) -> int:
    """For the process that loads a binary file. The libraries alone take up to 150 MB.

    >>> most_memory(MEGABYTE) // MEGABYTE
    600
    """
    return min(500 * MEGABYTE + _EXPANSION * file_size, 2_500 * MEGABYTE)


def most_seconds(file_size: int) -> float:
    """Of processor time for that process: several times what the slowest format takes.

    >>> most_seconds(MEGABYTE)
    15.0
    """
    return min(10 + 5 * file_size / MEGABYTE, 180)


def check_text(characters: int, file_size: int) -> None:
    """A file may store a text once and use it in every cell."""
    if characters > min(20 * MEGABYTE + _EXPANSION * file_size, MOST_BYTES):
        raise GGMError("file_expands")


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise GGMError("file_too_large", limit=MOST_BYTES // MEGABYTE)


def check_unpacked(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise GGMError("workbook_too_large", size=size // MEGABYTE, limit=MOST_UNPACKED_BYTES // MEGABYTE)


def check_shape(rows: int, columns: int, workbook: bool = False) -> None:
    most_cells = MOST_WORKBOOK_CELLS if workbook else MOST_CELLS
    if rows > MOST_ROWS:
        raise GGMError("too_many_rows", limit=f"{MOST_ROWS:,}")
    if columns > MOST_FILE_COLUMNS:
        raise GGMError("too_many_columns", limit=f"{MOST_FILE_COLUMNS:,}")
    if rows * columns > most_cells:
        raise GGMError("too_many_cells", rows=f"{rows:,}", columns=f"{columns:,}", limit=f"{most_cells:,}")
