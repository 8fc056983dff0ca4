"""Floors under the extended BIC along a whole path, for a problem so small that a call outweighs a sweep.

All p regressions advance together. For each variable k in turn, take z = r_k − Σ_{m≠k} w_km β_m across the
regressions. Row k of W becomes r_k − clip(z), and their coefficients of k become z − clip(z). That is a few
vector operations. It need not converge, so nothing is believed that ``bounds`` does not prove.

A state is W and the coefficients by columns, with rows padded to whole vectors.
"""

import numpy as np

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import inner, inner_with_memory, kernel
from ggm_core.solvers.kernels.blocks import Indices, combine, factorise
from ggm_core.solvers.lasso.kernels.certificate import count_beyond, fit_terms, proof
from ggm_core.solvers.lasso.kernels.path import next_step
from ggm_core.solvers.lasso.kernels.regression import clip

_VECTOR = 16
# Past this many passes at one penalty, the variables are so strongly correlated that the general solver wins.
_MOST_PASSES = 45
# The radius of a rough solution, which here costs little to make small, and that of one that could win,
# whose floor is then all but its score.
_ROUGH, _FINE = 0.007, 3e-4


@kernel
def path_floors(
    R: Array, std: Array, penalties: Array, terms: Array, lowest: Array, best: Array
) -> tuple[int, int]:
    """Gives how many of ``lowest`` it filled, or 0 if it gave up, and the likeliest winner, or −1.

    ``best`` gets the winner's W and B. ``terms`` are those of ``next_step``.
    """
    p, steps, n, cost = len(R), len(penalties), terms[0], terms[1]
    width = (p + _VECTOR - 1) & -_VECTOR
    target, states = np.zeros((p, width)), np.empty((steps, 2, p, width))
    # The step whose state is nearest to each one's solution.
    source = np.empty(steps, np.int64)
    for k in range(p):
        for j in range(width):
            target[k, j] = R[k, j] if j < p else 0.0
            states[0, 0, k, j], states[0, 1, k, j] = j == k, 0.0
    # Numba would compile what it calls a second time for a literal.
    step, last, before, filled, least = int(np.int64(0)), -1, -1, 0, np.inf
    while step < steps:
        if last >= 0:
            reach = (
                (penalties[last] - penalties[step]) / (penalties[before] - penalties[last])
                if before >= 0
                else 0.0
            )
            _extrapolate(states[last], states[max(before, 0)], reach, states[step])
        found = _solve(R, target, std, penalties[step], states[step], _ROUGH)
        least_nll, fewest, nll, edges, trace = found
        if least_nll == -np.inf:
            return 0, -1
        for passed in range(filled, step + 1):
            lowest[passed], source[passed] = n * least_nll, step
        lowest[step] += cost * fewest
        least, filled = min(least, n * nll + cost * edges), step + 1
        before, last = last, step
        step = next_step(step, steps, penalties[step] * trace / p, p, nll, fewest, lowest[step], least, terms)

    state, least, winner = np.empty((2, p, width)), np.inf, -1
    while True:
        step = -1
        for other in range(filled):
            if source[other] >= 0 and (step < 0 or lowest[other] < lowest[step]):
                step = other
        if step < 0 or lowest[step] > least:
            return filled, winner
        _extrapolate(states[source[step]], states[source[step]], 0.0, state)
        least_nll, fewest, nll, edges, _ = _solve(R, target, std, penalties[step], state, _FINE)
        if least_nll == -np.inf:
            return filled, winner
        lowest[step], source[step] = max(lowest[step], n * least_nll + cost * fewest), -1
        if n * nll + cost * edges < least:
            least, winner = n * nll + cost * edges, step
            for k in range(p):
                for j in range(p):
                    best[0, k, j], best[1, k, j] = state[0, k, j], state[1, j, k]


@inner
def _extrapolate(last: Array, before: Array, reach: float, out: Array) -> None:
    """A coefficient stops at zero."""
    for k in range(out.shape[1]):
        for j in range(out.shape[2]):
            out[0, k, j] = last[0, k, j] + reach * (last[0, k, j] - before[0, k, j])
            beta = last[1, k, j] + reach * (last[1, k, j] - before[1, k, j])
            out[1, k, j] = beta if beta * last[1, k, j] > 0 else 0.0


@inner_with_memory
def _solve(
    R: Array, target: Array, std: Array, penalty: float, state: Array, radius: float
) -> tuple[float, int, float, int, float]:
    """The fields of ``Bounds`` within ``radius``. The first is −∞ if that is out of reach."""
    p, width = target.shape
    weight, fitted, beta, others = np.zeros(width), np.empty(width), np.empty(p), np.empty(p, np.uint32)
    omega, dual, diagonal = np.empty((p, p)), np.empty((p, p)), np.empty(p)
    for k in range(p):
        # Rounded up, so that λ = |s_ij| leaves that edge out.
        weight[k] = np.sqrt(penalty) * (1 + 1e-15) / std[k]
    W, B, due = state[0], state[1], radius * radius / 4
    for _ in range(_MOST_PASSES):
        change = _advance(target, weight, W, B, fitted, beta, others)
        if not change < due:
            continue
        for j in range(p):
            left = 1.0
            for k in range(p):
                left -= W[k, j] * B[k, j]
            diagonal[j] = 1 / left
        edges = 0
        for k in range(p):
            for j in range(p):
                dual[k, j] = W[k, j]
                omega[k, j] = -0.5 * (B[k, j] * diagonal[j] + B[j, k] * diagonal[k])
                edges += omega[k, j] != 0
            omega[k, k] = diagonal[k]
        trace, product, penalised, mismatch = fit_terms(R, weight[:p], omega, dual)
        dual_value = _log_det(dual) + p
        for k in range(p):
            for j in range(p):
                dual[k, j] = omega[k, j]
        nll = product - _log_det(dual)
        least_nll, reached = proof(nll, nll + penalised - dual_value, trace, mismatch)
        if reached < radius:
            return least_nll, count_beyond(omega, reached), nll, edges // 2, trace
        due = change / 4
    return -np.inf, 0, 0.0, 0, 0.0


@inner
def _advance(
    target: Array, weight: Array, W: Array, B: Array, fitted: Array, beta: Array, others: Indices
) -> float:
    """One pass. Returns the sum of the squared changes."""
    p, width = target.shape
    change = 0.0
    for k in range(p):
        for m in range(p - 1):
            others[m] = m + (m >= k)
            beta[m] = W[k, others[m]]
        combine(B, others, np.int64(p - 1), beta, fitted)
        mine, fitted[k] = weight[k], 1.0
        W[k, k] = 1.0
        for j in range(width):
            pull = target[k, j] - fitted[j]
            held = clip(pull, mine * weight[j])
            w, coefficient = target[k, j] - held, pull - held
            change += (w - W[k, j]) * (w - W[k, j]) + (coefficient - B[k, j]) * (coefficient - B[k, j])
            W[k, j], B[k, j] = w, coefficient
        for j in range(p):
            W[j, k] = W[k, j]
    return change


@inner
def _log_det(matrix: Array) -> float:
    """It overwrites the matrix. NaN if that is not positive definite."""
    if not factorise(matrix, np.int64(len(matrix))):
        return np.nan
    product = 1.0
    for k in range(len(matrix)):
        product *= matrix[k, k]
    return -2 * np.log(product)
