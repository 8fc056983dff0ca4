"""The models on offer, each with its parameter and its usual drawing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ggm_core.figures.positions import Positions, circle
from ggm_core.lessons.fields import Steps
from ggm_core.model import toys
from ggm_core.model.arrays import Array, frozen
from ggm_core.model.editing import weakened
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Graph
from ggm_core.model.scaling import proportional_scaling

STRENGTH = Steps(0.0, 1.0, 0.05, 1.0)
Drawing = Callable[[Sequence[str]], Positions]

_TEXTBOOK_EDGES = {
    "marks": ((0, 1), (0, 2), (1, 2), (2, 3), (2, 4), (3, 4)),
    "frets": ((0, 1), (0, 2), (1, 3), (2, 3)),
}


@dataclass(frozen=True, eq=False)
class Textbook:
    """A bundled table, with its sample covariance and the fit of its well-known graph."""

    rows: Array
    sample: Gaussian
    model: Gaussian


@cache
def textbook(name: str) -> Textbook:
    """Uses NumPy alone, so that no first page waits for pandas or a compiler."""
    header, *lines = (
        (Path(__file__).parents[1] / "data" / "examples" / f"{name}.csv").read_text("utf-8").splitlines()
    )
    names, rows = header.split(","), np.loadtxt(lines, delimiter=",")
    sample = Gaussian.from_covariance(np.cov(rows.T, bias=True), rows.mean(axis=0), names)
    graph = Graph(names, [(names[i], names[j]) for i, j in _TEXTBOOK_EDGES[name]])
    return Textbook(frozen(rows), sample, proportional_scaling(sample, graph))


@dataclass(frozen=True)
class Toy:
    """``build`` takes the parameter's value and, if there are ``sizes``, the size."""

    build: Callable[..., Gaussian]
    parameter: str
    values: Steps
    drawing: Drawing = circle
    sizes: Steps | None = None


def _at(*points: tuple[float, float]) -> Drawing:
    return lambda names: dict(zip(names, points, strict=True))


def _arc(names: Sequence[str]) -> Positions:
    """Left to right, bent so that an edge between distant nodes hides no other."""
    turns = np.linspace(-1, 1, len(names)) * min(2.6, 0.4 * len(names))
    return {
        name: (float(np.sin(turn)), float(-np.cos(turn))) for name, turn in zip(names, turns, strict=True)
    }


def _hub(names: Sequence[str]) -> Positions:
    return {names[0]: (0.0, 0.0), **circle(names[1:])}


def _lattice(names: Sequence[str]) -> Positions:
    places = np.linspace(-1, 1, round(len(names) ** 0.5)).tolist()
    return dict(zip(names, [(x, y) for y in places for x in places], strict=True))


def _two_rings(names: Sequence[str]) -> Positions:
    half = len(names) // 2
    rings = ((-0.6, circle(names[:half])), (0.6, circle(names[half:])))
    return {name: (shift + 0.42 * x, 0.5 * y) for shift, ring in rings for name, (x, y) in ring.items()}


def _fitted(name: str) -> Callable[[float], Gaussian]:
    return lambda share: weakened(textbook(name).model, share)


_RHO, _POSITIVE, _EFFECT = (
    Steps(-0.9, 0.9, 0.05, 0.6),
    Steps(0.0, 0.95, 0.05, 0.5),
    Steps(-2.0, 2.0, 0.1, 1.0),
)
_UP, _DOWN = _at((-0.9, 0.7), (0.9, 0.7), (0, -0.7)), _at((-0.9, -0.7), (0.9, -0.7), (0, 0.7))

TOYS = {
    "five": Toy(
        toys.five_nodes,
        "coupling",
        Steps(-0.44, 0.44, 0.02, 0.36),
        _at((-1, -0.75), (-1, 0.45), (-0.1, 0.15), (0.75, -0.6), (1, 0.7)),
    ),
    "ar1": Toy(toys.ar1, "rho", _RHO, _arc, Steps(3, 12, 1, 5)),
    "ma1": Toy(toys.ma1, "theta", _RHO, _arc, Steps(3, 12, 1, 5)),
    "star": Toy(toys.star, "rho", _RHO, _hub, Steps(3, 12, 1, 6)),
    "cycle": Toy(toys.cycle, "coupling", Steps(-0.48, 0.48, 0.04, 0.4), circle, Steps(3, 12, 1, 6)),
    "grid": Toy(toys.grid, "coupling", Steps(-0.26, 0.26, 0.02, 0.24), _lattice, Steps(2, 5, 1, 3)),
    "blocks": Toy(toys.two_blocks, "rho", _POSITIVE, _two_rings, Steps(2, 6, 1, 3)),
    "equal": Toy(toys.equicorrelation, "rho", _POSITIVE, circle, Steps(3, 12, 1, 5)),
    "cause": Toy(toys.common_cause, "effect", _EFFECT, _UP),
    "effect": Toy(toys.common_effect, "effect", _EFFECT, _DOWN),
    "cancel": Toy(
        toys.cancelling_paths,
        "omega13",
        Steps(-0.45, 0.95, 0.05, 0.25),
        _at((-0.9, 0.7), (0, -0.7), (0.9, 0.7)),
    ),
    "flip": Toy(toys.sign_flip, "rho_xy", Steps(0.05, 0.95, 0.05, 0.3), _UP),
    "marks": Toy(
        _fitted("marks"), "strength", STRENGTH, _at((-1, -0.65), (-1, 0.65), (0, 0), (1, -0.65), (1, 0.65))
    ),
    "frets": Toy(
        _fitted("frets"), "strength", STRENGTH, _at((-0.8, -0.8), (0.8, -0.8), (-0.8, 0.8), (0.8, 0.8))
    ),
}
