"""Choose a graph: minimise −2ℓ + E log n + 2γ log C(M, E) over maximum likelihood fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaln

from ggm_core.estimation.inputs import checked_covariance, checked_number
from ggm_core.estimation.lasso import lasso_path
from ggm_core.estimation.mle import GraphFit, fit_graph, information, newton
from ggm_core.model.arrays import Array, inverse


@dataclass(frozen=True, eq=False)
class Selection:
    fit: GraphFit
    criterion: float
    penalty: float


def select_graph(
    S: ArrayLike,
    n: float,
    gamma: float = 0.75,
    progress: Callable[[float], None] | None = None,
    *,
    names: Sequence[str] | None = None,
) -> Selection:
    """The best refitted graph on a lasso path, improved one edge at a time."""
    R, _, labels = checked_covariance(S, names)
    n = checked_number(n, "solver_sample_size", least=1, strictly=True)
    gamma = checked_number(gamma, "solver_gamma")
    report = progress or (lambda fraction: None)
    eye = np.eye(len(R))
    pairs = len(R) * (len(R) - 1) // 2

    def refit(edges: NDArray[np.bool_], start: Array) -> tuple[float, Array]:
        try:
            omega = newton(R, edges, start)
        except np.linalg.LinAlgError:
            return np.inf, eye
        count = edges.sum()
        choices = -np.log(pairs + 1) - betaln(count + 1, pairs - count + 1)
        return n * (len(R) - np.linalg.slogdet(omega)[1]) + count * np.log(n) + 2 * gamma * choices, omega

    best, omega, penalty, worse = np.inf, eye, 0.0, 0
    for solution in lasso_path(R, np.abs(R - eye).max() * np.geomspace(1, 0.01, 30), 1e-3):
        report(0.25)
        score, fitted = refit(np.triu(solution.precision != 0, 1), solution.precision)
        worse = 0 if score <= best else worse + 1
        if score < best:
            best, omega, penalty = score, fitted, solution.penalty
        if worse > 3:
            break
    while True:
        report(0.5)
        edges, W = np.triu(omega != 0, 1), inverse(omega)
        i, j = np.nonzero(np.triu(omega))
        k, m = np.nonzero(np.triu(omega == 0))
        spread, cross = inverse(information(W, i, j, i, j)), information(W, k, m, i, j)
        gain = np.full_like(R, -np.inf)
        gain[k, m] = n * (R - W)[k, m] ** 2 / (1 + W[k, m] ** 2 - (cross @ spread * cross).sum(1)) - np.log(n)
        gain[i, j] = np.where(i == j, -np.inf, 2 * np.log(n) - n * omega[i, j] ** 2 / np.diag(spread))
        for move in np.argsort(-gain, axis=None)[: min(pairs, 20)]:
            trial = edges.copy()
            trial.flat[move] ^= True
            start = omega * (trial | trial.T) + np.diag(np.diag(omega) + abs(omega * (edges & ~trial)).max())
            score, fitted = refit(trial, start)
            if score < best - 1e-6:
                best, omega = score, fitted
                break
        else:
            report(1.0)
            return Selection(fit_graph(S, edges, n, labels), float(best), penalty)
