"""Totals, means and notes among or below the data rows."""

import re
from itertools import islice

import numpy as np

from ggm_core.model.arrays import Array
from ggm_core.reading.cells.kinds import TEXT, Indices
from ggm_core.reading.locate.profile import Profile

_LONGEST_TAIL = 12
_JUDGED_COLUMNS = 12
_QUARTILES = ("25%", "50%", "75%")
_TOTAL = r"(grand |sub-?)?totals?|totale|totaux|gesamt|summe|insgesamt|[合总小共總] *[计計]|总和"
_MEAN = (
    r"sums?|means?|average|avg|median|std\.? ?dev\w*|standard deviation|mittelwert|moyenne"
    r"|平均[值数分]?|均值|标准差"
)
_SURE = re.compile(rf"(?i)({_TOTAL}|{_MEAN})\s*([:：]|\(.*\))?")
_POSSIBLE = re.compile(
    r"(?i)(n|m|s\.?d\.?|se|std|var\w*|min\w*|max\w*|count|range|overall|all|最[大小]值)\W*"
)


def without_tail(sheet: Profile, rows: Indices) -> Indices:
    """The rows, less the notes and summaries at their end."""
    last = np.flatnonzero(sheet.is_data[rows] | ((sheet.missing[rows] > 0) & (sheet.words[rows] == 0)))[-1]
    rows = rows[: last + 1]
    rows = rows[: _start_of_statistics(sheet, rows)]
    usual = sheet.usual_values(rows)
    cut = len(rows)
    for at in range(len(rows) - 1, max(len(rows) - _LONGEST_TAIL, 1), -1):
        row, label = int(rows[at]), _label(sheet, int(rows[at]))
        out_of_place = _has_word_for_number(sheet, row)
        thin = sheet.values[row] <= usual / 2 and sheet.labels[row] > 0
        possible = bool(_POSSIBLE.fullmatch(label))
        if (
            _SURE.fullmatch(label)
            or (possible and (thin or out_of_place or _is_statistic(sheet, row, rows[:at])))
            or _sums_up(sheet, row, rows[:at])
        ):
            cut = at
        elif not (possible or thin or out_of_place or not sheet.is_data[row]):
            break
        elif sheet.filled[row - 1] == 0 and (possible or thin):
            cut = at
    return rows[:cut]


def labelled_totals(sheet: Profile, rows: Indices) -> Indices:
    """The rows anywhere in the table that call themselves a total, unless "total" is a common answer."""
    first = sheet.columns[0]
    worded = rows[first.kinds[rows] == TEXT]
    if not len(worded):
        return worded
    totals = worded[first.take(worded).matching(rf"(?i)^({_TOTAL})\s*[:：]?$")]
    return totals if 5 * len(totals) <= len(rows) else totals[:0]


def _start_of_statistics(sheet: Profile, rows: Indices) -> int:
    """Where a closing block of several statistics begins, each taken over the rows above the block."""
    for at in range(max(len(rows) - _LONGEST_TAIL, 3), len(rows) - 1):
        above, (first, *rest) = rows[:at], rows[at:].tolist()
        named = _POSSIBLE.fullmatch(_label(sheet, first)) and _is_statistic(sheet, first, above)
        if (named or _sums_up(sheet, first, above)) and all(
            not sheet.is_data[row] or _SURE.fullmatch(_label(sheet, row)) or _is_statistic(sheet, row, above)
            for row in rest
        ):
            return at
    return len(rows)


def _judged(sheet: Profile, row: int) -> list[Array]:
    """Some of the columns in which the row has a number."""
    labelled = sheet.columns[0].at(row) in _QUARTILES
    columns = (sheet.columns[j].numbers for j in sheet.core if j or not labelled)
    return list(islice((numbers for numbers in columns if np.isfinite(numbers[row])), _JUDGED_COLUMNS))


def _label(sheet: Profile, row: int) -> str:
    """The row's first text, unless that is an answer which other rows give too."""
    if not sheet.labels[row]:
        return ""
    cells = next(cells for cells in sheet.columns if cells.kinds[row] == TEXT)
    return cells.at(row) if cells.among([cells.at(row)]).sum() == 1 else ""


def _has_word_for_number(sheet: Profile, row: int) -> bool:
    first = sheet.columns[0]
    return bool(first.kinds[row] == TEXT and 2 * np.isfinite(first.numbers).sum() > len(first))


def _is_statistic(sheet: Profile, row: int, above: Indices) -> bool:
    """Whether the row is, after rounding, one and the same statistic of every column above it."""
    matches = []
    for numbers in _judged(sheet, row):
        rest = numbers[above][np.isfinite(numbers[above])]
        if len(rest) > 2:
            std, count = rest.std(ddof=1), len(rest)
            moments = [rest.sum(), rest.mean(), std, rest.std(), std**2, std / np.sqrt(count), count]
            statistics = np.append(moments, np.quantile(rest, [0, 0.25, 0.5, 0.75, 1]))
            matches.append(np.abs(statistics - numbers[row]) <= np.ptp(rest) / 50)
    return len(matches) > 1 and bool(np.all(matches, axis=0).any())


def _sums_up(sheet: Profile, row: int, above: Indices) -> bool:
    """Whether the row's numbers are the sums, or the means, of the rows above."""
    columns = _judged(sheet, row)
    if len(columns) < 2 or len(above) < 3:
        return False
    sums = means = misses = 0
    for numbers in columns:
        value, rest = numbers[row], numbers[above]
        if np.isnan(total := rest.sum()):
            rest = rest[np.isfinite(rest)]
            total = rest.sum()
        if len(rest) < 2 or (low := rest.min()) == (high := rest.max()):
            continue
        slack = min(0.051, (high - low) / 400)
        is_sum, is_mean = abs(value - total) <= slack, abs(value - total / len(rest)) <= slack
        sums += is_sum and not low <= value <= high
        means += is_mean and value % 1 > 0
        misses += not (is_sum or is_mean)
        if misses > len(columns) // 4:
            return False
    return sums >= 2 or means >= 3
