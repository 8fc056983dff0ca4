"""From a table to a fitted model."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ggm_core.data.dataset import Dataset
from ggm_core.data.sample import summarise
from ggm_core.errors import GGMError
from ggm_core.estimation.auto import select_graph
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.lasso import graphical_lasso
from ggm_core.estimation.mle import fit_graph
from ggm_core.estimation.settings import Settings
from ggm_core.model.arrays import Array
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Graph
from ggm_core.text import Message

Progress = Callable[[float], None]


def estimate(
    data: Dataset | pd.DataFrame, method: str = "auto", *, progress: Progress | None = None, **options: Any
) -> Fit:
    """Choose a graph and fit it. ``options`` are the fields of ``Settings``.

    >>> from ggm_core import load_example
    >>> fit = estimate(load_example("marks"))
    >>> len(fit.graph.edges), round(fit.deviance, 4), fit.df
    (6, 0.8957, 4)
    """
    return fit_with(
        data if isinstance(data, Dataset) else Dataset.from_frame(data), Settings(method, **options), progress
    )


def fit_with(data: Dataset, settings: Settings, progress: Progress | None = None) -> Fit:
    sample = summarise(data)
    S, n, names = sample.correlation, sample.n, sample.names

    def model(precision: Array) -> Gaussian:
        return Gaussian.from_precision(
            precision / np.outer(sample.spread, sample.spread), sample.means, names
        )

    if settings.graph is not None:
        given = fit_graph(S, Graph(names, settings.graph).adjacency, n, names)
        summary = (Message("summary.given"),)
        return Fit(
            model(given.precision),
            data,
            sample,
            settings,
            summary,
            None,
            given.deviance,
            given.df,
            given.p_value,
        )
    if settings.method == "glasso":
        solution = graphical_lasso(S, 0.1 if settings.penalty is None else settings.penalty, names=names)
        if not solution.converged:
            raise GGMError("not_converged", penalty=solution.penalty, gap=solution.duality_gap)
        summary = (Message("summary.glasso", {"penalty": solution.penalty}),)
        return Fit(model(solution.precision), data, sample, settings, summary, solution.penalty)
    gamma = 0.75 if settings.gamma is None else settings.gamma
    chosen = select_graph(S, n, gamma, progress, names=names)
    summary = (Message("summary.auto", {"gamma": gamma}),)
    return Fit(
        model(chosen.fit.precision),
        data,
        sample,
        settings,
        summary,
        chosen.penalty,
        chosen.fit.deviance,
        chosen.fit.df,
    )
