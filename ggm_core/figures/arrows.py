"""The shapes of arrows and loops. ``web/arrows.js`` draws the same ones on the board, with ``SHAPE``."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ggm_core.model.arrays import Array


@dataclass(frozen=True)
class ArrowShape:
    # Every arrow bows to its left by this share of its length, so that it misses the opposite one.
    bow: float = 0.09
    # In pixels: the least bow that parts two short, thick arrows.
    least_bow: float = 9
    # A head is this many pixels long, and longer by so many widths of its shaft.
    head: float = 7
    head_growth: float = 1.3
    # In radii of its node: a loop's radius, and how far away its centre is. Four fifths of it then show.
    loop: float = 1.0
    loop_away: float = 1.65
    # Straight pieces in a curve. With fewer, corners show in a figure 3,000 pixels wide.
    pieces: int = 96


SHAPE = ArrowShape()


def loop_circles(
    edges: Sequence[Mapping[str, Any]], points: Mapping[str, Array], radii: Mapping[str, float]
) -> dict[str, Array]:
    """The x, y and radius of each loop. It lies in the widest gap between its node's arrows.

    >>> edges = [{"from": "a", "to": "a"}, {"from": "a", "to": "b"}]
    >>> loop_circles(edges, {"a": np.zeros(2), "b": np.array([90, 0])}, {"a": 20})["a"].round().tolist()
    [-33.0, 0.0, 20.0]
    """
    pairs, circles = [(edge["from"], edge["to"]) for edge in edges], {}
    for name in (a for a, b in pairs if a == b):
        ways = [points[b if a == name else a] - points[name] for a, b in pairs if (a == name) != (b == name)]
        angles = np.sort([np.arctan2(y, x) for x, y in ways] or [np.pi / 2])
        gaps = np.diff(angles, append=angles[0] + 2 * np.pi)
        way = angles[gaps.argmax()] + gaps.max() / 2
        centre = points[name] + SHAPE.loop_away * radii[name] * np.array([np.cos(way), np.sin(way)])
        circles[name] = np.r_[centre, SHAPE.loop * radii[name]]
    return circles


def bowed(start: Array, end: Array) -> Array:
    """Points from one centre to the other.

    >>> there, back = bowed(np.zeros(2), np.array([200, 0])), bowed(np.array([200, 0]), np.zeros(2))
    >>> round(there[48, 1]), round(back[48, 1])
    (-18, 18)
    """
    t, (dx, dy) = np.linspace(0, 1, SHAPE.pieces + 1)[:, None], end - start
    bow = max(SHAPE.bow, SHAPE.least_bow / (np.hypot(dx, dy) or 1))
    return np.asarray(start + t * (end - start) + 4 * t * (1 - t) * bow * np.array([dy, -dx]))


def looped(node: Array, circle: Array) -> Array:
    """Points round a loop, from inside its node and back.

    >>> looped(np.zeros(2), np.array([30, 0, 20]))[[0, 48], 0].round().tolist()
    [10.0, 50.0]
    """
    dx, dy = node - circle[:2]
    angles = np.arctan2(dy, dx) + np.linspace(0, 2 * np.pi, SHAPE.pieces + 1)
    return np.asarray(circle[:2] + circle[2] * np.column_stack([np.cos(angles), np.sin(angles)]))


def shaft_and_head(curve: Array, end: Array, radius: float, width: float) -> tuple[Array, Array]:
    """The curve as far as its head, and the head's corners. The tip touches the node at ``end``.

    >>> shaft, head = shaft_and_head(np.linspace([0, 0], [100, 0], 101), np.array([100, 0]), 19.5, 2)
    >>> head[0].tolist(), shaft[-1].tolist()
    ([80.0, 0.0], [70.0, 0.0])
    """
    length = SHAPE.head + SHAPE.head_growth * width
    tip = np.flatnonzero(np.linalg.norm(curve - end, axis=1) > radius).max(initial=1)
    base = np.flatnonzero(np.linalg.norm(curve[:tip] - curve[tip], axis=1) > length).max(initial=0)
    dx, dy = curve[tip] - curve[base]
    across = np.array([dy, -dx]) * length / 2 / (np.hypot(dx, dy) or 1)
    return curve[: base + 1], np.array([curve[tip], curve[base] + across, curve[base] - across])
