"""Copies that NumPy would make in several passes."""

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import kernel

# Columns to a pass: few enough that their mirror-image rows stay in the cache.
_TILE = 16


@kernel
def to_correlation(R: Array, std: Array, tol: float) -> bool:
    """Turn a covariance matrix into its correlations. False unless they are finite and symmetric to tol."""
    p, faults = len(R), 0
    for first in range(0, p, _TILE):
        last = min(p, first + _TILE)
        for i in range(last):
            for j in range(np.uint32(max(first, i + 1)), np.uint32(last)):
                scale = 1 / (std[i] * std[j])
                upper, lower = R[i, j] * scale, R[j, i] * scale
                faults += not abs(upper - lower) <= tol
                R[i, j] = R[j, i] = (upper + lower) / 2
    for j in range(p):
        R[j, j] = 1.0
    return faults == 0


@kernel
def take(matrix: Array, members: NDArray[np.int64], out: Array) -> None:
    """out ← the rows and columns ``members``."""
    for a in range(len(members)):
        row = np.uint32(members[a])
        for b in range(len(members)):
            out[a, b] = matrix[row, np.uint32(members[b])]


@kernel
def put(matrix: Array, members: NDArray[np.int64], values: Array) -> None:
    """The rows and columns ``members`` ← values."""
    for a in range(len(members)):
        row = np.uint32(members[a])
        for b in range(len(members)):
            matrix[row, np.uint32(members[b])] = values[a, b]
