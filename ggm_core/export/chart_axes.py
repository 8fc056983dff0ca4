"""The axes of a plot on paper: their ranges, their ticks, and where a value falls."""

import html
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ggm_core.model.arrays import Array

# So that a dot at the largest value lies wholly inside.
_PADDING = 0.06


@dataclass
class Axis:
    """``spec`` is Plotly's. The range ``low`` to ``high`` is drawn from ``start`` to ``end`` on the sheet."""

    spec: dict[str, Any]
    low: float
    high: float
    start: float = 0
    end: float = 1

    @property
    def title(self) -> str:
        return html.unescape(self.spec.get("title", {}).get("text", "")).replace("<br>", " ")

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    def at(self, values: ArrayLike) -> Array:
        """Values beyond the range stop at its ends."""
        share = (_scaled(self.spec, values) - self.low) / (self.high - self.low)
        return np.asarray(self.start + np.clip(share, 0, 1) * (self.end - self.start))

    def holds(self, values: ArrayLike) -> Any:
        low, high = sorted((self.low, self.high))
        scaled, rounding = _scaled(self.spec, values), 1e-6 * (high - low)
        return (scaled >= low - rounding) & (scaled <= high + rounding)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Those that the plot lists, or else about ``most`` round values."""
        if not self.spec.get("visible", True) or not self.spec.get("showticklabels", True):
            return []
        values = self.spec["tickvals"] if "tickvals" in self.spec else self._round_values(most)
        texts = self.spec.get("ticktext") or [self._spelled(value) for value in values]
        return [(v, html.unescape(text)) for v, text in zip(values, texts, strict=True) if self.holds(v)]

    def _round_values(self, most: int) -> list[float]:
        low, high = sorted((self.low, self.high))
        if self.spec.get("type") == "log":
            return [10.0**power for power in range(int(np.ceil(low)), int(np.floor(high)) + 1)]
        least = (high - low) / max(most, 3)
        steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
        step = steps[steps >= least][0]
        return list(step * np.arange(np.ceil(low / step - 1e-6), np.floor(high / step + 1e-6) + 1))

    def _spelled(self, value: float) -> str:
        number = format(value, "z" + self.spec.get("tickformat", "g"))
        return number.replace("-", "−") + str(self.spec.get("ticksuffix", ""))


def axis_over(spec: dict[str, Any], values: ArrayLike) -> Axis:
    """With the plot's own range, or else one that holds the values.

    >>> [text for _, text in axis_over({"rangemode": "tozero"}, [0.4, 1.1]).ticks(3)]
    ['0', '0.5', '1']
    """
    if "range" in spec:
        return Axis(spec, *spec["range"])
    scaled = _scaled(spec, values)
    shown = [*scaled[np.isfinite(scaled)], *([0] if spec.get("rangemode") == "tozero" else [])] or [0]
    low, high = min(shown), max(shown)
    padding = _PADDING * (high - low) or 1
    return Axis(spec, low - padding, high + padding)


def _scaled(spec: dict[str, Any], values: ArrayLike) -> Array:
    numbers = np.asarray(values, float)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log10(numbers) if spec.get("type") == "log" else numbers
