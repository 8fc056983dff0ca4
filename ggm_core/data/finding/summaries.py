"""Totals, means and notes among or below the data rows."""

import re

import numpy as np

from ggm_core.data.cells import TEXT, Indices
from ggm_core.data.finding.survey import Survey

_LONGEST_TAIL = 12
_TOTAL = r"(grand |sub-?)?totals?|totale|totaux|gesamt|summe|insgesamt|[合总小共總] *[计計]|总和"
_MEAN = (
    r"sums?|means?|average|avg|median|std\.? ?dev\w*|standard deviation|mittelwert|moyenne"
    r"|平均[值数分]?|均值|标准差"
)
_SURE = re.compile(rf"(?i)({_TOTAL}|{_MEAN})\s*([:：]|\(.*\))?")
_POSSIBLE = re.compile(
    r"(?i)(n|m|s\.?d\.?|se|std|var\w*|min\w*|max\w*|count|range|overall|all|最[大小]值)\W*"
)


def without_tail(sheet: Survey, rows: Indices) -> Indices:
    """The rows, less the notes and summaries at their end."""
    last = np.flatnonzero(sheet.is_data[rows] | ((sheet.missing[rows] > 0) & (sheet.words[rows] == 0)))[-1]
    rows = rows[: last + 1]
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


def labelled_totals(sheet: Survey, rows: Indices) -> Indices:
    """The rows anywhere in the table that call themselves a total, unless "total" is a common answer."""
    first = sheet.columns[0]
    worded = rows[first.kinds[rows] == TEXT]
    if not len(worded):
        return worded
    totals = worded[first.take(worded).matching(rf"(?i)^({_TOTAL})\s*[:：]?$")]
    return totals if 5 * len(totals) <= len(rows) else totals[:0]


def _label(sheet: Survey, row: int) -> str:
    """The row's first text, unless that is an answer which other rows give too."""
    if not sheet.labels[row]:
        return ""
    cells = next(cells for cells in sheet.columns if cells.kinds[row] == TEXT)
    return cells.at(row) if cells.among([cells.at(row)]).sum() == 1 else ""


def _has_word_for_number(sheet: Survey, row: int) -> bool:
    first = sheet.columns[0]
    return bool(first.kinds[row] == TEXT and 2 * np.isfinite(first.numbers).sum() > len(first))


def _is_statistic(sheet: Survey, row: int, above: Indices) -> bool:
    """Whether the row is, after rounding, one and the same statistic of every column above it."""
    columns = [sheet.columns[j].numbers for j in sheet.core if np.isfinite(sheet.columns[j].numbers[row])]
    matches = []
    for numbers in columns:
        rest = numbers[above][np.isfinite(numbers[above])]
        if len(rest) > 2:
            statistics = np.array([rest.mean(), rest.std(ddof=1), rest.min(), rest.max(), len(rest)])
            matches.append(np.abs(statistics - numbers[row]) <= np.ptp(rest) / 50)
    return len(matches) > 1 and bool(np.all(matches, axis=0).any())


def _sums_up(sheet: Survey, row: int, above: Indices) -> bool:
    """Whether the row's numbers are the sums, or the means, of the rows above."""
    columns = [sheet.columns[j].numbers for j in sheet.core if np.isfinite(sheet.columns[j].numbers[row])]
    if len(columns) < 2 or len(above) < 3:
        return False
    sums = means = misses = 0
    for numbers in columns:
        value, rest = numbers[row], numbers[above]
        rest = rest[np.isfinite(rest)]
        if len(rest) < 2 or np.ptp(rest) == 0:
            continue
        slack = min(0.051, np.ptp(rest) / 400)
        is_sum, is_mean = abs(value - rest.sum()) <= slack, abs(value - rest.mean()) <= slack
        sums += is_sum and not rest.min() <= value <= rest.max()
        means += is_mean and value % 1 > 0
        misses += not (is_sum or is_mean)
        if misses > len(columns) // 4:
            return False
    return sums >= 2 or means >= 3
