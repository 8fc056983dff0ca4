"""Every choice that an estimate depends on."""

from dataclasses import dataclass
from numbers import Real

from ggm_core.errors import GGMError
from ggm_core.model.graph import Edge

METHODS = ("auto", "glasso")


@dataclass(frozen=True)
class Settings:
    method: str = "auto"
    penalty: float | None = None
    gamma: float | None = None
    graph: tuple[Edge, ...] | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise GGMError("unknown_choice", option="method", value=self.method, known=METHODS)
        for option in ("penalty", "gamma"):
            value = getattr(self, option)
            if value is not None and not (isinstance(value, Real) and 0 <= float(value) < float("inf")):
                raise GGMError("not_a_size", option=option, value=value)
