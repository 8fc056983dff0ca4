"""Newton's method for −log det Ω + tr(RΩ) over the entries of Ω that a graph leaves free.

A step costs the cube of the number of edges, but it does not slow down when variables are nearly collinear.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from ggm_core.estimation.completion import SINGULAR, Adjacency
from ggm_core.estimation.factor import log_det
from ggm_core.model.arrays import Array, inverse

_MOST_STEPS = 200
_EXACT, _CLOSE = 1e-9, 1e-4


def newton(R: Array, graph: Adjacency, start: Array, pulse: Callable[[], None]) -> tuple[Array, bool]:
    """The last Ω, and whether it is the minimum.

    The objective is self-concordant: a Newton decrement below 1 proves that a minimum exists, and its square
    bounds the distance to it.
    """
    i, j = np.nonzero(np.triu(graph) | np.eye(len(R), dtype=bool))
    omega = min(start, np.eye(len(R)), key=lambda matrix: _objective(R, matrix))
    last = np.inf
    for _ in range(_MOST_STEPS):
        pulse()
        W = inverse(omega)
        factor, failed = lapack.dpotrf(_information(W, i, j).T, lower=True, overwrite_a=True, clean=False)
        if failed or omega.diagonal().max() > 1 / SINGULAR:
            break
        slope, step = (W - R)[i, j], np.zeros_like(R)
        step[i, j] = lapack.dpotrs(factor, slope, lower=True)[0]
        decrement = float(np.sqrt(abs(2 * slope @ step[i, j])))
        if decrement < _EXACT or last / 2 < decrement < _CLOSE:
            return omega, True
        step, last = step + step.T, decrement
        length, here = 1.0, _objective(R, omega)
        while length * (1 + decrement) > 1.25 and _objective(R, omega + length * step) > here:
            length /= 2
        moved = omega + length * step
        if log_det(moved) == -np.inf:
            break
        omega = moved
    return omega, False


def _objective(R: Array, omega: Array) -> float:
    return float(np.vdot(R, omega)) - log_det(omega)


def _information(W: Array, i: np.ndarray, j: np.ndarray) -> Array:
    """w_ik w_jl + w_il w_jk for every two free entries (i, j) and (k, l)."""
    left, right, information = W.take(i, axis=1), W.take(j, axis=1), np.empty((len(i), len(i)))
    for first in range(0, len(i), 256):
        rows = slice(first, first + 256)
        information[rows] = left[i[rows]] * right[j[rows]] + right[i[rows]] * left[j[rows]]
    return information
