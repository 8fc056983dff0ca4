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
