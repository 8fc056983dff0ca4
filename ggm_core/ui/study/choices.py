"""The settings as the widgets hold them: every method keeps its own options while another is in use."""

from dataclasses import dataclass, field
from typing import Any

from ggm_core.data.dataset import Dataset
from ggm_core.estimation.settings import OPTIONS, Settings

FIXED = "fixed"
"""Beside "cv" and "stars": λ is the one that the visitor gave."""
_COMMON = ("method", "missing", "correlation", "covariates", "seed")


def _own_defaults() -> dict[str, dict[str, Any]]:
    own = {method: dict(options) for method, options in OPTIONS.items()}
    own["glasso"]["penalty"], own["given"]["graph"] = 0.1, ()
    return own


@dataclass
class Choices:
    common: dict[str, Any] = field(
        default_factory=lambda: {name: getattr(Settings(), name) for name in _COMMON}
    )
    own: dict[str, dict[str, Any]] = field(default_factory=_own_defaults)

    def settings(self, data: Dataset) -> Settings:
        """Edges and covariates whose columns are gone are left out, and come back with them."""
        common, own = dict(self.common), dict(self.own[self.common["method"]])
        known = {column.name for column in data.columns}
        common["covariates"] = [name for name in common["covariates"] if name in known]
        if "selection" in own:
            own |= {"selection": None} if own["selection"] == FIXED else {"penalty": None}
        if "graph" in own:
            drawn = set(data.names) - set(common["covariates"])
            own["graph"] = [edge for edge in own["graph"] if drawn.issuperset(edge)]
        return Settings(**common, **own)

    def adopt(self, settings: Settings) -> None:
        chosen = settings.in_force()
        self.common.update({name: chosen.pop(name) for name in _COMMON})
        self.own[settings.method].update(chosen)
        if settings.penalty is not None:
            self.fix_penalty(settings.penalty)

    def fix_penalty(self, penalty: float) -> None:
        self.common["method"] = "glasso"
        self.own["glasso"].update(selection=FIXED, penalty=penalty)
