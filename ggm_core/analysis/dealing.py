"""Which rows may change groups together, and with which others."""

from dataclasses import dataclass

import numpy as np

from ggm_core.analysis.units import BLOCKS, FEWEST_PEOPLE, PEOPLE, ROWS, block_length, blocks, shuffled
from ggm_core.statistics.dependence.clock import Indices

SWAPS = "swaps"
DEALS = (ROWS, PEOPLE, SWAPS, BLOCKS)


@dataclass(frozen=True, eq=False)
class Deal:
    """``unit`` is each row's person or block. The ``first`` so many rows are those of the first group.

    Each group keeps its number of rows, so one unit may be cut in two.

    >>> Deal(SWAPS, np.array([0, 1, 2, 0, 1, 2]), 3).order(np.random.default_rng(1)).tolist()
    [0, 4, 5, 3, 1, 2]
    """

    kind: str
    unit: Indices
    first: int

    def order(self, rng: np.random.Generator) -> Indices:
        """The row that takes each place."""
        if self.kind == ROWS:
            return rng.permutation(len(self.unit))
        if self.kind != SWAPS:
            return shuffled(self.unit, rng)
        order, people = np.arange(len(self.unit)), self.unit.max() + 1
        sides = np.split(self.unit, [self.first])
        sizes = [np.bincount(side, minlength=people) for side in sides]
        shared = np.minimum(*sizes)
        # Someone with more rows in one group swaps a run of them, as long as all their rows in the other.
        swapped, runs = shared * rng.integers(2, size=people), []
        for side, size in zip(sides, sizes, strict=True):
            by_person = np.argsort(side, kind="stable")
            start = np.cumsum(size) - size + rng.integers(size - shared + 1)
            place = np.arange(len(side)) - start[side[by_person]]
            runs.append(by_person[(place >= 0) & (place < swapped[side[by_person]])])
        order[runs[0]], order[runs[1] + self.first] = runs[1] + self.first, runs[0]
        alone = np.flatnonzero(shared[self.unit] == 0)
        order[alone] = alone[shuffled(self.unit[alone], rng)]
        return order


def deal_of(person: Indices, first: int) -> Deal:
    """For dependent rows: the first group's and then the second's, each by person and time.

    >>> deal_of(np.tile(np.arange(20), 2), 20).kind, deal_of(np.zeros(200, int), 80).kind
    ('swaps', 'blocks')
    """
    if person.max() + 1 >= FEWEST_PEOPLE:
        return Deal(SWAPS if np.isin(person[:first], person[first:]).any() else PEOPLE, person, first)
    apart = 2 * person + (np.arange(len(person)) >= first)
    return Deal(BLOCKS, blocks(apart, block_length(min(first, len(person) - first))), first)
