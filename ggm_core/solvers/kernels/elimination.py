"""Gaussian elimination of the sparse rows of a symmetric matrix, fewest entries first."""

import numpy as np

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import kernel
from ggm_core.solvers.kernels.blocks import PANEL, Indices, combine, nonzeros

# Once every row has filled in beyond this share, LAPACK is the faster way on.
_DENSE = 0.12


@kernel
def eliminate(A: Array, order: Indices) -> int:
    """Eliminate rows in place while that is cheap, listing them in ``order``.

    Returns how many, or −1 at a pivot that is not positive. An eliminated row keeps its pivot and its
    entries for the rows that were left at the time; the rows never eliminated hold the Schur complement.
    """
    p = len(A)
    entries, joined, values = np.empty(p, np.int64), np.empty(p, np.uint32), np.empty(p)
    for j in range(p):
        count = 0
        for i in range(p):
            count += A[j, i] != 0
        entries[j] = count
    for done in range(p):
        least = 4 * p * p
        for i in range(p):
            least = min(least, entries[i] * p + i)
        fewest, j = least // p, least % p
        # A row of a few entries is cheap however few rows are left.
        if fewest > 4 + _DENSE * (p - done):
            return done
        if not A[j, j] > 0:
            return -1
        order[done], entries[j], size = j, 2 * p, np.int64(0)
        for a in range(nonzeros(A, j, joined)):
            i = joined[a]
            if i != j:
                joined[size], values[size] = i, A[j, i] / np.sqrt(A[j, j])
                size += 1
        for a in range(size):
            row, filled = joined[a], -1
            A[row, j] = 0.0
            for b in range(size):
                before = A[row, joined[b]]
                after = A[row, joined[b]] = before - values[a] * values[b]
                filled += int(after != 0) - int(before != 0)
            entries[row] += filled
    return p


@kernel
def substitute(A: Array, order: Indices, done: int, inverse: Array) -> None:
    """Complete an ``inverse`` that holds the Schur complement's inverse, and zeros elsewhere."""
    p = len(A)
    joined, beta, row = np.empty(p, np.uint32), np.empty(p), np.empty(p)
    # The rows order[step:panel] are finished, but not yet copied to their columns.
    panel = done
    for step in range(done - 1, -1, -1):
        j, size = np.int64(order[step]), np.int64(0)
        for a in range(nonzeros(A, j, joined)):
            i = joined[a]
            if i != j:
                joined[size], beta[size] = i, -A[j, i] / A[j, j]
                size += 1
                for later in range(step + 1, panel):
                    inverse[i, order[later]] = inverse[order[later], i]
        combine(inverse, joined, size, beta, row)
        row[j] = 1 / A[j, j]
        for a in range(size):
            row[j] += beta[a] * row[joined[a]]
        for k in range(p):
            inverse[j, k] = row[k]
        for later in range(step + 1, panel):
            inverse[order[later], j] = row[order[later]]
        if step == 0 or panel - step == PANEL:
            for k in range(p):
                for later in range(np.uint32(step), np.uint32(panel)):
                    inverse[k, order[later]] = inverse[order[later], k]
            panel = step
