"""Small sources for the tests of studies."""

import io

import numpy as np
import openpyxl

from ggm_core import load_example, toys
from ggm_core.export.csv_files import csv_bytes, matrix_csv
from ggm_core.study.source import Source

MARKS = load_example("marks")
NAMES = ["V1", "V2", "V3", "V4", "V5"]


def rows_file(name, seed, count=60):
    rows = toys.ar1(0.6, 5).sample(count, seed).round(3).tolist()
    labelled = ([*row, "abc"[k % 3]] for k, row in enumerate(rows))
    return Source(name, csv_bytes([[*NAMES, "arm"], *labelled]))


def matrix_file():
    return Source("cov.csv", matrix_csv(np.cov(MARKS.values.T), NAMES))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.save(file := io.BytesIO())
    return Source("book.xlsx", file.getvalue())


def rows_and_matrix():
    S = np.cov(MARKS.values.T).tolist()
    return workbook(
        Rows=[NAMES, *MARKS.values.tolist()],
        Matrix=[["", *NAMES], *([name, *row] for name, row in zip(NAMES, S, strict=True))],
    )
