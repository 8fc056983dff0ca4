"""The rule for where a node's name goes: on the side that its edges leave emptiest, if that side is free.

Exports and pyvis networks apply it here. The board must apply it again whenever a node is dragged, so it
receives ``RULE`` with its data, and a browser test holds ``web/labels.js`` to the boxes of ``label_boxes``.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ggm_core.model.arrays import Array


@dataclass(frozen=True)
class LabelRule:
    """A side's crowding is the cosine of its angle to the node's nearest edge."""

    # Below, above, right, left and the corners. The earlier side wins a tie.
    sides: tuple[tuple[float, float], ...] = (
        *((0, 1), (0, -1), (1, 0), (-1, 0)),
        *((0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7)),
    )
    # An edge 70° or more away misses the name, so all such sides count as equally empty.
    clear: float = 0.35
    # Added to the crowding of a side that is off centre, where a name is more easily taken for a neighbour's.
    off_centre: float = 0.2
    # Pixels between a node and its name, which keep the name's halo off the node's outline.
    gap: float = 3
    # Half the height of a line in ems, with room for descenders and Chinese characters.
    half_height: float = 0.58


RULE = LabelRule()


def place_labels(
    edges: Sequence[Mapping[str, Any]],
    points: Mapping[str, Array],
    radii: Array,
    widths: Sequence[float],
    size: float,
    centred: bool = False,
    loops: Mapping[str, Array] | None = None,
) -> Array:
    """A box for each node's name, free or not. ``centred`` allows only the sides above and below.

    Names keep off the ``loops``, each an x, y and radius.
    """
    neighbours: dict[str, list[Array]] = {name: [] for name in points}
    for edge in edges:
        neighbours[edge["from"]].append(points[edge["to"]])
        neighbours[edge["to"]].append(points[edge["from"]])
    taken = np.column_stack([list(points.values()), radii, radii])
    for name, circle in (loops or {}).items():
        neighbours[name].append(circle[:2])
        taken = np.vstack([taken, circle[[0, 1, 2, 2]]])
    for k, (name, point) in enumerate(points.items()):
        boxes = label_boxes(point, radii[k], np.array(neighbours[name]), widths[k], size)
        if centred:
            boxes = boxes[boxes[:, 0] == point[0]]
        taken = np.vstack([taken, first_free(boxes, np.delete(taken, k, axis=0))])
    return taken[-len(points) :]


def label_boxes(point: Array, radius: float, neighbours: Array, width: float, size: float) -> Array:
    """A name's possible boxes, emptiest side first. A row is x, y, half the width and half the height.

    >>> below = np.array([[0.0, 50.0]])
    >>> label_boxes(np.zeros(2), 10, below, width=40, size=10)[0].round(1).tolist()
    [0.0, -18.8, 20.0, 5.8]
    """
    sides, half = np.array(RULE.sides), np.array([width / 2, size * RULE.half_height])
    offsets = np.reshape(neighbours, (-1, 2)) - point
    lengths = np.linalg.norm(offsets, axis=1, keepdims=True)
    ways = offsets / np.where(lengths > 0, lengths, 1)
    crowding = (sides @ ways.T).max(axis=1, initial=RULE.clear)
    crowding += np.where(sides[:, 0] != 0, RULE.off_centre, 0)
    sides = sides[np.argsort(crowding, kind="stable")]
    centres = point + sides * radius + np.sign(sides) * (half + RULE.gap)
    return np.column_stack([centres, np.broadcast_to(half, centres.shape)])


def first_free(boxes: Array, taken: Array) -> Array:
    """The first box that meets none of those ``taken``, or else the one that covers least of them."""
    centres, halves = boxes[:, None, :2], boxes[:, None, 2:]
    low = np.maximum(centres - halves, taken[:, :2] - taken[:, 2:])
    high = np.minimum(centres + halves, taken[:, :2] + taken[:, 2:])
    overlap = np.maximum(high - low, 0)
    return np.asarray(boxes[overlap.prod(axis=2).sum(axis=1).argmin()])
