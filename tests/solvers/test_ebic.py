import tracemalloc

import numpy as np
import pytest

from ggm_core.errors import GGMError
from ggm_core.solvers.lasso.descent import Descent
from ggm_core.solvers.lasso.ebic import ebic_lasso, extended_bic, penalty_grid
from ggm_core.solvers.lasso.solve import graphical_lasso, lasso_path

pytestmark = pytest.mark.filterwarnings("error")


def assert_as_the_full_path(R, n, gamma):
    path = lasso_path(R, penalty_grid(R))
    expected = min(path, key=lambda step: (extended_bic(R, step.precision, n, gamma), step.penalty))
    found = ebic_lasso(R, n, gamma)
    assert found.converged and found.penalty == expected.penalty
    assert np.array_equal(found.precision != 0, expected.precision != 0)
    np.testing.assert_allclose(found.precision, expected.precision, rtol=1e-3, atol=1e-4)


def rows_of(kind, n, p, random):
    rows = random.standard_normal((n, p))
    if kind == "factors":
        rows += random.choice([0.5, 3]) * random.standard_normal((n, 2)) @ random.standard_normal((2, p))
    if kind == "walk":
        rows = rows.cumsum(axis=1)
    if kind == "copies":
        rows[:, 1::2] = rows[:, ::2] + random.choice([0, 0.3]) * rows[:, 1::2]
    if kind == "shares":
        rows -= rows.mean(axis=1, keepdims=True)
    return rows


@pytest.mark.parametrize("kind", ["noise", "factors", "walk", "copies", "shares"])
@pytest.mark.parametrize(("n", "p"), [(30, 4), (5, 10), (15, 20), (60, 16), (3000, 12), (40, 40)])
def test_chooses_as_the_full_exact_path_does(kind, n, p):
    random = np.random.default_rng([n, p, *kind.encode()])
    for gamma in (0.0, 0.5):
        assert_as_the_full_path(np.corrcoef(rows_of(kind, n, p, random).T), n, gamma)


@pytest.mark.parametrize("name", ["marks", "frets", "wine", "bfi", "ill_conditioned", "wide_chain"])
def test_chooses_as_the_full_exact_path_does_on_tables(name, table):
    assert_as_the_full_path(table(name).corr().to_numpy(), len(table(name)), 0.5)


def test_chooses_as_the_full_exact_path_does_through_separate_blocks(chain_sample):
    assert_as_the_full_path(chain_sample(120, 300), 300, 0.5)


@pytest.mark.parametrize("radius", [0.5, 0.02, 1e-4])
@pytest.mark.parametrize("name", ["bfi", "ill_conditioned", "gene_expression"])
def test_a_rough_solution_bounds_the_exact_one(name, radius, table):
    R = table(name).corr().to_numpy().copy()
    descent = Descent(R, np.ones(len(R)))
    for penalty in (0.6, 0.3, 0.28, 0.05):
        found, omega = (
            descent.bounds(penalty, radius, lambda: None),
            graphical_lasso(R, penalty, 1e-9).precision,
        )
        assert -np.inf < found.least_nll <= np.vdot(R, omega) - np.linalg.slogdet(omega).logabsdet + 1e-8
        assert found.fewest_edges <= np.count_nonzero(np.triu(omega, 1))


def test_the_first_penalty_leaves_no_edge():
    for r in np.linspace(0.01, 0.99, 99):
        R = np.array([[1, r], [r, 1]])
        assert graphical_lasso(R, penalty_grid(R)[0]).precision[0, 1] == 0


@pytest.mark.parametrize("kind", ["noise", "factors", "walk"])
def test_the_first_penalty_leaves_no_edge_after_a_smaller_one(kind):
    for seed in range(10):
        R = np.corrcoef(rows_of(kind, 30, 20, np.random.default_rng(seed)).T)
        *_, last = lasso_path(R, penalty_grid(R)[[60, 0]])
        assert np.count_nonzero(last.precision) == 20


@pytest.mark.parametrize("p", [1, 3])
def test_ties_go_to_the_smaller_penalty(p):
    solution = ebic_lasso(np.eye(p), 50)
    assert solution.penalty == penalty_grid(np.eye(p))[-1]
    assert np.array_equal(solution.precision, np.eye(p))


def test_no_matrix_is_kept_for_each_penalty(chain_sample):
    R = chain_sample(250, 200)
    ebic_lasso(R, 200)
    tracemalloc.start()
    ebic_lasso(R, 200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * R.nbytes


def test_progress_rises_to_one_and_can_abandon_the_work(table):
    R, seen = table("wine").corr().to_numpy(), []
    ebic_lasso(R, 178, progress=seen.append)
    assert seen == sorted(seen) and seen[0] >= 0 and seen[-1] == 1

    def interrupt(fraction):
        if fraction > 0.2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        ebic_lasso(R, 178, progress=interrupt)


def test_an_indefinite_matrix_is_refused():
    with pytest.raises(GGMError) as caught:
        ebic_lasso(np.array([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]]), 50)
    assert caught.value.code == "not_a_covariance"
