import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from ggm_core import Gaussian, centrality, communities, estimate, load_example, toys
from tests.known import R_ANSWERS, models


@pytest.mark.parametrize("name", ["marks", "frets", "bfi"])
def test_centrality_matches_qgraph(name):
    found = centrality(estimate(load_example(name), "ebicglasso", missing="listwise").model)
    for measure in ("strength", "expected_influence", "closeness", "betweenness"):
        assert getattr(found, measure) == pytest.approx(R_ANSWERS[name][measure], rel=1e-4, abs=1e-6)


@given(models(2, 9))
def test_paths_match_networkx_whether_or_not_the_graph_is_connected(model):
    p, size = len(model.names), np.abs(model.partial_correlation) * model.graph.adjacency
    graph = nx.from_numpy_array(np.divide(1, size, out=0 * size, where=size > 0))
    found = centrality(model)
    between = nx.betweenness_centrality(graph, weight="weight", normalized=False)
    assert found.betweenness == pytest.approx(list(between.values()))
    assert found.closeness * (p - 1) == pytest.approx(
        list(nx.closeness_centrality(graph, distance="weight").values())
    )


def test_tied_paths_share_their_credit():
    expected = nx.betweenness_centrality(nx.grid_2d_graph(3, 3), normalized=False)
    assert centrality(toys.grid()).betweenness == pytest.approx(list(expected.values()))


def test_predictability_is_the_r_squared_of_a_regression():
    values = load_example("marks").values
    design = np.column_stack([np.ones(88), values[:, 1:]])
    explained = 1 - np.linalg.lstsq(design, values[:, 0])[1][0] / 88 / values[:, 0].var()
    assert centrality(estimate(values, "full").model).predictability[0] == pytest.approx(explained)


def test_a_graph_with_no_edge_has_nothing_central_and_no_community():
    model = Gaussian.from_covariance(np.diag([1.0, 2, 3]))
    assert not np.any(list(centrality(model).table().values()))
    assert communities(model).labels == (None,) * 3


def test_the_five_personality_scales_are_found():
    model = estimate(load_example("bfi"), "ebicglasso").model
    found = communities(model)
    assert (
        len(found.groups)
        == 5
        == len({(name[0], label) for name, label in zip(model.names, found.labels, strict=True)})
    )


def test_bridge_strength_counts_only_edges_between_communities():
    model = toys.ar1(size=5)
    found = communities(model, {"x1": "a", "x2": "a", "x3": "b", "x4": "b"})
    bridge = model.partial_correlation[1, 2]
    assert found.bridge_strength == pytest.approx([0, bridge, bridge, 0, 0])
