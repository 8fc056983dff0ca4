"""Which character separates the fields of a text file."""

import csv
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ggm_core.reading.cells.spelling import written_number

SPACE = " "
_CANDIDATES = ("\t", ";", "|", ",", SPACE)
# The start of a line shows its separator, and a wide table would be slow to judge whole.
_JUDGED_FIELDS = 20


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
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
    if len(scores) > 1 and SPACE in scores and scores[SPACE][0] < 0.5:
        del scores[SPACE]  # Any prose splits at spaces.
    return max(scores, key=scores.__getitem__, default=",")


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
