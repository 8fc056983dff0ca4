"""Linear algebra on the small block of W that belongs to one variable's neighbours.

At these sizes a call into LAPACK costs more than the arithmetic.
"""

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import inner

# Unsigned, so that Numba leaves out its test for negative indices.
Indices = NDArray[np.uint32]
PANEL = 16
"""Writing a column touches a cache line in every row. So the new rows of a symmetric matrix are copied to
their columns this many at a time, and a row that is needed before then catches up alone."""
# Entries tested for zero at once: enough to fill several vectors, few enough to be all zero in a sparse row.
_STRETCH = 32


@inner
def gather(W: Array, chosen: Indices, size: int, block: Array) -> None:
    """block ← W[A, A], where A is the first ``size`` of ``chosen``."""
    for a in range(size):
        row = chosen[a]
        for b in range(size):
            block[a, b] = W[row, chosen[b]]


@inner
def combine(W: Array, chosen: Indices, size: int, beta: Array, out: Array) -> None:
    """out ← βᵀ W[A, :], four rows to a pass."""
    for i in range(len(out)):
        out[i] = 0.0
    for a in range(0, size - 3, 4):
        k0, k1, k2, k3 = chosen[a], chosen[a + 1], chosen[a + 2], chosen[a + 3]
        b0, b1, b2, b3 = beta[a], beta[a + 1], beta[a + 2], beta[a + 3]
        for i in range(len(out)):
            out[i] += b0 * W[k0, i] + b1 * W[k1, i] + b2 * W[k2, i] + b3 * W[k3, i]
    for a in range(size - size % 4, size):
        k0, b0 = chosen[a], beta[a]
        for i in range(len(out)):
            out[i] += b0 * W[k0, i]


@inner
def factorise(block: Array, size: int) -> bool:
    """Cholesky's factor, in the lower triangle and with its diagonal inverted. False if there is none."""
    for b in range(size):
        for a in range(b, size):
            total = block[a, b]
            for c in range(b):
                total -= block[a, c] * block[b, c]
            if a > b:
                block[a, b] = total * block[b, b]
            elif total > 0:
                block[b, b] = 1 / np.sqrt(total)
            else:
                return False
    return True


@inner
def solve(factor: Array, size: int, x: Array) -> None:
    """x ← block⁻¹ x, after ``factorise``."""
    for a in range(size):
        total = x[a]
        for b in range(a):
            total -= factor[a, b] * x[b]
        x[a] = total * factor[a, a]
    for a in range(size - 1, -1, -1):
        value = x[a] = x[a] * factor[a, a]
        for b in range(a):
            x[b] -= factor[a, b] * value


@inner
def neighbours(graph: NDArray[np.bool_], j: int, joined: Indices) -> int:
    """List j's neighbours at the start of ``joined``, and count them."""
    size = 0
    for i in range(len(graph)):
        joined[size] = i
        size += graph[j, i]
    return size


@inner
def nonzeros(matrix: Array, j: int, places: Indices) -> int:
    """List where row j is not zero at the start of ``places``, and count those."""
    p, size = len(matrix), 0
    # Whole stretches of zeros are passed over by vector instructions.
    for stretch in range(p // _STRETCH):
        first, found = np.uint64(stretch * _STRETCH), False
        for i in range(_STRETCH):
            found |= matrix[j, first + np.uint64(i)] != 0
        if not found:
            continue
        for i in range(_STRETCH):
            places[size] = first + np.uint64(i)
            size += matrix[j, first + np.uint64(i)] != 0
    for i in range(p - p % _STRETCH, p):
        places[size] = i
        size += matrix[j, i] != 0
    return size
