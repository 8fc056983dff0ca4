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
    return np.linalg.solve(model.precision[np.ix_(part, part)], pulls.T).T
