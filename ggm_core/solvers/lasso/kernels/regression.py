"""One lasso regression: minimise ½ βᵀGβ − rᵀβ + Σ bound_a |β_a|, where G has a unit diagonal.

``slope`` is kept equal to r − Gβ throughout. ``free``, ``factor``, ``step`` and ``image`` are scratch space,
and ``width`` is ``size`` rounded up to whole vectors.
"""

import numpy as np

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import inner
from ggm_core.solvers.kernels.blocks import Indices, combine, factorise, gather, solve

# Short steps stop coordinate descent from zigzagging when the variables share a strong factor.
_DAMPING = 0.75
# A guard against cycling on rounding error. The next sweep takes up an unfinished regression.
_MOST_ROUNDS = 500


@inner
def regress(
    gram: Array,
    size: int,
    width: int,
    bound: Array,
    beta: Array,
    slope: Array,
    tol: float,
    free: Indices,
    factor: Array,
    step: Array,
    image: Array,
) -> bool:
    """Solve until no coordinate moves by ``tol``. Returns False if G proves not to be positive definite.

    A pass of coordinate descent chooses the signs, and conjugate gradients solve for them. Once those have
    cost as much as a factorisation, exact solves take over.
    """
    spent = 0
    for _ in range(_MOST_ROUNDS):
        settled = True
        for a in range(size):
            target = beta[a] + _DAMPING * slope[a]
            target -= clip(target, _DAMPING * bound[a])
            move, beta[a] = target - beta[a], target
            if move != 0:
                settled &= abs(move) < tol
                for b in range(width):
                    slope[b] -= move * gram[a, b]
        if settled:
            break
        # An iteration costs about size², and a factorisation a fraction of size³.
        if spent < 10 + size // 2:
            spent += 1 + _conjugate(gram, size, width, bound, beta, slope, tol, free, step, image)
        elif not _jump(gram, size, bound, beta, slope, free, factor, step):
            return False
    return True


@inner
def _conjugate(
    gram: Array,
    size: int,
    width: int,
    bound: Array,
    beta: Array,
    slope: Array,
    tol: float,
    free: Indices,
    step: Array,
    image: Array,
) -> int:
    """Conjugate gradients for the present signs, until a coefficient reaches zero. Returns the iterations."""
    count, last = np.int64(0), np.inf
    for a in range(size):
        free[count], step[count] = a, 0.0
        count += beta[a] != 0
    for done in range(10 + size // 2):
        norm, settled = 0.0, True
        for c in range(count):
            a = free[c]
            image[c] = slope[a] - np.copysign(bound[a], beta[a])
            norm += image[c] * image[c]
            settled &= abs(image[c]) < tol
        if settled:
            return done
        for c in range(count):
            step[c] = image[c] + norm / last * step[c]
        combine(gram, free, count, step, image[:width])
        curvature, last = 0.0, norm
        for c in range(count):
            curvature += step[c] * image[free[c]]
        if not curvature > 0:
            break
        length, blocking = norm / curvature, -1
        for c in range(count):
            if (beta[free[c]] + length * step[c]) * beta[free[c]] <= 0:
                length, blocking = -beta[free[c]] / step[c], c
        for c in range(count):
            beta[free[c]] += length * step[c]
        for b in range(width):
            slope[b] -= length * image[b]
        if blocking >= 0:
            beta[free[blocking]] = 0.0
            return done + 1
    return size + 10


@inner
def clip(value: float, bound: float) -> float:
    return bound if value > bound else -bound if value < -bound else value


@inner
def _jump(
    gram: Array, size: int, bound: Array, beta: Array, slope: Array, free: Indices, factor: Array, step: Array
) -> bool:
    """Go to the exact minimum for the present signs, dropping coefficients that reach zero on the way."""
    while True:
        count = np.int64(0)
        for a in range(size):
            if beta[a] != 0:
                free[count], step[count] = a, slope[a] - (bound[a] if beta[a] > 0 else -bound[a])
                count += 1
        gather(gram, free, count, factor)
        if not factorise(factor, count):
            return False
        solve(factor, count, step)
        length, blocking = 1.0, -1
        for c in range(count):
            reach = -beta[free[c]] / step[c]
            if 0 < reach < length:
                length, blocking = reach, c
        for c in range(count):
            a = free[c]
            move = -beta[a] if c == blocking else length * step[c]
            beta[a] += move
            for b in range(size):
                slope[b] -= move * gram[a, b]
        if blocking < 0:
            return True
