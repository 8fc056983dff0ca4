"""The kinds of thing that a reader can set in a lesson."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ggm_core.figures import theme


@dataclass(frozen=True)
class Steps:
    """A number from ``low`` to ``high``."""

    low: float
    high: float
    step: float
    default: float

    @cached_property
    def options(self) -> tuple[Any, ...]:
        count = round((self.high - self.low) / self.step) + 1
        return tuple(round(self.low + k * self.step, 6) + 0 for k in range(count))

    def text(self, value: float) -> str:
        return theme.fixed(value, len(f"{self.step:g}".partition(".")[2]))

    def accepts(self, value: object) -> bool:
        kinds = (int,) if isinstance(self.step, int) else (int, float)
        return type(value) in kinds and value in self.options


@dataclass(frozen=True)
class OneOf:
    """A word, whose name is the lesson's ``option.<word>``."""

    options: tuple[Any, ...]
    default: Any

    def accepts(self, value: object) -> bool:
        return type(value) is type(self.default) and value in self.options


@dataclass(frozen=True)
class Brush(OneOf):
    """A word that says what the next click does. No picture depends on it."""


@dataclass(frozen=True)
class Variables:
    """Names from the model. ``None`` leaves the choice to the lesson."""

    default: None = None

    def accepts(self, value: object) -> bool:
        return value is None or (isinstance(value, tuple) and all(isinstance(name, str) for name in value))


Field = Steps | OneOf | Variables
