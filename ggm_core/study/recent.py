"""A small cache of values, keyed by all that they were computed from."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from ggm_core.errors import GGMError

T = TypeVar("T")


class Recent:
    """Holds the outcome for the ``most`` inputs last asked about. A refusal is an outcome too."""

    def __init__(self, most: int) -> None:
        self._most, self._outcomes = most, dict[Hashable, Any]()

    def get(self, inputs: Hashable, compute: Callable[[], T]) -> T:
        try:
            outcome = self._outcomes.pop(inputs) if inputs in self._outcomes else compute()
        except GGMError as error:
            outcome = error
        self._outcomes[inputs] = outcome
        for old in list(self._outcomes)[: -self._most]:
            self._outcomes.pop(old, None)
        if isinstance(outcome, GGMError):
            raise outcome.with_traceback(None)
        return outcome
