import math
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

import ggm_core as ggm
from ggm_core.model.editing import SYMBOLS
from ggm_core.model.markov import PROPERTIES
from ggm_core.model.regression import least_squares
from ggm_core.model.sphere import EXCESS_KURTOSIS, sample_moments
from tests.known import models


@pytest.mark.parametrize("n", [1, 2, 3, 7, 30, 1000, 10**6])
def test_the_gaussian_integral_gives_the_area_of_the_sphere(n):
    assert ggm.gaussian_integral(n).log_area == pytest.approx(ggm.log_sphere_area(n), rel=1e-9)


@pytest.mark.parametrize("law", EXCESS_KURTOSIS)
def test_maxwell_herschel_only_the_normal_is_both_spherical_and_independent(law):
    before, after = ggm.rotated_moments(law, 0), ggm.rotated_moments(law, 30)
    assert sample_moments(ggm.rotated(ggm.plane_cloud(law, 400_000), 30)) == pytest.approx(after, abs=0.06)
    assert (before == after and after[1] == 0) == (law == "normal")


@pytest.mark.parametrize("family", ["uniform", "normal", "t"])
@pytest.mark.parametrize("p", [1, 3, 400])
def test_an_elliptical_covariance_is_the_mean_square_radius_over_p(family, p):
    law = ggm.RadialLaw(family, p, df=7) if family == "t" else ggm.RadialLaw(family, p)
    square, _ = integrate.quad(lambda r: r * r * law.density(r), 0, 900, points=[math.sqrt(p + 2)], limit=300)
    assert square / p == pytest.approx(law.covariance_factor, rel=1e-4)
    assert np.mean(law.sample(100_000) ** 2) / p == pytest.approx(law.covariance_factor, rel=0.03)


def test_the_normal_radius_in_three_dimensions_has_maxwells_law():
    assert ggm.RadialLaw("normal", 3).density([0.5, 2]) == pytest.approx(stats.maxwell.pdf([0.5, 2]))


@pytest.mark.parametrize("family", ["uniform", "normal", "t"])
def test_conditional_variance_matches_simulation(family):
    law = ggm.RadialLaw(family, 2, df=8) if family == "t" else ggm.RadialLaw(family, 2)
    x, y = ggm.elliptical_sample(ggm.Gaussian.from_covariance(np.eye(2)), law, 400_000).T
    assert y[abs(abs(x) - 1.5) < 0.05].var() == pytest.approx(ggm.conditional_variance(law, 1.5), rel=0.06)


def test_the_gibbs_covariance_settles_on_t_times_the_inverse():
    model = ggm.toys.five_nodes()
    chain = ggm.gibbs_chain(ggm.at_temperature(model, 2.5), 60_000)
    assert np.cov(chain.T) == pytest.approx(2.5 * np.linalg.inv(model.precision), abs=0.2)


@given(models(largest=5), st.floats(0.5, 5))
def test_an_ising_full_conditional_is_logistic(model, temperature):
    J = model.precision - np.diag(np.diag(model.precision))
    table = ggm.ising(J, model.mean, temperature).table
    for rest in product((0, 1), repeat=len(J) - 1):
        expected = ggm.spin_up(model.mean[0] + J[0, 1:] @ (2 * np.array(rest) - 1), temperature)
        assert table[1, *rest] / table[:, *rest].sum() == pytest.approx(expected)


def test_separation_gives_a_zero_conditional_covariance_on_all_small_graphs():
    pairs, checked = list(combinations("abcd", 2)), 0
    for present in product((False, True), repeat=len(pairs)):
        graph = ggm.Graph("abcd", [pair for pair, there in zip(pairs, present, strict=True) if there])
        model = ggm.toys.on_graph(graph, 0.3)
        claimed = {(s.a, s.b, s.given) for s in ggm.markov_statements(graph, "global")}
        for a, b in pairs:
            rest = [name for name in "abcd" if name not in (a, b)]
            for held in ((), *combinations(rest, 1), tuple(rest)):
                # With every coupling positive no paths cancel, so the converse holds too.
                assert model.independent(a, b, held) == (((a,), (b,), held) in claimed)
                checked += 1
        assert ggm.is_markov(model, graph)
    assert checked == 64 * 6 * 4


@given(models())
def test_clique_potentials_multiply_back_to_the_density(model):
    potentials, log_z = ggm.clique_potentials(model)
    (point,) = model.sample(1)
    expected = stats.multivariate_normal(model.mean, model.covariance).logpdf(point)
    assert sum(potential.log_value(point) for potential in potentials) - log_z == pytest.approx(expected)


@given(models(largest=5))
def test_mobius_terms_vanish_on_incomplete_sets_and_add_up_to_log_p(model):
    binary = ggm.ising(model.precision, model.mean)
    terms = binary.mobius_terms()
    assert all(model.graph.is_complete(subset) for subset, term in terms.items() if term)
    assert sum(terms.values()) == pytest.approx(np.log(binary.table.ravel()[-1]))


@given(models())
def test_a_slice_factorises_exactly_when_the_cross_term_is_zero(model):
    grid = np.linspace(-25, 25, 301)
    cut = ggm.density_slice(model, ["x1", "x2"], grid, grid, model.mean + 0.5)
    assert cut.information == pytest.approx(-np.log1p(-(model.partial_correlation[0, 1] ** 2)) / 2, abs=1e-8)


@given(models())
def test_the_full_conditional_is_the_least_squares_regression(model):
    rows = model.sample(50)
    slopes, variance = ggm.full_conditional(ggm.Gaussian.from_covariance(np.cov(rows.T, bias=True)), "x2")
    assert np.r_[slopes, variance] == pytest.approx(np.r_[least_squares(rows, 1)])


def test_moussouris_is_globally_markov_and_does_not_factorise():
    model, graph = ggm.moussouris_example()
    assert all(ggm.is_markov(model, graph, kind) for kind in PROPERTIES)
    assert (model.forced_support(graph) > (model.table > 0)).sum() == 8


def test_ising_inverse_covariance_keeps_the_zeros_only_on_a_chain_or_without_a_field():
    ring, chain = ggm.toys.cycle(size=4).graph, ggm.toys.ar1(size=4).graph
    assert ggm.ising(chain.adjacency, 0.3).moments().graph == chain
    assert ggm.ising(ring.adjacency).moments().graph == ring
    assert ggm.ising(ring.adjacency, 0.3).moments().partial_correlation[0, 2] == pytest.approx(
        0.031, abs=5e-4
    )


@given(models(), st.sampled_from(list(SYMBOLS)))
def test_an_entry_is_valid_exactly_inside_its_range(model, matrix):
    for end, inward in zip(ggm.entry_range(model, matrix, "x1", "x3"), (1e-6, -1e-6), strict=True):
        edited = ggm.with_entry(model, matrix, "x1", "x3", end + inward)
        assert getattr(edited, matrix)[2, 0] == pytest.approx(end + inward)
        assert (
            0
            < np.linalg.eigvalsh(edited.precision if matrix != "covariance" else edited.covariance)[0]
            < 1e-4
        )
        with pytest.raises(ggm.GGMError, match="strictly between"):
            ggm.with_entry(model, matrix, "x1", "x3", end - inward)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ggm.sphere_area(0),
        lambda: ggm.sphere_area(2.5),
        lambda: ggm.toys.ar1(1.0),
        lambda: ggm.toys.equicorrelation(-0.5),
        lambda: ggm.ising(np.zeros((40, 40))),
        lambda: ggm.at_temperature(ggm.toys.ar1(), 0),
        lambda: ggm.RadialLaw("t", 2, df=-1),
        lambda: ggm.coin_example()[0].mobius_terms(),
        lambda: ggm.toys.ar1().independent("x1", "x1"),
        lambda: ggm.toys.ar1().marginal([]),
    ],
)
def test_extreme_input_gets_a_message_in_both_languages(call):
    with pytest.raises(ggm.GGMError) as refusal:
        call()
    assert refusal.value.text("zh") != refusal.value.text("en")
