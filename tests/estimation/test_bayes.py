import numpy as np
import pandas as pd
import pytest

from ggm_core import Dataset, estimate, load_example, toys
from ggm_core.estimation.posterior import posterior_of
from ggm_core.model.forms import bent
from tests.known import BUTTERFLY, pairs

CHAIN = toys.ar1(0.6, 6)


def test_the_exam_marks_give_the_butterfly_with_weights_below_the_maximum_likelihood_ones():
    bayes, auto = (estimate(load_example("marks"), method) for method in ("bayes", "auto"))
    assert pairs(bayes.graph) == BUTTERFLY and bayes.edge_table()["probability"].min() > 0.5
    assert sum(edge[2] for edge in bayes.edges) < sum(edge[2] for edge in auto.edges)
    assert bayes.model.covariance.diagonal() == pytest.approx(auto.model.covariance.diagonal())


@pytest.mark.parametrize("form", ["yes_no", "floor", "blanks", "typos"])
def test_the_weights_behind_answers_blanks_and_slips_are_found(form):
    fit = estimate(Dataset.from_values(bent(CHAIN.sample(3000), form), CHAIN.names), "bayes")
    assert pairs(fit.graph) == pairs(CHAIN.graph)
    assert fit.model.partial_correlation == pytest.approx(CHAIN.partial_correlation, abs=0.07)


def test_a_covariate_is_held_fixed_behind_the_answers_too():
    z, arm = CHAIN.sample(2000), np.arange(2000) % 2
    frame = pd.DataFrame(np.digitize(z + 1.5 * arm[:, None], [0, 1]), columns=CHAIN.names).assign(arm=arm)
    assert pairs(estimate(frame, "bayes", covariates=["arm"]).graph) == pairs(CHAIN.graph)


def test_near_duplicates_and_more_variables_than_rows_give_a_valid_model():
    rows = toys.ar1(0.7, 40).sample(30).copy()
    rows[:, 1] = rows[:, 0] + 0.05 * rows[:, 1]
    fit = estimate(rows, "bayes")
    assert fit.model.partial_correlation[0, 1] > 0.9 and np.linalg.eigvalsh(fit.model.precision)[0] > 0


def test_the_chains_agree_on_a_real_questionnaire():
    assert posterior_of(estimate(load_example("bfi")).sample, 0).agreed


def test_more_rows_make_the_absent_edges_less_probable():
    absent = np.triu(~CHAIN.graph.adjacency, 1)
    few, many = (posterior_of(estimate(CHAIN.sample(n)).sample, 0).probability[absent] for n in (12, 3000))
    assert few.mean() > 0.15 and many.max() < 0.1
