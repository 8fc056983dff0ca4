from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ggm_core.model.clique_cover import clique_cover
from ggm_core.model.graph import Graph


@given(st.integers(1, 14), st.floats(0, 1), st.integers(0, 30), st.integers(0, 99))
def test_a_cover_is_maximal_cliques_that_hold_everything_and_knows_if_it_is_all(size, density, most, seed):
    graph = Graph.from_adjacency(np.random.default_rng(seed).random((size, size)) < density)
    cover, every = clique_cover(graph, most), graph.cliques()
    assert cover.cliques == tuple(clique for clique in every if clique in cover.cliques)
    assert {pair for clique in cover.cliques for pair in combinations(clique, 2)} == set(graph.edges)
    assert {name for clique in cover.cliques for name in clique} == set(graph.names)
    assert cover.whole == (cover.cliques == every)
    assert cover.whole or len(every) > most


@pytest.mark.parametrize("parts", [2, 33])
def test_it_takes_no_more_cliques_than_edges_however_many_there_are(parts):
    part = np.arange(99) % parts
    graph = Graph.from_adjacency(part[:, None] != part)
    cover = clique_cover(graph, 400)
    assert len(cover.cliques) <= len(graph.edges) and cover.whole == (parts == 2)
