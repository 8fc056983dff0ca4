"""Regressing variables on all the others."""

import numpy as np

from ggm_core.model.arrays import Array
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.names import Names, positions


def residuals(rows: Array, columns: list[int]) -> Array:
    """What least squares on all the other columns, with an intercept, leaves of these columns.

    >>> rows = Gaussian.from_covariance([[1, 0.5, 0.5], [0.5, 1, 0.5], [0.5, 0.5, 1]]).sample(50_000)
    >>> round(float(np.corrcoef(residuals(rows, [0, 1]).T)[0, 1]), 1)
    0.3
    """
    centred = rows - rows.mean(axis=0)
    targets, others = centred[:, columns], np.delete(centred, columns, axis=1)
    others = others / np.maximum(np.linalg.norm(others, axis=0), np.finfo(float).tiny)
    return np.asarray(targets - others @ np.linalg.lstsq(others, targets)[0])


def model_residuals(model: Gaussian, rows: Array, names: Names) -> Array:
    """x_A − E[x_A | rest] = Ω_AA⁻¹ (Ω (x − μ))_A for each row: needs no more rows than variables.

    >>> model = Gaussian.from_precision([[1, -0.5], [-0.5, 1]])
    >>> model_residuals(model, np.array([[3.0, 2.0]]), ["x1"])
    array([[2.]])
    """
    part = positions(model.names, names)
    pulls = (rows - model.mean) @ model.precision[:, part]
    return np.asarray(np.linalg.solve(model.precision[np.ix_(part, part)], pulls.T).T)


def full_conditional(model: Gaussian, name: str) -> tuple[Array, float]:
    """The slopes −ω_ij/ω_ii (0 at j = i) and the variance 1/ω_ii of x_i given all the others.

    >>> full_conditional(Gaussian.from_precision([[2, -1], [-1, 2]]), "x1")
    (array([0. , 0.5]), 0.5)
    """
    (i,) = positions(model.names, name)
    slopes = 0.0 - model.precision[i] / model.precision[i, i]
    slopes[i] = 0.0
    return slopes, float(1 / model.precision[i, i])


def least_squares(rows: Array, column: int) -> tuple[Array, float]:
    """The same two things estimated from rows, by regressing one column on the others.

    >>> slopes, variance = least_squares(Gaussian.from_precision([[2, -1], [-1, 2]]).sample(50_000), 0)
    >>> slopes.round(1), round(variance, 1)
    (array([0. , 0.5]), 0.5)
    """
    centred = rows - rows.mean(axis=0)
    others = np.delete(centred, column, axis=1)
    slopes = np.linalg.lstsq(others, centred[:, column])[0]
    return np.insert(slopes, column, 0.0), float(np.var(centred[:, column] - others @ slopes))


def sample_correlation(pairs: Array) -> float:
    """Pearson's r of two columns.

    >>> round(sample_correlation(np.array([[1.0, 2.0], [2.0, 1.0], [3.0, 3.0]])), 6)
    0.5
    """
    return float(np.asarray(np.corrcoef(pairs.T))[0, 1])
