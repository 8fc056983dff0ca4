"""Regression on many neighbours, by the Cholesky factor U of their block: UᵀU = W[A, A].

U is kept in a flat array as strips of eight columns, each strip row by row and down to the diagonal, which
is inverted. LAPACK is slower at these sizes, and may start threads.
"""

from typing import Any

import numpy as np

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import inner, inner_with_memory
from ggm_core.solvers.kernels.blocks import Indices
from ggm_core.solvers.mle.kernels.lanes import LANES, less, load, spread, store, times

# Rows worked on together: enough independent sums to keep the arithmetic units busy, and they fit in the
# sixteen registers of AVX2.
ROWS = 4


@inner
def strip_start(column: int) -> int:
    """Where the strip that holds this column begins."""
    strip = column // LANES
    return LANES * LANES * strip * (strip + 1) // 2


@inner_with_memory
def room_for(size: int) -> Array:
    """Space for a factor and for one more strip behind it, with each row on one cache line."""
    space = np.empty(strip_start(size + 2 * LANES) + LANES)
    return space[-(np.int64(space.ctypes.data) // 8) % LANES :]


@inner
def factorise_strips(W: Array, chosen: Indices, size: int, U: Array) -> bool:
    """False if the block is not positive definite. The rows that pad the last strip are zero."""
    for first in range(0, size, LANES):
        at, width = strip_start(first), min(LANES, size - first)
        for c in range(LANES):
            row = chosen[first + min(c, width - 1)]
            for k in range(np.uint32(first + width)):
                U[np.uint64(at + LANES * k + c)] = W[row, chosen[k]]
        for k in range(first + width, first + LANES):
            store(U, at + LANES * k, spread(0.0))
        forward(U, first, at)
        corner = at + LANES * first
        for a in range(0, width, ROWS):
            rows = _reduced(U, at + a, at, first, corner + LANES * a)
            for b in range(ROWS):
                store(U, corner + LANES * (a + b), rows[b])
        for a in range(LANES):
            x, pivot = load(U, corner + LANES * a), 0.0
            if a < width:
                left = U[np.uint64(corner + LANES * a + a)]
                for k in range(a):
                    above = U[np.uint64(corner + LANES * k + a)]
                    x, left = less(x, spread(above), load(U, corner + LANES * k)), left - above * above
                if not left > 0:
                    return False
                pivot = 1 / np.sqrt(left)
            store(U, corner + LANES * a, times(x, spread(pivot)))
            U[np.uint64(corner + LANES * a + a)] = pivot
    return True


@inner
def forward(U: Array, size: int, at: int) -> None:
    """X ← U⁻ᵀX, for the strip X at ``at`` in the same array, padded with zeros to whole ``ROWS``."""
    for a in range(0, size, ROWS):
        columns, to = strip_start(a) + a % LANES, at + LANES * a
        x0, x1, x2, x3 = _reduced(U, columns, at, a, to)
        u0 = columns + LANES * a
        u1, u2, u3 = u0 + LANES, u0 + 2 * LANES, u0 + 3 * LANES
        x0 = times(x0, _all(U, u0))
        x1 = times(less(x1, _all(U, u0 + 1), x0), _all(U, u1 + 1))
        x2 = times(less(less(x2, _all(U, u0 + 2), x0), _all(U, u1 + 2), x1), _all(U, u2 + 2))
        x3 = less(less(less(x3, _all(U, u0 + 3), x0), _all(U, u1 + 3), x1), _all(U, u2 + 3), x2)
        store(U, to, x0)
        store(U, to + LANES, x1)
        store(U, to + 2 * LANES, x2)
        store(U, to + 3 * LANES, times(x3, _all(U, u3 + 3)))


@inner
def solve_strips(U: Array, size: int, x: Array) -> None:
    """x ← W[A, A]⁻¹ x. It needs room for two more strips' width."""
    for first in range(0, size, LANES):
        at, rest = strip_start(first), load(x, first)
        for k in range(first):
            rest = less(rest, _all(x, k), load(U, at + LANES * k))
        store(x, first, rest)
        for a in range(np.uint32(first), np.uint32(min(size, first + LANES))):
            total = x[a]
            for k in range(np.uint32(first), a):
                total -= x[k] * U[np.uint64(at + LANES * k + a - first)]
            x[a] = total * U[np.uint64(at + LANES * a + a - first)]
    end = size + -size % LANES
    for a in range(size, end):
        x[a] = 0.0
    for a in range(size - 1, -1, -1):
        first, rest = a - a % LANES, spread(0.0)
        for later in range(first + LANES, size, LANES):
            rest = less(rest, load(x, later), load(U, strip_start(later) + LANES * a))
        store(x, end, rest)
        row, total = strip_start(a) + LANES * a - first, x[a]
        for c in range(LANES):
            total += x[np.uint64(end + c)]
        for b in range(np.uint32(a + 1), np.uint32(min(size, first + LANES))):
            total -= x[b] * U[np.uint64(row + b)]
        x[a] = total * U[np.uint64(row + a)]


@inner
def _reduced(U: Array, columns: int, at: int, known: int, to: int) -> Any:
    """The four rows at ``to``, less the ``known`` rows at ``at`` weighted by four columns of U."""
    x0, x1, x2, x3 = load(U, to), load(U, to + LANES), load(U, to + 2 * LANES), load(U, to + 3 * LANES)
    for k in range(known):
        row, u = load(U, at + LANES * k), columns + LANES * k
        x0, x1 = less(x0, _all(U, u), row), less(x1, _all(U, u + 1), row)
        x2, x3 = less(x2, _all(U, u + 2), row), less(x3, _all(U, u + 3), row)
    return x0, x1, x2, x3


@inner
def _all(numbers: Array, place: int) -> Any:
    return spread(numbers[np.uint64(place)])
