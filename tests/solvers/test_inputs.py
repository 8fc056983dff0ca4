"""Every solver accepts and refuses the same covariance matrices."""

import numpy as np
import pytest

from ggm_core.errors import GGMError
from ggm_core.solvers.inputs import checked_covariance
from ggm_core.solvers.lasso.ebic import ebic_lasso
from ggm_core.solvers.lasso.solve import graphical_lasso
from ggm_core.solvers.mle.solve import fit_graph
from ggm_core.solvers.search.select import select_graph

SOLVERS = {
    "lasso": lambda S: graphical_lasso(S, 0.1),
    "ebic": lambda S: ebic_lasso(S, 50),
    "mle": lambda S: fit_graph(S, np.ones((2, 2)), 50),
    "search": lambda S: select_graph(S, 50),
}


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("S", "code"),
    [
        ([[1, 0.5]], "not_square"),
        ([[1, np.nan], [np.nan, 1]], "not_finite"),
        ([[1, np.inf], [np.inf, 1]], "not_finite"),
        ([[np.inf, 0], [0, 1]], "not_finite"),
        ([[1, 0], [0, np.nan]], "not_finite"),
        ([[1, 0], [0, 0]], "diagonal_not_positive"),
        ([[1, 0.5], [0.5 + 1e-7, 1]], "not_symmetric"),
        ([[1, 1.1], [1.1, 1]], "not_a_covariance"),
    ],
)
def test_each_solver_names_the_same_fault(solver, S, code):
    with pytest.raises(GGMError) as refusal:
        SOLVERS[solver](S)
    assert refusal.value.code == code


@pytest.mark.parametrize("unit", [1e-300, 1.0, 1e300])
def test_slight_asymmetry_is_averaged_in_any_units_and_the_input_is_untouched(unit):
    S = unit * np.array([[4, 1], [1 + 1e-9, 1]])
    given = S.copy()
    R, std, _ = checked_covariance(S, None)
    assert R[0, 1] == R[1, 0] == pytest.approx(0.5)
    np.testing.assert_allclose(std**2, S.diagonal())
    np.testing.assert_array_equal(S, given)


@pytest.mark.parametrize(("n", "gamma", "code"), [(0, 0.5, "solver_sample_size"), (50, -1, "solver_gamma")])
def test_ebic_lasso_checks_its_numbers(n, gamma, code):
    with pytest.raises(GGMError) as refusal:
        ebic_lasso(np.eye(2), n, gamma)
    assert refusal.value.code == code
