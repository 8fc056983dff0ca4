"""The test of a graph against the complete one, for any number of rows and any information in each pair."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, chdtri, digamma, polygamma

from ggm_core.model.arrays import Array

# The textbook's χ² is kept while its 5% test rejects no more than this share of true graphs.
_NEAR_ENOUGH = 0.065


def deviance_p_value(discrepancy: float, graph: NDArray[np.bool_], pair_n: Array) -> float:
    """``discrepancy`` is tr SΩ − log det SΩ − p, the deviance of one row.

    Take the variables in order of degree. Each absent edge to an earlier variable is one more regressor, and
    adds −log of a Beta(m/2, ½) variable, where m is what is left of its pair's n. That is exact for a
    decomposable graph in a perfect order. The sum is matched to a scaled χ² by its mean and variance.
    """
    order = np.argsort(-graph.sum(axis=1), kind="stable")
    joined, sizes = graph[np.ix_(order, order)], pair_n[np.ix_(order, order)]
    absent = np.tril(~joined, -1)
    regressors = np.tril(joined, -1).sum(axis=1)[:, None] + absent.cumsum(axis=1)
    left = np.maximum((sizes - 1 - regressors)[absent], 1) / 2
    mean = float((digamma(left + 0.5) - digamma(left)).sum())
    variance = float((polygamma(1, left) - polygamma(1, left + 0.5)).sum())

    def beyond(value: float) -> float:
        return float(chdtrc(2 * mean * mean / variance, value * 2 * mean / variance))

    n, df = float(sizes[absent].mean()), len(left)
    if np.ptp(sizes[absent]) == 0 and beyond(chdtri(df, 0.05) / n) <= _NEAR_ENOUGH:
        return float(chdtrc(df, n * discrepancy))
    return beyond(discrepancy)
