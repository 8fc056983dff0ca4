"""From a table to a fitted model."""

from typing import Any

import numpy as np
import pandas as pd

from ggm_core.data.dataset import Dataset
from ggm_core.errors import GGMError
from ggm_core.estimation.fit import Fit
from ggm_core.estimation.settings import BLANKS, Settings
from ggm_core.model.gaussian import Gaussian
from ggm_core.progress import Progress, quiet
from ggm_core.statistics.redundant import without_redundant
from ggm_core.statistics.rows import Rows, holds_shares, rows_of
from ggm_core.statistics.sample import Sample, sample_of_matrix, sample_of_rows
from ggm_core.statistics.treatments import AUTO, IN_R, Pulse


def estimate(
    data: Dataset | pd.DataFrame,
    method: str = "auto",
    *,
    n: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Fit:
    """Choose a graph and fit it. ``options`` are those of ``Settings``.

    ``n`` is the sample size behind a covariance or correlation matrix.

    >>> from ggm_core import load_example
    >>> fit = estimate(load_example("marks"))
    >>> len(fit.graph.edges), round(fit.deviance, 4), fit.df
    (6, 0.8957, 4)
    """
    table = as_dataset(data) if n is None else as_dataset(data).with_n(n)
    settings = Settings(method, **options)
    check_blank_rule(table, settings.missing)
    return fit_with(table, settings, progress or quiet)


def check_blank_rule(data: Dataset, missing: str) -> None:
    """For a rule that was asked for. One that saved settings carry over to a matrix does no harm."""
    if data.is_matrix and missing != BLANKS.default:
        raise GGMError("option_not_for_matrix", option="missing")


def as_dataset(data: Dataset | pd.DataFrame) -> Dataset:
    if isinstance(data, pd.DataFrame):
        return Dataset.from_frame(data)
    if isinstance(data, Dataset):
        return data
    table = Dataset.from_values(data)
    values = np.asarray(table.values)
    if len(values) == len(values.T) and np.allclose(values, values.T, atol=0):
        return Dataset.from_frame(pd.DataFrame(values, table.names, table.names))
    return table


def fit_with(data: Dataset, settings: Settings, progress: Progress = quiet) -> Fit:
    data = prepared(data, settings)
    return fit_sample(data, sample_of(data, settings, progress), settings, progress)


def prepared(data: Dataset, settings: Settings) -> Dataset:
    """The data less any column that repeats others; refused unless two variables are left to draw."""
    data.check_enough()
    by_default = settings.correlation == AUTO and not settings.estimator.reproduces_r
    shares = (by_default or settings.correlation == "logratio") and holds_shares(data, settings.covariates)
    data = without_redundant(data, settings.covariates, shares)
    data.check_enough()
    if (count := len(set(data.names) - set(settings.covariates))) < 2:
        raise GGMError("too_few_chosen", count=count)
    return data


def sample_of(data: Dataset, settings: Settings, progress: Progress = quiet) -> Sample:
    if not data.is_matrix:
        return sample_under(rows_of(data, settings.covariates), settings, pulse=lambda: progress(0.0))
    if settings.correlation not in (AUTO, "pearson"):
        raise GGMError("correlation_needs_rows", correlation=settings.correlation)
    return sample_of_matrix(data, settings.covariates)


def sample_under(
    rows: Rows, settings: Settings, treatment: str | None = None, pulse: Pulse = lambda: None
) -> Sample:
    """A resample is given the ``treatment`` of its fit, in place of choosing one again."""
    correlation, as_in_r = treatment or settings.correlation, settings.estimator.reproduces_r
    if as_in_r and correlation == AUTO:
        correlation = "pearson"
    return sample_of_rows(rows, settings.missing, correlation, pulse, not as_in_r or correlation not in IN_R)


def fit_sample(data: Dataset, sample: Sample, settings: Settings, progress: Progress = quiet) -> Fit:
    omega, outcome = settings.estimator.fit(sample, settings, progress)
    model = Gaussian.from_precision(omega / np.outer(sample.std, sample.std), sample.means, sample.names)
    return Fit(model, data, sample, settings, **vars(outcome))
