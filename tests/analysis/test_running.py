from functools import partial

import numpy as np
import pytest

import ggm_core as ggm

WINE = ggm.load_example("wine")
ANALYSES = {
    "bootstrap": partial(ggm.bootstrap, resamples=3),
    "case_dropping": partial(ggm.case_dropping, resamples=10),
    "compare": partial(ggm.compare, by="cultivar", groups="AB", permutations=3),
    "analyse": partial(ggm.analyse, analysis="bootstrap", resamples=3),
}


@pytest.fixture(scope="module")
def fit():
    return ggm.estimate(WINE, "full", correlation="spearman")


@pytest.mark.parametrize("name", ANALYSES)
def test_a_method_given_with_a_fit_is_honoured(fit, name):
    changed = ANALYSES[name](fit, method="shrinkage")
    direct = ANALYSES[name](WINE, method="shrinkage", correlation="spearman")
    assert changed.fit.settings == ggm.Settings("shrinkage", correlation="spearman")
    assert changed.stored() == direct.stored() != ANALYSES[name](fit).stored()


@pytest.mark.parametrize("name", ANALYSES)
@pytest.mark.parametrize(("option", "value"), [("bogus", 1), ("gamma", 0.5), ("workers", 0), ("method", "")])
def test_an_argument_that_cannot_be_honoured_is_named(fit, name, option, value):
    with pytest.raises(ggm.GGMError, match=option):
        ANALYSES[name](fit, **{option: value})


def test_a_fit_that_nothing_changes_is_used_as_it_is(fit):
    assert ggm.bootstrap(fit, "full", resamples=2, correlation="spearman").fit is fit


def test_a_graph_given_with_data_is_fitted_in_every_resample():
    result = ggm.bootstrap(WINE, resamples=3, graph=[WINE.names[:2]])
    assert result.frequency[0, 1] == 1 and np.count_nonzero(result.frequency) == 2
