"""The reader's sentences about what it assumed, and about the columns that it set aside."""

import numpy as np
from numpy.typing import NDArray

from ggm_core.text import Message


def note(code: str, /, **details: object) -> Message:
    return Message(f"reading.notice.{code}", details)


def reason(code: str, /, **details: object) -> Message:
    return Message(f"reading.reason.{code}", details)


def spans(rows: NDArray[np.intp]) -> list[str]:
    """Rows counted from 0, as runs of the numbers that a person sees.

    >>> spans(np.array([0, 1, 2, 6]))
    ['1–3', '7']
    """
    breaks = np.flatnonzero(np.diff(rows) != 1)
    runs = zip(rows[np.r_[0, breaks + 1]] + 1, rows[np.r_[breaks, -1]] + 1, strict=True)
    return [f"{first}" if first == last else f"{first}–{last}" for first, last in runs]


def excerpt(text: str, most: int = 40) -> str:
    """The start of a text on one line, to quote in a message."""
    line = " ".join(text[: 4 * most].split())
    return line if len(line) <= most else line[: most - 1] + "…"
