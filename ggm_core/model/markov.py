"""The three Markov properties: what a graph claims, and whether a distribution agrees."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

from ggm_core.errors import GGMError
from ggm_core.model.discrete import BinaryModel
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Graph

PROPERTIES = ("pairwise", "local", "global")
# 4⁷ = 16,384 ways to choose the three sets, most of which need a search of the graph.
_MOST_FOR_GLOBAL = 7


@dataclass(frozen=True)
class Statement:
    """x_A ⫫ x_B | x_C."""

    a: tuple[str, ...]
    b: tuple[str, ...]
    given: tuple[str, ...]

    def holds(self, model: Gaussian | BinaryModel) -> bool:
        return model.independent(self.a, self.b, self.given)

    def __str__(self) -> str:
        claim = f"{', '.join(self.a)} ⫫ {', '.join(self.b)}"
        return f"{claim} | {', '.join(self.given)}" if self.given else claim


def markov_statements(graph: Graph, kind: str) -> Iterator[Statement]:
    """What the graph claims under one of the ``PROPERTIES``. The global ones number up to 4ᵖ.

    >>> print(*markov_statements(Graph("abcd", ["ab", "bc", "cd"]), "local"), sep="; ")
    a ⫫ c, d | b; b ⫫ d | a, c; c ⫫ a | b, d; d ⫫ a, b | c
    """
    if kind not in PROPERTIES:
        raise GGMError("unknown_choice", option="kind", value=kind, known=PROPERTIES)
    return {"pairwise": _pairwise, "local": _local, "global": _global}[kind](graph)


def is_markov(model: Gaussian | BinaryModel, graph: Graph, kind: str = "global") -> bool:
    """Whether every statement of this kind holds.

    >>> from ggm_core.model.discrete import coin_example
    >>> [is_markov(*coin_example(), kind) for kind in PROPERTIES]
    [True, False, False]
    """
    return all(statement.holds(model) for statement in markov_statements(graph, kind))


def _pairwise(graph: Graph) -> Iterator[Statement]:
    for a, b in combinations(graph.names, 2):
        if not graph.has_edge(a, b):
            yield Statement((a,), (b,), tuple(name for name in graph.names if name not in (a, b)))


def _local(graph: Graph) -> Iterator[Statement]:
    for node in graph.names:
        near = graph.neighbours(node)
        if far := tuple(name for name in graph.names if name != node and name not in near):
            yield Statement((node,), far, near)


def _global(graph: Graph) -> Iterator[Statement]:
    if len(graph.names) > _MOST_FOR_GLOBAL:
        raise GGMError("too_many_to_enumerate", count=len(graph.names), most=_MOST_FOR_GLOBAL)
    for roles in product("ABC-", repeat=len(graph.names)):
        a, b, given = (
            tuple(n for n, role in zip(graph.names, roles, strict=True) if role == part) for part in "ABC"
        )
        if a and b and roles.index("A") < roles.index("B") and graph.separates(a, b, given):
            yield Statement(a, b, given)
