"""Processor time, by one rule for every contestant."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def best_time(work: Callable[[], T], repeats: int = 5, patience: float = 3.0) -> tuple[T, float]:
    """The result, and the least seconds of ``repeats`` runs. No run starts after ``patience`` seconds."""
    times: list[float] = []
    while not times or (len(times) < repeats and sum(times) < patience):
        start = time.process_time()
        value = work()
        times.append(time.process_time() - start)
    return value, min(times)
