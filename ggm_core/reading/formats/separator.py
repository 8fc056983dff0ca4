"""Which character separates the fields of a text file."""

import csv
import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from ggm_core.reading.cells.spelling import written_number

if TYPE_CHECKING:
    from _csv import Reader

SPACE = " "
_CANDIDATES = ("\t", ";", "|", ",", SPACE)
# The start of a line shows its separator, and a wide table would be slow to judge whole.
_JUDGED_FIELDS = 20


def split(lines: Iterable[str], separator: str) -> "Reader":
    if separator == SPACE:
        lines = (" ".join(line.removeprefix("# ").split()) + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(lines: list[str]) -> str:
    """The separator that leaves the most digits in whole, readable numbers.

    Counting fields is not enough: a decimal comma splits every line evenly too.

    >>> find_separator(["1,5;2,5", "3,5;4,5"]), find_separator(["1,5 2,5"]), find_separator(["1,5, 2,5"])
    (';', ' ', ',')
    """
    scores = {mark: score for mark in _CANDIDATES if (score := _score(lines, mark))}
    others = scores.keys() - {SPACE}
    # Any prose splits at spaces, and so does a name such as "Plot 7".
    if SPACE in scores and others and (scores[SPACE][0] < 0.5 or any(_suffices(lines, m) for m in others)):
        del scores[SPACE]
    return max(scores, key=scores.__getitem__, default=",")


def _suffices(lines: list[str], separator: str) -> bool:
    """Whether it splits most lines and leaves no run of numbers in a field. A comma may be a decimal mark."""
    rows = [row for row in split(lines, separator) if row]
    settled = [row for row in rows if len(row) > 1 and not any(map(_is_run, row[:_JUDGED_FIELDS]))]
    return separator != "," and 2 * len(settled) > len(rows)


def _is_run(field: str) -> bool:
    pieces = field.split()
    return len(pieces) > 1 and all(_digits(piece)[0] for piece in pieces[:_JUDGED_FIELDS])


def _score(lines: list[str], separator: str) -> tuple[float, bool] | None:
    """The share of digits that lie in numbers, and whether the lines split evenly; None if few split."""
    if separator != SPACE and not any(separator in line for line in lines):
        return None
    try:
        rows = [row for row in split(lines, separator) if row]
    except csv.Error:
        return None
    divided = [row for row in rows if len(row) > 1]
    # Titles and notes have no separator, and may be most of the lines of a short file.
    if not divided or 4 * len(divided) < len(rows):
        return None
    counts = [_digits(field) for row in divided for field in row[:_JUDGED_FIELDS]]
    all_digits = sum(total for _, total in counts) + sum(_digits(row[0])[1] for row in rows if len(row) == 1)
    commonest = max(Counter(map(len, divided)).values())
    # The share is rounded so that near ties go to the even split, which allows for one odd line in ten.
    return round(sum(read for read, _ in counts) / max(all_digits, 1), 1), commonest >= 0.9 * len(rows)


@lru_cache(maxsize=256)
def _digits(field: str) -> tuple[int, int]:
    """How many digits are read as a number, and how many there are."""
    total = sum(map(field.count, "0123456789"))
    # No number has 40 digits, and the pattern is slow on long fields.
    readable = 0 < total < 40 and not field.endswith(",") and not math.isnan(written_number(field.strip()))
    return (total if readable else 0), total
