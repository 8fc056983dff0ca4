"""Newton's method for −log det Ω + tr(RΩ) over the entries of Ω that a graph leaves free.

A step costs the cube of the number of edges, but it does not slow down when variables are nearly collinear.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack, qr_multiply, solve_triangular

from ggm_core.model.arrays import Array, inverse
from ggm_core.solvers.factor import log_det
from ggm_core.solvers.mle.completion import SINGULAR, Adjacency

Positions = NDArray[np.intp]

# A decrement this small that has stopped falling is rounding error.
_CLOSE = 1e-3
# The most arithmetic that one step by QR may take.
_QR_WORK = 4e9


def newton(
    R: Array,
    graph: Adjacency,
    start: Array,
    pulse: Callable[[], None],
    *,
    exists: bool,
    steps: int = 200,
    tol: float = 1e-9,
) -> tuple[Array, bool]:
    """The last Ω, and whether it is the minimum. More is spent on finding one if it surely ``exists``.

    The objective is self-concordant: a Newton decrement below 1 proves that a minimum exists, and its square
    bounds the distance to it.
    """
    i, j = np.nonzero(np.triu(graph) | np.eye(len(R), dtype=bool))
    omega = min(np.eye(len(R)), start, key=lambda matrix: _objective(R, matrix))
    last = np.inf
    for _ in range(steps):
        pulse()
        largest_precision = omega.diagonal().max()
        if largest_precision > 1 / SINGULAR:
            break
        # The normal equations square the condition number, so beyond 1e6 they keep only about four digits. A
        # minimum that may not exist gets a hundredth of the work.
        by_qr = largest_precision > 1e6 and len(i) ** 2 * R.size <= (_QR_WORK if exists else _QR_WORK / 100)
        step = np.zeros_like(R)
        try:
            step[i, j], decrement = (_least_squares_step if by_qr else _normal_step)(R, omega, i, j)
        except np.linalg.LinAlgError:
            break
        if decrement < min(tol, 0.5) or last / 2 < decrement < _CLOSE:
            return omega, True
        step, last = step + step.T, decrement
        length, here = 1.0, _objective(R, omega)
        # A step of 1/(1 + decrement) is sure to descend, so halving stops near that length.
        while length * (1 + decrement) > 1.25 and _objective(R, omega + length * step) > here:
            length /= 2
        moved = omega + length * step
        if not log_det(moved) > -np.inf:
            break
        omega = moved
    return omega, False


def _normal_step(R: Array, omega: Array, i: Positions, j: Positions) -> tuple[Array, float]:
    """The step and the decrement, from the Fisher information."""
    W = inverse(omega)
    factor, failed = lapack.dpotrf(_information(W, i, j).T, lower=True, overwrite_a=True, clean=False)
    if failed:
        raise np.linalg.LinAlgError("not positive definite")
    slope = (W - R)[i, j]
    step = lapack.dpotrs(factor, slope, lower=True)[0]
    return step, float(np.sqrt(abs(2 * slope @ step)))


def _least_squares_step(R: Array, omega: Array, i: Positions, j: Positions) -> tuple[Array, float]:
    """The same by QR, which does not square the condition number.

    With Ω = LLᵀ, the step Δ minimises ‖L⁻¹ΔL⁻ᵀ − (I − LᵀRL)‖.
    """
    factor = np.linalg.cholesky(omega)
    root = lapack.dtrtri(factor, lower=True)[0]
    a, b = np.triu_indices(len(R))
    weight = np.where(a == b, 1.0, np.sqrt(2))
    design = (root[:, i][a] * root[:, j][b] + root[:, j][a] * root[:, i][b]) * weight[:, None]
    target = (np.eye(len(R)) - factor.T @ R @ factor)[a, b] * weight
    reached, triangle = qr_multiply(design, target, overwrite_a=True)
    return solve_triangular(triangle, reached), float(np.linalg.norm(reached))


def _objective(R: Array, omega: Array) -> float:
    return float(np.vdot(R, omega)) - log_det(omega)


def _information(W: Array, i: Positions, j: Positions) -> Array:
    """w_ik w_jl + w_il w_jk for every two free entries (i, j) and (k, l)."""
    left, right, information = W.take(i, axis=1), W.take(j, axis=1), np.empty((len(i), len(i)))
    # In batches, so that the temporary arrays stay small beside the result.
    for first in range(0, len(i), 256):
        rows = slice(first, first + 256)
        information[rows] = left[i[rows]] * right[j[rows]] + right[i[rows]] * left[j[rows]]
    return information
