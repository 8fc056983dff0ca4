"""The graphical lasso: minimise −log det Ω + tr(SΩ) + λ Σ_{i≠j} |ω_ij| over positive definite Ω.

Every answer carries a certificate that needs only the returned Ω. Let U be Ω⁻¹ − S clipped to [−λ, λ], with
a zero diagonal. Then log det(S + U) + p is a lower bound on the objective, and the duality gap is the
objective minus that bound.
"""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ggm_core.errors import GGMError
from ggm_core.model.arrays import Array
from ggm_core.model.definite import checked_inverse
from ggm_core.progress import Progress, quiet, within
from ggm_core.solvers.factor import log_det
from ggm_core.solvers.inputs import checked_covariance, checked_number, in_units
from ggm_core.solvers.lasso.descent import Certified, Descent
from ggm_core.text import Message


@dataclass(frozen=True, eq=False)
class LassoSolution:
    """A symmetric positive definite ``precision`` with exact zeros, and its inverse.

    The objective is within ``duality_gap`` of its minimum; ``converged`` is whether that met the tolerance.
    """

    names: tuple[str, ...]
    penalty: float
    precision: Array
    covariance: Array
    duality_gap: float
    converged: bool


def graphical_lasso(
    S: ArrayLike,
    penalty: float,
    tol: float = 1e-6,
    *,
    names: Sequence[str] | None = None,
    progress: Progress | None = None,
) -> LassoSolution:
    """Solve for one penalty λ, to a duality gap of ``tol``. The diagonal is not penalised.

    S is any positive semidefinite covariance matrix, and λ is in its units; λ = 0 needs S to have an inverse.
    If rounding error keeps the gap above ``tol``, the best Ω found comes with a RuntimeWarning and
    ``converged`` false. ``progress`` is called often with a fraction; an exception from it ends the work.

    Source: Friedman, Hastie and Tibshirani (2008).

    >>> solution = graphical_lasso([[1, 0.6, 0.3], [0.6, 1, 0.6], [0.3, 0.6, 1]], 0.1)
    >>> solution.precision.round(3)
    array([[ 1.333, -0.667,  0.   ],
           [-0.667,  1.667, -0.667],
           [ 0.   , -0.667,  1.333]])
    >>> solution.converged
    True
    """
    return next(lasso_path(S, [penalty], tol, names=names, progress=progress))


def lasso_path(
    S: ArrayLike,
    penalties: Iterable[float],
    tol: float = 1e-6,
    *,
    names: Sequence[str] | None = None,
    progress: Progress | None = None,
) -> Iterator[LassoSolution]:
    """One solution for each penalty, in the order given.

    Falling penalties are quickest, since each starts from the one before. Nothing is kept for a penalty once
    the next is asked for.

    Source: Friedman, Hastie and Tibshirani (2008).

    >>> S = [[1, 0.6, 0.3], [0.6, 1, 0.6], [0.3, 0.6, 1]]
    >>> [int(np.count_nonzero(np.triu(step.precision, 1))) for step in lasso_path(S, [0.7, 0.1, 0.01])]
    [0, 2, 3]
    """
    R, std, labels = checked_covariance(S, names)
    checked = [checked_number(penalty, "lasso_penalty") for penalty in penalties]
    tol = checked_number(tol, "lasso_tolerance", strictly=True)
    return _path(Descent(R, std), labels, checked, tol, progress or quiet)


def _path(
    descent: Descent, names: tuple[str, ...], penalties: list[float], tol: float, progress: Progress
) -> Iterator[LassoSolution]:
    for done, penalty in enumerate(penalties):
        if penalty:
            solved = descent.solve(penalty, tol, within(progress, done, 1, len(penalties)))
        else:
            solved = _unpenalised(descent.R, names)
        yield as_solution(solved, descent.std, names, penalty, tol)


def as_solution(
    solved: Certified, std: Array, names: tuple[str, ...], penalty: float, tol: float
) -> LassoSolution:
    """The result in the data's units, with a warning if its gap is above ``tol``."""
    omega, sigma, gap = solved
    if gap > tol:
        note = Message("solver.unconverged", {"penalty": penalty, "gap": gap, "tol": tol})
        warnings.warn(str(note), RuntimeWarning, stacklevel=3)
    return LassoSolution(names, penalty, *in_units(omega, sigma, std), gap, gap <= tol)


def _unpenalised(R: Array, names: tuple[str, ...]) -> Certified:
    try:
        omega = checked_inverse(R, names)
    except GGMError as error:
        raise GGMError("lasso_singular", names=error.details["names"]) from None
    gap = float(np.vdot(R, omega)) - len(R) - log_det(omega) - log_det(R)
    return omega, R.copy(), abs(gap)
