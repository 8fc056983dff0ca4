"""Small distributions on {0, 1}ᵖ, held as a full table so that every claim is checked by enumeration."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import ArrayLike

from ggm_core.errors import GGMError
from ggm_core.model.arrays import Array, frozen
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Graph
from ggm_core.model.names import Names, checked_names, disjoint, positions

# 65,536 states. Each further variable doubles the time and memory of every check.
MOST_VARIABLES = 16
# Above the rounding error of a sum over all the states, and below any dependence worth showing.
_ROUNDING = 1e-10


def checked_size(size: int) -> int:
    if size > MOST_VARIABLES:
        raise GGMError("too_many_to_enumerate", count=size, most=MOST_VARIABLES)
    return size


@dataclass(frozen=True, eq=False)
class BinaryModel:
    """``table[x1, x2, …]`` is the probability of that state.

    >>> model = BinaryModel.from_weights([[1, 2], [2, 4]])
    >>> model.independent("x1", "x2"), model.is_positive
    (True, True)
    """

    names: tuple[str, ...]
    table: Array

    @classmethod
    def from_weights(cls, weights: ArrayLike, names: Sequence[str] | None = None) -> "BinaryModel":
        table = np.asarray(weights, dtype=float)
        if set(table.shape) != {2} or not (table.min() >= 0 and 0 < table.sum() < np.inf):
            raise GGMError("bad_weights")
        return cls(checked_names(names, checked_size(table.ndim)), frozen(table / table.sum()))

    @property
    def is_positive(self) -> bool:
        return bool(self.table.min() > 0)

    def margin(self, names: Names) -> Array:
        """The table summed over the other variables, whose axes stay with length 1."""
        axes = positions(self.names, names)
        return np.asarray(
            self.table.sum(tuple(i for i in range(len(self.names)) if i not in axes), keepdims=True)
        )

    def independent(self, a: Names, b: Names, given: Names = ()) -> bool:
        """Whether p(a, b, c) p(c) = p(a, c) p(b, c) in every state."""
        first, second, held = ([self.names[i] for i in part] for part in disjoint(self.names, a, b, given))
        joint = self.margin(first + second + held) * self.margin(held)
        return np.allclose(
            joint, self.margin(first + held) * self.margin(second + held), rtol=_ROUNDING, atol=0
        )

    def mixed(self, share: float) -> "BinaryModel":
        """With probability ``share``, a uniformly random state instead."""
        return BinaryModel.from_weights((1 - share) * self.table + share / self.table.size, self.names)

    def moments(self) -> Gaussian:
        """The Gaussian with the mean and covariance of the spins 2x − 1."""
        spins = np.array(list(product((-1.0, 1.0), repeat=len(self.names))))
        mean = self.table.ravel() @ spins
        centred = spins - mean
        return Gaussian.from_covariance(centred.T * self.table.ravel() @ centred, mean, self.names)

    def mobius_terms(self) -> dict[tuple[str, ...], float]:
        """φ_A = Σ_{B ⊆ A} (−1)^|A∖B| log p(1 on B, 0 elsewhere), so that log p(x) = Σ_A φ_A Π_{i ∈ A} x_i.

        >>> round(BinaryModel.from_weights([[1, 1], [1, np.e]]).mobius_terms()["x1", "x2"], 9)
        1.0
        """
        if not self.is_positive:
            raise GGMError("needs_positive_table")
        terms, size = np.log(self.table), len(self.names)
        for axis in range(size):
            terms = np.diff(terms, axis=axis, prepend=0)
        terms[np.abs(terms) < _ROUNDING] = 0.0
        subsets = (subset for count in range(size + 1) for subset in combinations(self.names, count))
        return {subset: float(terms[tuple(int(name in subset) for name in self.names)]) for subset in subsets}

    def forced_support(self, graph: Graph) -> Array:
        """1 at the states to which any product over the cliques that covers this support must give mass.

        A clique's potential is positive wherever its margin is, so a product is positive wherever all are.
        """
        forced = np.ones(self.table.shape)
        for clique in graph.cliques():
            forced = forced * (self.margin(clique) > 0)
        return forced


def coin_example() -> tuple[BinaryModel, Graph]:
    """x = y = z, one fair coin, on the graph whose one edge is y–z: pairwise Markov, but not local.

    >>> model, graph = coin_example()
    >>> model.independent("x", "y", given="z"), model.independent("x", ["y", "z"])
    (True, False)
    """
    return _uniform_on(["000", "111"], "xyz"), Graph("xyz", ["yz"])


def moussouris_example() -> tuple[BinaryModel, Graph]:
    """Eight states on a four-cycle: globally Markov, yet no product over the edges.

    >>> model, graph = moussouris_example()
    >>> int(np.count_nonzero(model.table)), int(model.forced_support(graph).sum())
    (8, 16)
    """
    model = _uniform_on(["0000", "1000", "1100", "1110", "1111", "0111", "0011", "0001"], None)
    return model, Graph(model.names, zip(model.names, np.roll(model.names, 1).tolist(), strict=True))


def _uniform_on(states: Sequence[str], names: Sequence[str] | None) -> BinaryModel:
    table = np.zeros((2,) * len(states[0]))
    for state in states:
        table[tuple(map(int, state))] = 1
    return BinaryModel.from_weights(table, names)
