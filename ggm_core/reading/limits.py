"""How large a table may be. Each limit is checked before the memory that it guards is taken."""

from ggm_core.errors import GGMError

MEGABYTE = 2**20
# Streamlit's default limit on an upload.
MOST_BYTES = 200 * MEGABYTE
# A workbook is a zip file, so a small one can unpack to any size.
MOST_UNPACKED_BYTES = 400 * MEGABYTE
# About twice what an Excel sheet holds.
MOST_ROWS = 2_000_000
# Each p × p matrix then takes 50 MB, and a fit holds several.
MOST_COLUMNS = 2_500
# 480 MB as numbers.
MOST_CELLS = 60_000_000
# Lower, because a workbook's cells pass through Python objects, which take several times the memory.
MOST_WORKBOOK_CELLS = 10_000_000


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
    if columns > MOST_COLUMNS:
        raise GGMError("too_many_columns", limit=f"{MOST_COLUMNS:,}")
    if rows * columns > most_cells:
        raise GGMError("too_many_cells", rows=f"{rows:,}", columns=f"{columns:,}", limit=f"{most_cells:,}")
