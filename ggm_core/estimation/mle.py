"""The maximum likelihood fit of a graph: minimise −log det Ω + tr(SΩ) with ω_ij = 0 off the graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import cho_factor, cho_solve
from scipy.special import chdtrc

from ggm_core.errors import GGMError
from ggm_core.estimation.inputs import checked_covariance, checked_number
from ggm_core.model.arrays import Array, frozen, inverse


@dataclass(frozen=True, eq=False)
class GraphFit:
    names: tuple[str, ...]
    precision: Array
    covariance: Array
    deviance: float | None
    df: int
    p_value: float | None


def fit_graph(S: ArrayLike, adjacency: ArrayLike, n: float, names: Sequence[str] | None = None) -> GraphFit:
    """The fit, and its likelihood ratio test against the complete graph."""
    R, spread, labels = checked_covariance(S, names)
    n = checked_number(n, "solver_sample_size", least=1, strictly=True)
    edges = np.triu(np.asarray(adjacency) != 0, 1)
    omega = np.eye(len(R))
    try:
        omega = newton(R, edges, omega)
    except np.linalg.LinAlgError:
        raise GGMError("no_mle", names=labels) from None
    df = len(R) * (len(R) - 1) // 2 - int(edges.sum())
    deviance = p_value = None
    if np.linalg.eigvalsh(R)[0] > 1e-11:
        deviance = max(0.0, -n * float(np.linalg.slogdet(R)[1] + np.linalg.slogdet(omega)[1]))
        p_value = float(chdtrc(df, deviance)) if df else None
    units = np.outer(spread, spread)
    return GraphFit(labels, frozen(omega / units), frozen(inverse(omega) * units), deviance, df, p_value)


def information(W: Array, i: NDArray, j: NDArray, k: NDArray, m: NDArray) -> Array:
    return np.asarray(W[i][:, k] * W[j][:, m] + W[i][:, m] * W[j][:, k])


def newton(R: Array, edges: NDArray[np.bool_], omega: Array) -> Array:
    i, j = np.nonzero(edges | np.eye(len(R), dtype=bool))
    for _ in range(300):
        W = inverse(omega)
        slope = (W - R)[i, j]
        step = np.zeros_like(R)
        step[i, j] = cho_solve(cho_factor(information(W, i, j, i, j)), slope)
        decrement = np.sqrt(abs(2 * slope @ step[i, j]))
        omega = omega + (step + step.T) / (1 + decrement)
        if decrement < 1e-6:
            return omega
    raise np.linalg.LinAlgError("no maximum")
