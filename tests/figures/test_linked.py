import json

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy.spatial.distance import pdist

import ggm_core as ggm
from ggm_core.figures import theme
from ggm_core.figures.heatmap import cell_shades
from ggm_core.figures.linked import View, arrange, linked_panels
from ggm_core.figures.network import MOST_EDGES
from ggm_core.figures.pair import pair_panel
from ggm_core.figures.positions import cluster_order, spring
from tests.known import CASES


def panels_of(model, **view):
    return linked_panels(model, View(**view), arrange(model, View(**view)))


def test_units_change_no_colour():
    base, scaled = (
        ggm.estimate(ggm.read_table(CASES / f"units_{name}.csv")).model for name in ("base", "scaled")
    )
    for matrix in ("covariance", "precision"):
        np.testing.assert_allclose(
            cell_shades(getattr(base, matrix)), cell_shades(getattr(scaled, matrix)), atol=1e-6
        )


def test_figures_are_valid_plotly_and_plain_json():
    fit = ggm.estimate(ggm.load_example("marks"))
    panels = panels_of(fit.model, order="cluster") | {
        "pair": pair_panel(fit.model, fit.graph.edges[0], "zh", fit.data.values)
    }
    json.dumps(panels, allow_nan=False)
    assert [
        len(go.Figure(panels[name]["figure"]).data) for name in ("sigma", "omega", "partial", "pair")
    ] == [1, 1, 1, 4]


def test_an_edge_has_its_cells_colour_and_a_width_that_follows_its_size():
    model = ggm.Gaussian.from_precision([[1, -0.5, 0], [-0.5, 1, 0.2], [0, 0.2, 1]])
    weak, strong = panels_of(model)["network"]["edges"]
    assert (weak["color"], strong["color"]) == (
        theme.tint(theme.NEGATIVE, 0.43),
        theme.tint(theme.POSITIVE, 0.72),
    )
    assert weak["width"] < strong["width"]


def test_drawing_only_the_strongest_edges_is_announced():
    drawing = panels_of(ggm.Gaussian.from_covariance(np.eye(60) + 1))["network"]
    assert len(drawing["edges"]) == MOST_EDGES
    assert "1770" in drawing["caption"]


@pytest.mark.parametrize("shape", ["star", "chain", "one edge", "empty"])
def test_the_layout_repeats_and_keeps_nodes_apart(shape):
    weights = np.zeros((12, 12))
    ends = {
        "star": (0, slice(1, None)),
        "chain": (range(11), range(1, 12)),
        "one edge": (0, 1),
        "empty": ([], []),
    }
    weights[ends[shape]] = 0.3
    first, second = (spring(weights + weights.T, list("abcdefghijkl")) for _ in range(2))
    assert first == second
    assert pdist(list(first.values())).min() > 0.15


def test_cluster_order_gathers_blocks():
    block = np.arange(6) % 2
    order = cluster_order(np.where(np.equal.outer(block, block), 0.8, 0.1))
    assert np.count_nonzero(np.diff(block[order])) == 1
