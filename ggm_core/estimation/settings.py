"""Every choice that an estimate depends on."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

from ggm_core.errors import GGMError
from ggm_core.model.graph import Edge
from ggm_core.statistics.sample import CORRELATIONS, MISSING

OPTIONS: dict[str, dict[str, Any]] = {
    "auto": {"gamma": 0.75},
    "ebicglasso": {"gamma": 0.5},
    "glasso": {"penalty": None, "selection": "cv"},
    "test": {"correction": "holm", "alpha": 0.05},
    "shrinkage": {},
    "full": {},
    "given": {"graph": None, "graph_from_data": False},
}
"""Each method's own options, with their defaults."""
METHODS = tuple(OPTIONS)
CHOICES = {
    "method": METHODS,
    "selection": ("cv", "stars"),
    "correction": ("holm", "bh", "none"),
    "missing": MISSING,
    "correlation": CORRELATIONS,
}
_OWNED = {option for own in OPTIONS.values() for option in own}


@dataclass(frozen=True)
class Settings:
    """An option left as ``None`` takes its method's default. One that the method has no use for is refused.

    >>> Settings("ebicglasso").gamma, Settings(graph=[("a", "b")]).method
    (0.5, 'given')
    """

    method: str = "auto"
    penalty: float | None = None
    gamma: float | None = None
    selection: str | None = None
    """How ``glasso`` chooses λ when no ``penalty`` is given."""
    correction: str | None = None
    alpha: float | None = None
    graph: tuple[Edge, ...] | None = None
    graph_from_data: bool | None = None
    """Whether ``graph`` was chosen after looking at these data, which makes its test invalid."""
    missing: str = "em"
    correlation: str = "pearson"
    covariates: tuple[str, ...] = ()
    seed: int = 0
    """For the folds of cross-validation and the subsamples of StARS."""

    def __post_init__(self) -> None:
        if self.graph is not None:
            self._set("graph", _edges(self.graph))
            self._set("method", "given" if self.method == "auto" else self.method)
        listed = [self.covariates] if isinstance(self.covariates, str) else self.covariates or ()
        self._set("covariates", tuple(dict.fromkeys(map(str, listed))))
        self._check_values()
        own = OPTIONS[self.method] | ({} if self.penalty is None else {"selection": None})
        for option in sorted(_OWNED):
            if getattr(self, option) is None:
                self._set(option, own.get(option))
            elif option not in OPTIONS[self.method]:
                owners = [method for method, options in OPTIONS.items() if option in options]
                raise GGMError("option_of_other_method", option=option, method=self.method, owners=owners)
        if self.penalty is not None and self.selection is not None:
            raise GGMError("penalty_and_selection")
        if self.method == "given" and self.graph is None:
            raise GGMError("needs_graph")

    @classmethod
    def from_mapping(cls, options: Mapping[str, Any]) -> "Settings":
        known = [field.name for field in fields(cls)]
        for option in options.keys() - set(known):
            raise GGMError("unknown_option", option=option, known=known)
        return cls(**options)

    def in_force(self) -> dict[str, Any]:
        """The arguments that give these settings."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {option: value for option, value in values.items() if value is not None}

    def changed(self, **options: Any) -> "Settings":
        """A change of method leaves the old method's own options behind."""
        kept = self.in_force()
        if options.get("method", self.method) != self.method:
            kept = {option: value for option, value in kept.items() if option not in _OWNED}
        if options.keys() & {"penalty", "selection"}:
            kept |= {"penalty": None, "selection": None}
        return self.from_mapping(kept | options)

    def _set(self, option: str, value: object) -> None:
        object.__setattr__(self, option, value)

    def _check_values(self) -> None:
        for option, known in CHOICES.items():
            value = getattr(self, option)
            if value not in known and (value is not None or option not in _OWNED):
                raise GGMError("unknown_choice", option=option, value=value, known=known)
        for option in ("penalty", "gamma", "alpha"):
            if (value := getattr(self, option)) is not None:
                if not (isinstance(value, Real) and 0 <= float(value) < float("inf")):
                    raise GGMError("not_a_size", option=option, value=value)
                self._set(option, float(value))
        if self.alpha is not None and not 0 < self.alpha < 1:
            raise GGMError("bad_alpha", value=self.alpha)
        self._set("seed", checked_count(self.seed, "seed", 0))


def checked_count(value: object, option: str, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise GGMError("not_a_count", option=option, value=value, least=least)
    return int(value)


def _edges(graph: Any) -> tuple[Edge, ...]:
    """From a ``Graph``, or from pairs of names with anything after them, such as ``Fit.edges``."""
    try:
        edges = list(getattr(graph, "edges", graph))
        if not any(isinstance(edge, str) for edge in edges):
            return tuple((str(a), str(b)) for a, b, *_ in edges)
    except (TypeError, ValueError):
        pass
    raise GGMError("needs_graph")
