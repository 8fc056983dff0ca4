"""Numbers that carry something with them: a percent sign or a unit."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ggm_core.model.arrays import Array
from ggm_core.reading.cells.kinds import STORED, STYLED, TEXT, Cells, Mask, from_texts

_WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]* ?([^\W\d_][^\d\s]{0,7}|°[CF]?)")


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
    return with_numbers(cells, ending, numbers[np.isfinite(numbers)]), unit


def in_percent(cells: Cells) -> tuple[Cells, str] | None:
    """12% is 12, unless the column's other cells are fractions. Also returns which of the two it is."""
    percent = (cells.kinds == STYLED) & cells.matching("[%％]")
    if not percent.any():
        return None
    others = np.abs(cells.numbers[(cells.kinds >= STORED) & ~percent])
    if len(others) and 0 < others.max() <= 1 < np.abs(cells.numbers[percent]).max():
        return replace(cells, numbers=np.where(percent, cells.numbers / 100, cells.numbers)), "fraction"
    return cells, "percent"


def with_numbers(cells: Cells, where: Mask, numbers: Array) -> Cells:
    """With these cells holding these numbers, whatever their text."""
    filled = cells.numbers.copy()
    filled[where] = numbers
    return Cells(np.where(where, np.int8(STORED), cells.kinds), filled, cells.text)
