"""The fit's kernels, each against the same sum done by NumPy."""

import numpy as np
import pytest

from ggm_core.solvers.mle.completion import Completion, Iterate
from ggm_core.solvers.mle.solve import fit_graph
from ggm_core.solvers.search.criterion import Criterion
from ggm_core.solvers.search.kernels.cooling import cool
from ggm_core.solvers.search.kernels.moves import compatible, ranked, toggle


def correlations(p, seed=0):
    random = np.random.default_rng(seed)
    R = np.corrcoef(random.standard_normal((p, 3 * p)) + 0.5 * random.standard_normal(3 * p))
    np.fill_diagonal(R, 1.0)
    return (R + R.T) / 2


def random_graph(p, density, seed=0):
    upper = np.triu(np.random.default_rng(seed).random((p, p)) < density, 1)
    return upper | upper.T


def every_degree(p):
    graph = np.add.outer(np.arange(p), np.arange(p)) >= p
    np.fill_diagonal(graph, False)
    return graph


def nll(R, graph):
    omega = fit_graph(R, graph, 100).precision
    return np.vdot(R, omega) - np.linalg.slogdet(omega).logabsdet


@pytest.mark.parametrize("graph", [every_degree(43), every_degree(131), random_graph(203, 0.03)])
def test_columns_are_updated_as_by_one_regression_after_another(graph):
    p, R = len(graph), correlations(len(graph))
    columns = np.random.default_rng(1).integers(p, size=3 * p)
    iterate, W = Iterate(R.copy(), np.ones(p)), R.copy()
    Completion(R).update(graph, iterate, columns)
    for j in columns:
        W[j] = W[:, j] = W[:, graph[j]] @ np.linalg.solve(W[np.ix_(graph[j], graph[j])], R[j, graph[j]])
        W[j, j] = 1.0
    assert np.array_equal(iterate.W, iterate.W.T)
    np.testing.assert_allclose(iterate.W, W, atol=1e-12)


@pytest.mark.parametrize("p", [5, 40])
def test_sweeps_end_at_an_indefinite_block(p):
    W = np.eye(p)
    W[1, p - 1] = W[p - 1, 1] = 2.0
    assert not list(Completion(np.eye(p)).sweeps(~np.eye(p, dtype=bool), Iterate(W, np.ones(p)), 3))


@pytest.mark.parametrize("p", [7, 24, 75])
def test_the_forecast_follows_its_formula_at_every_degree(p):
    R, graph, n = correlations(p), every_degree(p), 200.0
    graph[3, 4:] = graph[4:, 3] = False
    fit, criterion = fit_graph(R, graph, n), Criterion(R, n, 0.75, lambda: None)
    W, v = fit.covariance.copy(), np.ones((p, p))
    for i, j in np.argwhere(~np.eye(p, dtype=bool)):
        others = graph[i] & (np.arange(p) != j)
        v[i, j] -= W[j, others] @ np.linalg.solve(W[np.ix_(others, others)], W[j, others])
    fewer, here, more = (criterion.cost(int(graph.sum()) // 2 + step) for step in (-1, 0, 1))
    adding = more - here + n * np.log1p(-((R - W) ** 2) / (v * v.T))
    dropping = n * np.log((1 + np.sqrt(1 + 4 * fit.precision**2 * v * v.T)) / 2) + fewer - here
    expected = np.where(np.tri(p, k=-1), np.where(graph, dropping, adding), np.inf)
    np.testing.assert_allclose(criterion.forecast(graph, Iterate(W, np.ones(p))), expected, atol=1e-5)


@pytest.mark.parametrize("density", [0.0, 0.04, 0.2, 0.7])
def test_the_chordal_bound_is_never_too_high_and_is_reached_at_the_fit(density):
    # Among this many lone variables, a sweep takes so long that even a dense graph's bound pays.
    R, graph = correlations(400), np.pad(random_graph(50, density), (0, 350))
    floor, least, W = Completion(R).lower_bound(graph), nll(R, graph), fit_graph(R, graph, 100).covariance
    assert floor(W.copy()) == pytest.approx(least, abs=1e-8)
    assert -np.inf < floor(R) <= least + 1e-10
    for other in (np.eye(400), correlations(400, seed=1), 1.02 * W, np.ones((400, 400))):
        assert floor(other) <= least + 1e-10


def test_a_graph_that_fills_in_has_no_cheap_bound():
    R = correlations(150)
    assert Completion(R).lower_bound(random_graph(150, 0.3))(R) == -np.inf


def test_a_bound_is_skipped_where_a_sweep_is_quicker_though_its_cliques_would_fit():
    R = correlations(50)
    assert Completion(R).lower_bound(random_graph(50, 0.7))(R) == -np.inf
    assert Completion(R).lower_bound(random_graph(50, 0.04))(R) > -np.inf


def test_a_large_fit_ends_soon_after_its_sweeps_reach_rounding_error():
    R, graph, pulses = correlations(420), np.zeros((420, 420), bool), []
    graph[:2, 2] = graph[2, :2] = graph[5, 6] = graph[6, 5] = True
    criterion = Criterion(R, 100.0, 0.0, lambda: pulses.append(1))
    fitted = criterion.refit(graph, criterion.empty().iterate)
    assert fitted.score == pytest.approx(100 * nll(R, graph) + 3 * np.log(100))
    assert len(pulses) < 20


@pytest.mark.parametrize(("p", "temperature"), [(1, 0.0), (9, 0.0), (30, 2.0), (90, 0.5)])
def test_moves_are_ranked_as_by_a_stable_sort(p, temperature):
    random = np.random.default_rng(0)
    change = np.where(np.tri(p, k=-1), random.integers(-9, 4, (p, p)), np.inf)
    noise = random.integers(-2, 3, p * p).astype(float)
    noisy = change.ravel() + temperature * noise
    expected = np.argsort(noisy, kind="stable")[: min(20 * p, (noisy < 1).sum())]
    assert np.array_equal(ranked(change, noise, temperature, 1.0), expected)


def test_cooling_is_its_rounds_one_by_one():
    R, random = correlations(20), np.random.default_rng(0)
    criterion = Criterion(R, 200.0, 0.5, lambda: None)
    noise, places, temperatures = random.logistic(size=500), np.arange(8) * 9, np.geomspace(3, 0.1, 8)
    one, whole, completion = criterion.empty(), criterion.empty(), criterion.completion
    for place, temperature in zip(places, temperatures, strict=True):
        change = criterion.forecast(one.graph, one.iterate)
        moves = compatible(ranked(change, noise[place:], temperature, 0.0), one.graph)
        toggle(one.graph, moves)
        completion.update(one.graph, one.iterate, moves.ravel())
        list(completion.sweeps(one.graph, one.iterate, min(len(moves), 1)))
    state = (whole.graph, whole.iterate.W, whole.iterate.residual)
    assert cool(*criterion.terms, completion.members, completion.ends, *state, noise, places, temperatures)
    assert one.graph.any() and np.array_equal(whole.graph, one.graph)
    np.testing.assert_allclose(whole.iterate.W, one.iterate.W, atol=1e-12)
