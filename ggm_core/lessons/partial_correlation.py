"""Topic 6: full conditionals and partial correlations are read from Ω."""

from typing import Any

import numpy as np

from ggm_core.figures import plots, theme
from ggm_core.figures.heatmap import Block
from ggm_core.figures.pair import explanation, scatter_pair
from ggm_core.figures.panels import Panels, plot
from ggm_core.lessons import controls
from ggm_core.lessons.drawing import over_linked_view, two_routes
from ggm_core.lessons.fields import Variables
from ggm_core.lessons.lesson import Lesson, Question, Scene, Stage
from ggm_core.lessons.recipe import Recipe
from ggm_core.lessons.writing import SIGN, TREND, factor, listed, sign, tex, tex_matrix, tex_sum, trend
from ggm_core.model import toys
from ggm_core.model.arrays import Array
from ggm_core.model.regression import full_conditional, least_squares, residuals, sample_correlation


def _rows(stage: Stage) -> Array:
    return stage.model.sample(max(4000, 10 * len(stage.model.names)), seed=8)


def scatter(stage: Stage) -> Panels:
    model, rows = stage.model, _rows(stage)
    i, j = places = [model.names.index(name) for name in stage.pair]
    raw, left = rows[:, places], residuals(rows, places)
    table = [
        (stage.t("raw"), round(model.correlation[i, j], 2), round(sample_correlation(raw), 2)),
        (stage.t("residual"), round(model.partial_correlation[i, j], 2), round(sample_correlation(left), 2)),
    ]
    sentence = explanation(model, stage.pair).text(stage.language)
    return {
        **stage.linked(blocks={"omega": [Block(stage.pair, stage.pair, theme.GREEN)]}),
        "scatter": plot(stage.t("scatter"), scatter_pair(raw, left, stage.pair, stage.language, most=400)),
        "check": two_routes(stage, ("formula", "simulation"), table, sentence),
    }


def regression(stage: Stage) -> Panels:
    model, rows, name = stage.model, _rows(stage), stage.pair[0]
    i = model.names.index(name)
    (slopes, variance), (fitted, left) = full_conditional(model, name), least_squares(rows, i)
    # With many variables, the neighbours come first.
    ranked = np.argsort(slopes == 0, kind="stable")
    others = sorted([int(k) for k in ranked if k != i][:11])
    places, reach = np.arange(len(others)), max(1.0, 1.15 * float(np.abs(slopes).max()))
    traces = [
        plots.bars(places, slopes[others], theme.tint(theme.POSITIVE, 0.6), "−ωᵢⱼ / ωᵢᵢ"),
        plots.dots(places, fitted[others], theme.NEGATIVE, stage.common("route.least_squares")),
    ]
    names = plots.named_axis([model.names[k] for k in others], 10)
    table = [
        (stage.t("slope", name=listed([model.names[k]])), round(slopes[k], 2), round(fitted[k], 2))
        for k in others[:4]
    ]
    table.append((stage.t("variance"), variance, left))
    verdict = stage.t("regression_verdict", name=listed([name]), near=listed(model.graph.neighbours(name)))
    return {
        **stage.linked(blocks={"omega": [Block([name], model.names, theme.GREEN)]}),
        "slopes": plot(
            stage.t("slopes", name=listed([name])),
            plots.figure(traces, names, plots.axis("", (-reach, reach))),
        ),
        "check": two_routes(stage, ("omega", "least_squares"), table, verdict, digits=3),
    }


def numbers(stage: Stage) -> dict[str, Any]:
    model = stage.model
    i, j = (model.names.index(name) for name in stage.pair)
    omega, block = model.precision, model.precision[np.ix_([i, j], [i, j])]
    slopes, variance = full_conditional(model, stage.pair[0])
    symbols = [f"y_{{{k + 1}}}" for k in range(len(omega))]
    return {
        "i": i + 1,
        "j": j + 1,
        "ii": tex(omega[i, i]),
        "jj": tex(omega[j, j]),
        "ij": factor(omega[i, j]),
        "pull": tex_sum([(omega[i, k], symbols[k]) for k in range(len(omega)) if k != i], 4),
        "mean": tex_sum(list(zip(slopes, symbols, strict=True)), 4),
        "variance": tex(variance),
        "block": tex_matrix(block),
        "inverse": tex_matrix(np.linalg.inv(block)),
        "partial": tex(model.partial_correlation[i, j]),
    }


def _sign_of(model: Any, j: int) -> tuple[str, dict[str, Any]]:
    partial = float(model.partial_correlation[0, j])
    return sign(partial), {"partial": partial, "marginal": float(model.correlation[0, j])}


def _more_variables() -> tuple[str, dict[str, Any]]:
    before, after = (toys.equicorrelation(0.5, size).partial_correlation[0, 1] for size in (3, 12))
    return trend(before, after), {"before": before, "after": after}


LESSON = Lesson(
    "partial-correlation",
    {"pair": Variables()},
    {
        "scatter": Scene(
            over_linked_view("scatter scatter check"),
            scatter,
            controls.model_sweep,
            pick=controls.pick_pair,
            selected=controls.chosen_pair,
        ),
        "regression": Scene(
            over_linked_view("slopes check"),
            regression,
            controls.model_sweep,
            pick=controls.pick_pair,
            selected=lambda stage: stage.pair[:1],
        ),
    },
    numbers,
    {
        "flip": {"recipe": Recipe.toy("flip")},
        "vanish": {"recipe": Recipe.toy("cause")},
        "appear": {"recipe": Recipe.toy("cancel"), "pair": ("x1", "x3")},
    },
    {
        "flip": Question(SIGN, lambda: _sign_of(toys.sign_flip(), 1)),
        "chain": Question(SIGN, lambda: _sign_of(toys.ar1(0.9), 2)),
        "crowd": Question(TREND, _more_variables),
    },
)
