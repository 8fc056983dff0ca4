"""The graphical lasso: minimise −log det Ω + tr(SΩ) + λ Σ_{i≠j} |ω_ij|."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ggm_core.errors import GGMError
from ggm_core.estimation.inputs import checked_covariance
from ggm_core.model.arrays import Array, frozen, inverse
from ggm_core.model.definite import checked_inverse


@dataclass(frozen=True, eq=False)
class LassoSolution:
    names: tuple[str, ...]
    penalty: float
    precision: Array
    covariance: Array
    duality_gap: float
    converged: bool


def graphical_lasso(
    S: ArrayLike, penalty: float, tol: float = 1e-6, *, names: Sequence[str] | None = None
) -> LassoSolution:
    """The minimiser for one penalty, to a duality gap of ``tol``."""
    return next(lasso_path(S, [penalty], tol, names=names))


def lasso_path(
    S: ArrayLike, penalties: Iterable[float], tol: float = 1e-6, *, names: Sequence[str] | None = None
) -> Iterator[LassoSolution]:
    """One solution for each penalty, each started from the one before."""
    from ggm_core.estimation.kernels.columns import lasso_sweep

    R, spread, labels = checked_covariance(S, names)
    p, units = len(R), np.outer(spread, spread)
    W, B, residual = np.eye(p), np.zeros((p, p)), np.ones(p)
    last = float(np.abs((R - W) * units).max())
    for penalty in penalties:
        if not 0 <= penalty < np.inf:
            raise GGMError("lasso_penalty", value=penalty)
        if penalty == 0:
            omega = checked_inverse(R, labels)
            yield LassoSolution(labels, 0.0, frozen(omega / units), frozen(R * units), 0.0, True)
            continue
        if penalty < last:
            W = R + (W - R) * (penalty / last)
            residual *= penalty / last
        last, change, goal, gap = penalty, 0.1, tol, np.inf
        omega = sigma = np.eye(p)
        bound = penalty / units * (1 - np.eye(p))
        for _ in range(5000):
            change = lasso_sweep(R, np.sqrt(penalty) / spread, W, B, residual, max(change * 1e-3, 1e-15))
            if change > goal:
                continue
            goal = change / 5
            trial = (np.eye(p) - B) / residual[:, None]
            trial = (trial + trial.T) / 2
            try:
                omega, sigma = trial, inverse(trial)
            except np.linalg.LinAlgError:
                continue
            dual = np.linalg.slogdet(R + np.clip(sigma - R, -bound, bound))
            gap = (R * omega + bound * abs(omega)).sum() - np.linalg.slogdet(omega)[1] - dual[1] - p
            if gap <= tol or change < 1e-15:
                break
        yield LassoSolution(
            labels, float(penalty), frozen(omega / units), frozen(sigma * units), float(gap), bool(gap <= tol)
        )
