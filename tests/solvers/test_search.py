import tracemalloc
from itertools import combinations, product
from math import comb, log

import numpy as np
import pytest

from ggm_core.errors import GGMError
from ggm_core.solvers.mle.completion import Completion
from ggm_core.solvers.mle.solve import fit_graph
from ggm_core.solvers.search.criterion import Criterion
from ggm_core.solvers.search.select import select_graph


def edges(selection):
    return {(int(i), int(j)) for i, j in np.argwhere(np.triu(selection.fit.precision, 1))}


def chain(p):
    return {(i, i + 1) for i in range(p - 1)}


def adjacency(pairs, p):
    graph = np.zeros((p, p), bool)
    for i, j in pairs:
        graph[i, j] = graph[j, i] = True
    return graph


def extended_bic(R, n, gamma, pairs):
    omega = fit_graph(R, adjacency(pairs, len(R)), n).precision
    nll = np.trace(R @ omega) - np.linalg.slogdet(omega).logabsdet
    return n * nll + len(pairs) * log(n) + 2 * gamma * log(comb(comb(len(R), 2), len(pairs)))


@pytest.fixture
def select(table):
    return lambda name, **options: select_graph(table(name).corr(), len(table(name)), **options)


def test_exam_marks_give_the_butterfly(select):
    selection = select("marks")
    assert edges(selection) == {(0, 1), (0, 2), (1, 2), (2, 3), (2, 4), (3, 4)}
    assert round(selection.fit.deviance, 4) == 0.8957
    assert selection.fit.names[2] == "algebra" and 0 < selection.penalty < 0.72


def test_frets_heads_give_the_four_cycle(select):
    selection = select("frets")
    assert edges(selection) == {(0, 1), (0, 2), (1, 3), (2, 3)}
    assert round(selection.fit.deviance, 4) == 0.7498


def test_noise_gives_no_edge(select):
    assert edges(select("noise")) == set()


def test_a_long_chain_is_found_exactly(select):
    assert edges(select("long_chain")) == chain(10)


def test_most_of_a_chain_is_found_with_half_as_many_rows_as_variables(select):
    found = edges(select("wide_chain"))
    assert len(found & chain(60)) >= 40 and len(found - chain(60)) <= 15


def test_near_duplicate_genes_do_not_hide_the_rest(select):
    assert len(edges(select("gene_expression"))) >= 50


def test_singular_resamples_can_be_fitted(table):
    rows = table("barely_full_rank")
    for seed in range(4):
        resample = rows.sample(frac=1, replace=True, random_state=seed)
        assert select_graph(resample.corr(), len(rows)).fit.deviance is None


@pytest.mark.parametrize("name", ["marks", "frets", "bfi"])
def test_bic_is_at_least_as_good_as_ggmmodselect(name, select, table, r_figures):
    fit, theirs, price = select(name, gamma=0).fit, r_figures[name], log(len(table(name)))
    assert fit.deviance - fit.df * price <= theirs["deviance"] - theirs["df"] * price + 1e-6


@pytest.mark.parametrize(("first", "gamma"), [(0, 0.75), (4, 0.0), (8, 0.25)])
def test_five_variables_reach_the_best_of_all_graphs(first, gamma, table):
    R, pairs = table("wine").corr().to_numpy()[first : first + 5, first : first + 5], comb(5, 2)
    graphs = (
        [pair for pair, kept in zip(combinations(range(5), 2), choice, strict=True) if kept]
        for choice in product([False, True], repeat=pairs)
    )
    best = min(extended_bic(R, 178, gamma, graph) for graph in graphs)
    assert select_graph(R, 178, gamma).criterion == pytest.approx(best, abs=1e-6)


def test_no_single_move_improves_the_criterion(table):
    R = table("wine").corr().to_numpy()
    selection = select_graph(R, 177.5)
    chosen = edges(selection)
    assert selection.criterion == pytest.approx(extended_bic(R, 177.5, 0.75, chosen), abs=1e-6)
    for pair in combinations(range(13), 2):
        assert extended_bic(R, 177.5, 0.75, chosen ^ {pair}) > selection.criterion


def test_the_forecast_is_exact_for_an_edge_that_keeps_the_graph_chordal(table):
    R, start = table("marks").corr().to_numpy().copy(), {(0, 1), (1, 2), (2, 3)}
    criterion = Criterion(R, 88.0, 0.75, lambda: None)
    fitted = criterion.refit(adjacency(start, 5), criterion.empty().iterate, accuracy=1e-10)
    change = criterion.forecast(fitted.graph, fitted.iterate)
    for i, j in [(0, 2), (1, 3), (2, 4)]:
        exact = extended_bic(R, 88, 0.75, start | {(i, j)}) - extended_bic(R, 88, 0.75, start)
        assert change[j, i] == pytest.approx(exact, abs=1e-4)


def test_stopping_losers_by_the_chordal_bound_changes_nothing(monkeypatch):
    rows = np.random.default_rng(0).standard_normal((50, 320))
    for j in range(1, 320):
        rows[:, j] += 0.5 * rows[:, j - 1]
    R, quick, slow = np.corrcoef(rows.T), [], []
    screened = select_graph(R, 50, progress=quick.append)
    monkeypatch.setattr(Completion, "lower_bound", lambda *_: None)
    plain = select_graph(R, 50, progress=slow.append)
    assert edges(screened) == edges(plain) and screened.criterion == plain.criterion
    assert len(quick) < len(slow)


@pytest.mark.parametrize("name", ["bfi", "gene_expression"])
def test_the_order_of_the_columns_does_not_matter(name, table):
    R, n = table(name).corr().to_numpy(), len(table(name))
    order = np.random.default_rng(0).permutation(len(R))
    shuffled = select_graph(R[np.ix_(order, order)], n).fit.precision
    assert np.array_equal(shuffled != 0, select_graph(R, n).fit.precision[np.ix_(order, order)] != 0)


def test_units_do_not_matter(table):
    base, scaled = (
        select_graph(table(name).cov(), len(table(name))) for name in ("units_base", "units_scaled")
    )
    assert edges(base) == edges(scaled) != set()
    assert base.criterion == pytest.approx(scaled.criterion)


def test_a_wide_problem_needs_a_few_matrices_of_memory(chain_sample):
    R = chain_sample(400, 300)
    select_graph(R, 300)
    tracemalloc.start()
    found = edges(select_graph(R, 300))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found >= chain(400) and len(found) < 440
    assert peak < 16 * R.nbytes


def test_progress_rises_to_one_and_can_abandon_the_work(select):
    seen = []
    select("wine", progress=seen.append)
    assert seen == sorted(seen) and seen[0] >= 0 and seen[-1] == 1

    def interrupt(fraction):
        if fraction > 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        select("wine", progress=interrupt)


@pytest.mark.parametrize("S", [[[3.0]], np.eye(2), np.eye(4)])
def test_unrelated_variables(S):
    np.testing.assert_allclose(select_graph(S, 10).fit.covariance, S)


def test_a_total_is_named_but_a_rounded_total_is_fitted(table):
    marks = table("marks")
    marks["total"] = marks.algebra + marks.analysis
    with pytest.raises(GGMError) as caught:
        select_graph(marks.corr(), 88)
    assert (caught.value.code, caught.value.details["names"]) == (
        "collinear",
        ["algebra", "analysis", "total"],
    )
    marks["total"] = (marks.total / 7).round(2)
    assert edges(select_graph(marks.corr(), 88)) >= {(2, 3), (2, 5), (3, 5)}


def test_a_copy_is_named_even_with_few_rows(table):
    rows = table("wide_chain").head(6)
    rows["copy"] = -2 * rows.iloc[:, 40]
    with pytest.raises(GGMError) as caught:
        select_graph(rows.corr(), 6)
    assert caught.value.details["names"] == [rows.columns[40], "copy"]


@pytest.mark.parametrize(("n", "gamma", "code"), [(0, 0.5, "solver_sample_size"), (10, -1, "solver_gamma")])
def test_bad_settings_are_refused(n, gamma, code):
    with pytest.raises(GGMError) as caught:
        select_graph(np.eye(3), n, gamma)
    assert caught.value.code == code
