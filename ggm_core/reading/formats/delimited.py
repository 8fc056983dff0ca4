"""Text files and pasted text: fields between commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from ggm_core.data.layout import FileLayout
from ggm_core.errors import GGMError
from ggm_core.reading import limits
from ggm_core.reading.cells.kinds import TEXT, Cells, Indices, from_texts
from ggm_core.reading.formats.separator import SPACE, find_separator, split
from ggm_core.reading.raw import RawSheet

# Characters from which the form of a file is guessed.
_HEAD = 200_000
# Enough that a few odd lines are outvoted. Each one is parsed in Python for every candidate separator.
_SAMPLE_LINES = 24
# Cells held as Python strings at once, which bounds the memory that a ragged file takes.
_BATCH_CELLS = 200_000
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*$', re.MULTILINE | re.IGNORECASE)
_WRAPPED = re.compile(r'^"((?:[^"\n]|"")*+)"[,;\t]*$', re.MULTILINE)


def read_text(text: str, separator: str | None, encoding: str | None) -> RawSheet:
    text = _tidied(text)
    _check_lines(text)
    text = _unwrapped(text)
    if (declared := _DECLARED.match(text)) and declared[1].isascii() and declared[1] != '"':
        separator, text = separator or declared[1], text[declared.end() :]
    separator = separator or find_separator(_sample(text))
    if separator == "," and "," not in text:
        text = text.replace("，", ",")  # What a Chinese keyboard types.
    fields, widths = _rectangle(text, separator), None
    if fields is None:
        fields, widths = _ragged(text, separator)
    columns = from_texts(fields)
    if '"' in text:
        _check_quotes(columns, separator)
    return RawSheet(columns, FileLayout("text", encoding, separator), widths=widths)


def _tidied(text: str) -> str:
    """With one kind of line end and no padding characters. What is not a table of text is refused."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    head = text[:10_000]
    # About a tenth of random bytes are such characters, and next to none of a text.
    if len(_CONTROL.findall(head)) > len(head) / 100 or re.match(
        r'\s*(%PDF|<\?xml|<!DOC|<html|\[?\s*\{")', head
    ):
        raise GGMError("not_a_table")
    if "\0" in text or "\x1a" in text:
        text = text.replace("\0", "").replace("\x1a", "")
    if not text or text.isspace():
        raise GGMError("empty_file")
    return text


def _check_lines(text: str) -> None:
    start = 0
    while len(text) - start > limits.LONGEST_LINE:
        end = text.rfind("\n", start, start + limits.LONGEST_LINE + 1)
        if end < 0:
            raise GGMError("long_line", row=text.count("\n", 0, start) + 1)
        start = end + 1


def _sample(text: str) -> list[str]:
    """Lines from the start of the text, spread out so that a long preamble does not speak for the file."""
    head = text[: 2 * limits.LONGEST_LINE if text.find("\n", 0, _HEAD // 4) < 0 else _HEAD]
    lines = [line for line in head.split("\n", 400)[:400] if line.strip(" \t,;")]
    return [line[:2_000] + "\n" for line in lines[:: max(1, len(lines) // _SAMPLE_LINES)]]


def _unwrapped(text: str) -> str:
    """Undo what a spreadsheet does to a CSV file that it took for one column: each whole line in quotes."""
    lines = [line for line in text[:_HEAD].split("\n", 50)[:50] if line]
    wrapped = [match for line in lines if (match := _WRAPPED.match(line)) and re.search("[,;\t| ]", match[1])]
    if 2 * len(wrapped) <= len(lines):
        return text
    limits.check_shape(text.count("\n"), 1)
    return _WRAPPED.sub(lambda line: line[1].replace('""', '"'), text)


def _rectangle(text: str, separator: str) -> list[Any] | None:
    """The columns by Arrow's fast parser, which needs as many fields on every line as on the first."""
    raw = text.encode(errors="replace")
    height = int(sum(np.count_nonzero(part == ord("\n")) for part in _blocks(raw)))
    limits.check_shape(height, 1)
    if separator == SPACE or f'{separator} "' in text[:_HEAD]:
        return None
    width = len(next(_records(text[: limits.LONGEST_LINE].partition("\n")[0], separator), []))
    limits.check_shape(height, width)
    names = [str(j) for j in range(max(width, 1))]
    types = dict.fromkeys(names, pa.string())
    # Each block makes an array for each column, so the blocks of a wide table are larger.
    block = max(limits.MEGABYTE, 2_000 * width)
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(raw),
            arrow_csv.ReadOptions(use_threads=False, column_names=names, block_size=block),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                check_utf8=False, column_types=types, null_values=[""], strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid:
        return None
    return [column.combine_chunks() for column in table.columns]


def _blocks(raw: bytes) -> Iterator[Any]:
    everything = np.frombuffer(raw, np.uint8)
    return (everything[start : start + 2**20] for start in range(0, len(raw), 2**20))


def _ragged(text: str, separator: str) -> tuple[list[Any], Indices]:
    """The columns, with short lines filled up, and the number of fields on each line."""
    batches = []
    height = width = 0
    for batch in _batches(_records(text, separator)):
        height, width = height + len(batch), max(width, *map(len, batch))
        limits.check_shape(height, width)
        batches.append(pa.array(batch, pa.list_(pa.string())))
    if width == 0:
        raise GGMError("empty_file")
    rows = pa.concat_arrays(batches)
    fields, starts = rows.values, rows.offsets.to_numpy()
    widths = np.diff(starts).astype(np.intp)
    return [fields.take(pa.array(starts[:-1] + j, mask=widths <= j)) for j in range(width)], widths


def _batches(records: Iterator[list[str]]) -> Iterator[list[list[str]]]:
    batch, cells = [], 0
    for record in records:
        batch.append(record)
        cells += len(record) + 1
        if cells >= _BATCH_CELLS:
            yield batch
            batch, cells = [], 0
    if batch:
        yield batch


def _records(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="\n")
    reader = split(lines, separator)
    row = finished = 0
    try:
        for record in reader:
            row, finished = row + 1, reader.line_num
            limits.check_shape(1, len(record))
            yield record
    except csv.Error:
        # A field is too long. Only a quotation mark can have carried it past the end of a line.
        raise GGMError(
            "unclosed_quote" if reader.line_num > finished + 1 else "long_line", row=row + 1
        ) from None


def _check_quotes(columns: list[Cells], separator: str) -> None:
    """Refuse a cell that has swallowed rows of the table, which is what an unclosed quote does."""
    for cells in columns:
        if not (cells.kinds == TEXT).any():
            continue
        for row in np.flatnonzero(cells.matching("\n")):
            for line in cells.at(row).split("\n", 4)[1:4]:
                fields = line.split(None if separator == SPACE else separator)
                numeric = sum(bool(re.fullmatch(r"[-+\d.,]+", field)) for field in fields)
                # A real answer may span lines, but its lines do not split into numbers as a row does.
                if numeric >= 2 and (len(fields) == len(columns) or 2 * numeric > len(fields)):
                    raise GGMError("unclosed_quote", row=int(row) + 1)
