"""The regression of each variable on the row before: xₜ = xₜ₋₁B + eₜ."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array

# Each regressor keeps this many rows, so that a short series is not fitted exactly.
_ROWS_A_TERM = 4
# A regressor with less of its variance left is a combination of those already chosen.
_COLLINEAR = 1e-8
# The correction for centring gains about a digit a round with a dozen rows a person.
_ROUNDS, _SETTLED = 8, 2e-3
# Powers of B beyond this add nothing to the correction, unless a series is all but a random walk.
LONGEST_MEMORY = 40


@dataclass(frozen=True, eq=False)
class LagFit:
    """``coefficients[i, j]`` is the effect of i at one step on j at the next."""

    coefficients: Array
    residuals: Array


def fit_lags(
    before: Array,
    now: Array,
    spent: float,
    dense: bool,
    overlap: Array,
    pulse: Callable[[], None] = lambda: None,
) -> LagFit:
    """For centred columns, with blanks only in ``now``. Centring and covariates have ``spent`` so many rows.

    Centring a short series makes its errors correlate with its lagged values (Nickell, 1981): their expected
    product is −Σₖ cₖ Σₑ Bᵏ, where cₖ is ``overlap[k]``. It is added back, and B is fitted again.
    """
    seen, filled = now == now, np.nan_to_num(now)
    counts, products, squares = seen.sum(axis=0), before.T @ filled, (filled * filled).sum(axis=0)
    share, whole = counts / len(now), before.T @ before
    partial = {j: before[seen[:, j]] for j in np.flatnonzero(share < 1).tolist()}
    grams = {j: part.T @ part for j, part in partial.items()}
    n, p = len(now) - spent, len(whole)
    B, bias, noise = np.zeros((p, p)), np.zeros((p, p)), _volatility(before, filled)
    for _ in range(_ROUNDS if overlap.any() else 1):
        pulse()
        last, target = B, products + bias * share
        if dense and not grams:
            B = np.linalg.lstsq(whole, target)[0]
        else:
            equations = ((grams.get(j, whole), target[:, j]) for j in range(p))
            B = np.column_stack(
                [
                    np.linalg.lstsq(*one)[0]
                    if dense
                    else _stepwise(*one, squares[j], n * share[j] / noise, j)
                    for j, one in enumerate(equations)
                ]
            )
        residuals = np.where(seen, now - before @ B, 0.0)
        if np.abs(B - last).max() < _SETTLED:
            break
        errors = residuals.T @ residuals / np.sqrt(np.outer(share, share)) / max(n, 1)
        bias = (errors @ weighted_powers(B, overlap)).T
    return LagFit(B, np.where(seen, residuals, np.nan))


def weighted_powers(B: Array, weights: Array) -> Array:
    """Σₖ weights[k]·Bᵏ, with B scaled down if it would explode."""
    if not weights[1:].any():
        return np.asarray(weights[0] * np.eye(len(B)))
    stable, total = B / max(1.0, float(np.abs(np.linalg.eigvals(B)).max())), np.zeros_like(B)
    for weight in np.trim_zeros(weights, "b")[::-1]:
        total = total @ stable + weight * np.eye(len(B))
    return total


def pairs_apart(person: NDArray[np.intp], tick: NDArray[np.intp], weights: Array) -> Array:
    """For k = 1, 2, …: the pairs of one person's rows that are k steps apart, each counted at its weight."""
    total = np.zeros(LONGEST_MEMORY + 1)
    for rows in range(1, min(LONGEST_MEMORY, int(np.bincount(person).max()) - 1) + 1):
        steps = tick[rows:] - tick[:-rows]
        near = (person[rows:] == person[:-rows]) & (steps <= LONGEST_MEMORY)
        total += np.bincount(steps[near], weights[person[rows:][near]], LONGEST_MEMORY + 1)
    return total[1:]


def _volatility(before: Array, now: Array) -> float:
    """How far large rows follow large rows, as in a market. A coefficient's variance grows by this factor."""
    a, b = (part * part / np.maximum((part * part).mean(axis=0), 1e-300) for part in (before, now))
    lagged = (before.T @ now) ** 2 / np.maximum(
        np.outer((before**2).sum(axis=0), (now**2).sum(axis=0)), 1e-300
    )
    return max(1.0, float(np.mean(a.mean(axis=1) * b.mean(axis=1)) / (1 + 2 * lagged.mean())))


def _stepwise(gram: Array, products: Array, squares: float, n: float, own: int) -> Array:
    """Adds, and drops, the regressor that most improves the extended BIC.

    A variable's own past is expected, and costs log n. Any other costs 2 log p more.
    """
    p, chosen = len(gram), list[int]()
    if not squares:
        return np.zeros(p)
    cost = np.full(p, np.log(max(n, 2)) + 2 * np.log(p))
    cost[own] = np.log(max(n, 2))
    coefficients = np.zeros(0)
    for _ in range(3 * p):
        inverse = np.linalg.inv(gram[np.ix_(chosen, chosen)])
        coefficients, across = inverse @ products[chosen], gram[:, chosen]
        left, rows = (
            max(squares - coefficients @ products[chosen], 1e-12 * squares),
            max(n - len(chosen) - 2, 0),
        )
        room = gram.diagonal() - np.einsum("ij,ij->i", across @ inverse, across)
        free = room > _COLLINEAR * gram.diagonal()
        gain = np.where(free, (products - across @ coefficients) ** 2 / np.where(free, room, 1), 0)
        change = cost + rows * np.log(np.maximum(1 - gain / left, 1e-12))
        if (len(chosen) + 1) * _ROWS_A_TERM > n:
            change[:] = np.inf
        change[chosen] = (rows + 1) * np.log1p(coefficients**2 / inverse.diagonal() / left) - cost[chosen]
        best = int(change.argmin())
        if change[best] >= -1e-9:
            break
        chosen = [one for one in chosen if one != best] if best in chosen else [*chosen, best]
    result = np.zeros(p)
    result[chosen] = np.linalg.solve(gram[np.ix_(chosen, chosen)], products[chosen])
    return result
