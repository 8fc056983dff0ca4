import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from ggm_core import Gaussian, GGMError, Graph
from ggm_core.model.regression import model_residuals, residuals
from tests.known import models


@given(models(), st.lists(st.integers(-9, 9), min_size=7, max_size=7))
def test_the_graph_does_not_depend_on_units(model, powers):
    units = 10.0 ** np.array(powers[: len(model.names)])
    rescaled = Gaussian.from_covariance(model.covariance * np.outer(units, units))
    assert rescaled.graph == model.graph
    assert rescaled.partial_correlation == pytest.approx(model.partial_correlation)


@given(models())
def test_both_routes_to_a_conditional_agree(model):
    conditional = model.condition({"x1": 0.7, "x2": -1.2})
    sigma, mu = model.covariance, model.mean
    slope = sigma[2:, :2] @ np.linalg.inv(sigma[:2, :2])
    assert conditional.mean == pytest.approx(mu[2:] + slope @ ([0.7, -1.2] - mu[:2]))
    assert conditional.covariance == pytest.approx(sigma[2:, 2:] - slope @ sigma[:2, 2:])
    rest = conditional.names
    assert conditional.covariance == pytest.approx(model.conditional_covariance(rest, rest, ["x1", "x2"]))


@given(models())
def test_the_partial_correlation_is_the_correlation_of_regression_residuals(model):
    rows = model.sample(60)
    fitted = Gaussian.from_covariance(np.cov(rows.T), rows.mean(0))
    left = residuals(rows, [0, 1])
    assert np.corrcoef(left.T)[0, 1] == pytest.approx(fitted.partial_correlation[0, 1])
    assert model_residuals(fitted, rows, ["x1", "x2"]) == pytest.approx(left, abs=1e-8)


@given(models())
def test_r_has_a_unit_diagonal(model):
    assert (np.diag(model.partial_correlation) == 1).all()


@given(models())
def test_the_density_is_scipys(model):
    points = model.sample(4)
    assert model.log_density(points) == pytest.approx(
        multivariate_normal(model.mean, model.covariance).logpdf(points)
    )


@pytest.mark.parametrize("rho", [0.6, 0.999, 0.999999])
def test_an_autoregression_has_a_chain_even_when_nearly_singular(rho):
    lag = np.abs(np.subtract.outer(range(30), range(30)))
    assert (Gaussian.from_covariance(rho**lag).graph.adjacency == (lag == 1)).all()


@pytest.mark.parametrize(
    ("matrix", "code"),
    [
        ([[1, 2], [2, 1]], "not_positive_definite"),
        ([[1, 1], [1, 1]], "singular"),
        ([[1e-20, 1e-21], [2e-21, 1e-20]], "not_symmetric"),
        ([[1, 0], [0, 0]], "diagonal_not_positive"),
        ([[1, np.nan], [0, 1]], "not_finite"),
        ([[1, 0, 0], [0, 1, 0]], "not_square"),
    ],
)
def test_a_bad_matrix_is_refused_with_the_reason(matrix, code):
    with pytest.raises(GGMError) as refusal:
        Gaussian.from_precision(matrix)
    assert refusal.value.code == code
    assert refusal.value.text("zh") != str(refusal.value)


def test_results_are_read_only():
    model = Gaussian.from_covariance(np.eye(2))
    for array in (
        model.mean,
        model.covariance,
        model.precision,
        model.partial_correlation,
        model.graph.adjacency,
    ):
        assert not array.flags.writeable


@pytest.mark.parametrize(
    ("sets", "code"),
    [
        ((["a"], ["a"], []), "overlapping_sets"),
        (([], ["a"], []), "empty_set"),
        ((["a"], ["z"], []), "unknown_variable"),
    ],
)
def test_bad_sets_are_refused(sets, code):
    with pytest.raises(GGMError) as refusal:
        Graph("abc").separates(*sets)
    assert refusal.value.code == code
