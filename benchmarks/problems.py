"""The benchmarks' tables, as rows of numbers. Two come from R's packages, which hold their licences."""

import numpy as np

from benchmarks.r import run_r
from ggm_core import load_example
from ggm_core.model.arrays import Array


def correlation(rows: Array) -> Array:
    R = np.asarray(np.corrcoef(rows.T))
    np.fill_diagonal(R, 1.0)
    return np.ascontiguousarray((R + R.T) / 2)


def factors(n: int = 40, p: int = 100, count: int = 5) -> Array:
    """Strong common factors, with standard normal loadings, and unit noise."""
    random = np.random.default_rng(0)
    common = random.standard_normal((n, count)) @ random.standard_normal((count, p))
    return common + random.standard_normal((n, p))


def one_factor(n: int, p: int) -> Array:
    """Every pair has a correlation of 0.5."""
    random = np.random.default_rng(0)
    return random.standard_normal((n, 1)) + random.standard_normal((n, p))


def chain(n: int = 500, p: int = 1000) -> Array:
    """Neighbours have a partial correlation of 0.4."""
    omega = np.eye(p) - 0.4 * (np.eye(p, k=1) + np.eye(p, k=-1))
    return np.random.default_rng(0).standard_normal((n, p)) @ np.linalg.inv(np.linalg.cholesky(omega))


def with_blanks(rows: Array, share: float) -> Array:
    """Each cell is blank with this probability."""
    return np.where(np.random.default_rng(1).random(rows.shape) < share, np.nan, rows)


def bfi() -> Array:
    """The complete rows of the 25 items."""
    rows = np.asarray(load_example("bfi").values)
    return np.asarray(rows[~np.isnan(rows).any(axis=1)])


def big5() -> Array:
    return run_r('data(big5); give("rows", as.matrix(big5))', packages=["qgraph"])["rows"]


def stock_returns() -> Array:
    """Daily log returns."""
    return run_r('data(stockdata); give("rows", diff(log(stockdata$data)))', packages=["huge"])["rows"]
