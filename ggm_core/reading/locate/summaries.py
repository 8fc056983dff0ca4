"""Totals, means and notes among or below the data rows."""

import re
from itertools import islice

import numpy as np

from ggm_core.model.arrays import Array
from ggm_core.reading.cells.kinds import TEXT, Indices
from ggm_core.reading.locate.profile import Profile

# Room for the eight rows of pandas' describe() and a note or two. A longer reach puts more real rows at risk.
_LONGEST_TAIL = 12
# A dozen columns do not agree by chance, and each one more is a pass over all the rows.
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


def without_tail(profile: Profile, rows: Indices) -> Indices:
    """The rows, less the notes and summaries at their end."""
    last = np.flatnonzero(profile.is_data[rows] | ((profile.missing[rows] > 0) & (profile.words[rows] == 0)))[
        -1
    ]
    rows = rows[: last + 1]
    rows = rows[: _start_of_statistics(profile, rows)]
    usual = profile.usual_values(rows)
    cut = len(rows)
    for at in range(len(rows) - 1, max(len(rows) - _LONGEST_TAIL, 1), -1):
        row, label = int(rows[at]), _label(profile, int(rows[at]))
        out_of_place = _has_word_for_number(profile, row)
        thin = profile.values[row] <= usual / 2 and profile.labels[row] > 0
        possible = bool(_POSSIBLE.fullmatch(label))
        if (
            _SURE.fullmatch(label)
            or (possible and (thin or out_of_place or _is_statistic(profile, row, rows[:at])))
            or _sums_up(profile, row, rows[:at])
        ):
            cut = at
        elif not (possible or thin or out_of_place or not profile.is_data[row]):
            break
        elif profile.filled[row - 1] == 0 and (possible or thin):
            cut = at
    return rows[:cut]


def labelled_totals(profile: Profile, rows: Indices) -> Indices:
    """The rows anywhere in the table that call themselves a total, unless "total" is a common answer."""
    first = profile.columns[0]
    worded = rows[first.kinds[rows] == TEXT]
    if not len(worded):
        return worded
    totals = worded[first.take(worded).matching(rf"(?i)^({_TOTAL})\s*[:：]?$")]
    # A subtotal stands for several rows. In over a fifth of them, "total" is an answer.
    return totals if 5 * len(totals) <= len(rows) else totals[:0]


def _start_of_statistics(profile: Profile, rows: Indices) -> int:
    """Where a closing block of several statistics begins, each taken over the rows above the block."""
    for at in range(max(len(rows) - _LONGEST_TAIL, 3), len(rows) - 1):
        above, (first, *rest) = rows[:at], rows[at:].tolist()
        named = _POSSIBLE.fullmatch(_label(profile, first)) and _is_statistic(profile, first, above)
        if (named or _sums_up(profile, first, above)) and all(
            not profile.is_data[row]
            or _SURE.fullmatch(_label(profile, row))
            or _is_statistic(profile, row, above)
            for row in rest
        ):
            return at
    return len(rows)


def _judged(profile: Profile, row: int) -> list[Array]:
    """Some of the columns in which the row has a number."""
    labelled = profile.columns[0].at(row) in _QUARTILES
    columns = (profile.columns[j].numbers for j in profile.core if j or not labelled)
    return list(islice((numbers for numbers in columns if np.isfinite(numbers[row])), _JUDGED_COLUMNS))


def _label(profile: Profile, row: int) -> str:
    """The row's first text, unless that is an answer which other rows give too."""
    if not profile.labels[row]:
        return ""
    cells = next(cells for cells in profile.columns if cells.kinds[row] == TEXT)
    return cells.at(row) if cells.among([cells.at(row)]).sum() == 1 else ""


def _has_word_for_number(profile: Profile, row: int) -> bool:
    first = profile.columns[0]
    return bool(first.kinds[row] == TEXT and 2 * np.isfinite(first.numbers).sum() > len(first))


def _is_statistic(profile: Profile, row: int, above: Indices) -> bool:
    """Whether the row is, after rounding, one and the same statistic of every column above it."""
    matches = []
    for numbers in _judged(profile, row):
        rest = numbers[above][np.isfinite(numbers[above])]
        if len(rest) > 2:
            std, count = rest.std(ddof=1), len(rest)
            moments = [rest.sum(), rest.mean(), std, rest.std(), std**2, std / np.sqrt(count), count]
            statistics = np.append(moments, np.quantile(rest, [0, 0.25, 0.5, 0.75, 1]))
            # A fiftieth of the range allows for coarse rounding. It is loose, so every column must agree.
            matches.append(np.abs(statistics - numbers[row]) <= np.ptp(rest) / 50)
    return len(matches) > 1 and bool(np.all(matches, axis=0).any())


def _sums_up(profile: Profile, row: int, above: Indices) -> bool:
    """Whether the row's numbers are the sums, or the means, of the rows above."""
    columns = _judged(profile, row)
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
        # Half a unit in the first decimal, or less in a narrow column, where an ordinary row would pass.
        slack = min(0.051, (high - low) / 400)
        is_sum, is_mean = abs(value - total) <= slack, abs(value - total / len(rest)) <= slack
        sums += is_sum and not low <= value <= high
        means += is_mean and value % 1 > 0
        misses += not (is_sum or is_mean)
        # A row of totals may hold something else under a few columns, such as ids.
        if misses > len(columns) // 4:
            return False
    # An ordinary row lies near the mean more easily than near the sum, so means need more columns.
    return sums >= 2 or means >= 3
