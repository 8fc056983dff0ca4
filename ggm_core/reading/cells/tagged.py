"""Numbers that carry something with them: a percent sign, a unit or the label of an answer."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ggm_core.data.column import MOST_LEVELS
from ggm_core.model.arrays import Array
from ggm_core.reading.cells.kinds import STORED, STYLED, TEXT, Cells, Mask, from_texts

_WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]* ?([^\W\d_][^\d\s]{0,7}|°[CF]?)")
_NUMBER_FIRST = re.compile(r"\(?([-+]?\d\d?)\s*[-–=:.)(（、：]\s*[^\W\d].*", re.DOTALL)
_NUMBER_LAST = re.compile(r"[^\W\d]\D*[(（=]\s*([-+]?\d\d?)[)）]?")
_ANCHOR = re.compile(r"([-+]?\d\d?)\s+[^\W\d]\D*")


def without_labels(cells: Cells) -> Cells | None:
    """With answers such as "5 - Strongly agree" read as their numbers, if all the text is of that kind."""
    worded = cells.kinds == TEXT
    answers = cells.distinct(worded, MOST_LEVELS + 1)
    bare = np.unique(cells.numbers[cells.kinds >= STORED])
    if len(answers) + len(bare) > MOST_LEVELS:
        return None
    patterns = (_NUMBER_FIRST, _NUMBER_LAST, _ANCHOR) if len(bare) > 1 else (_NUMBER_FIRST, _NUMBER_LAST)
    matches = [
        next(filter(None, (pattern.fullmatch(answer) for pattern in patterns)), None) for answer in answers
    ]
    scores = [float(match[1]) for match in matches if match]
    if len(set(scores)) < len(answers):
        return None
    places = pc.index_in(cells.text.filter(worded), pa.array(answers)).to_numpy()
    return _with_numbers(cells, worded, np.array(scores)[places])


def without_unit(cells: Cells) -> tuple[Cells, str] | None:
    """With "12 kg" read as 12, if most cells end in a unit and it is always the same one."""
    worded = cells.kinds == TEXT
    # A sample is enough to find the unit; every cell is matched against it below.
    units = {match[1] for text in cells.distinct(worded, 200) if (match := _WITH_UNIT.fullmatch(text))}
    if len(units) != 1:
        return None
    unit = units.pop()
    ending = worded & cells.matching(rf"^[-+−]?\d[\d.]* ?\Q{unit}\E$|^[-+−]?\d+,\d\d? ?\Q{unit}\E$")
    if 2 * ending.sum() <= np.count_nonzero(cells.kinds >= TEXT):
        return None
    numbers = from_texts([pc.utf8_slice_codeunits(cells.text.filter(ending), 0, -len(unit))])[0].numbers
    ending[ending] = np.isfinite(numbers)
    return _with_numbers(cells, ending, numbers[np.isfinite(numbers)]), unit


def in_percent(cells: Cells) -> tuple[Cells, str] | None:
    """12% is 12, unless the column's other cells are fractions. Also returns which of the two it is."""
    percent = (cells.kinds == STYLED) & cells.matching("[%％]")
    if not percent.any():
        return None
    others = np.abs(cells.numbers[(cells.kinds >= STORED) & ~percent])
    if len(others) and 0 < others.max() <= 1 < np.abs(cells.numbers[percent]).max():
        return replace(cells, numbers=np.where(percent, cells.numbers / 100, cells.numbers)), "fraction"
    return cells, "percent"


def _with_numbers(cells: Cells, where: Mask, numbers: Array) -> Cells:
    filled = cells.numbers.copy()
    filled[where] = numbers
    return Cells(np.where(where, np.int8(STORED), cells.kinds), filled, cells.text)
