"""Reporting how far long work has come."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with a fraction from 0 to 1. An exception that it raises abandons the work."""


def quiet(fraction: float) -> None:
    """The callback that tells nobody."""


def within(progress: Progress, start: float, length: float, total: float = 1.0) -> Progress:
    """A callback for the stretch of the work from ``start`` to ``start + length``, out of ``total``.

    >>> within(print, 1, 2, 4)(0.5)
    0.5
    """
    return lambda fraction: progress(min(1.0, (start + length * fraction) / total))


class Meter:
    """Remembers the fraction reached, so that inner loops can repeat it without knowing it."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress, self._fraction = progress or quiet, 0.0

    def reach(self, fraction: float) -> None:
        self._fraction = max(self._fraction, fraction)
        self.pulse()

    def pulse(self) -> None:
        self._progress(self._fraction)
