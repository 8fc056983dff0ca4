"""Gibbs sweeps over the columns of Ω (after Wang, 2015), and over the values behind answers and blanks.

For column j let A = (Ω₋ⱼ,₋ⱼ)⁻¹, u the column without ωⱼⱼ, and c = sⱼⱼ + 2·rate. Given the rest, u has density
exp(−½c·uᵀAu − sᵀu) times its prior, and ωⱼⱼ − uᵀAu is Gamma(n/2 + 1, rate c/2). So Ω stays positive definite.

An entry's ``kind`` is 0 if it is zero, and otherwise ±(1 + the index of its size).
"""

from math import exp, log, sqrt

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import inner, inner_with_memory, kernel

# A likelihood this far below the largest, in logs, adds nothing, whatever its prior.
_NEGLIGIBLE = 25.0
# Exchanging one neighbour for another costs as much as a scan, and matters only for similar variables.
_SWAP_EVERY = 4


@inner
def _decay(x: float) -> float:
    """exp(x) for x ≤ 0, to six digits. The library's would take most of the sampler's time."""
    y = max(x, -_NEGLIGIBLE) / 128
    y = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y / 120))))
    for _ in range(7):
        y *= y
    return y


@inner
def _odds(
    P: float, b: float, sizes: Array, variances: Array, prior: Array, out: Array
) -> tuple[float, float]:
    """For the likelihood exp(bu − ½Pu²), an edge has the odds exp(top)·total. out ← the terms of total."""
    count, top = len(sizes), -np.inf
    for k in range(count):
        m, rest = sizes[k], 1 / (1 + P * variances[k])
        common, signed = (b * b * variances[k] - P * m * m) * rest / 2, b * m * rest
        out[k], out[count + k] = common + signed, common - signed
        top = max(top, common + abs(signed))
    total = 0.0
    for k in range(count):
        width = 1 / sqrt(1 + P * variances[k])
        plus, minus = (
            prior[k] * width * _decay(out[k] - top),
            prior[count + k] * width * _decay(out[count + k] - top),
        )
        out[k], out[count + k] = plus, minus
        total += plus + minus
    return top, total


@inner
def _pick(shares: Array, count: int, uniform: float) -> int:
    for place in range(count - 1):
        uniform -= shares[place]
        if uniform < 0:
            return place
    return count - 1


@inner
def _set(omega: Array, A: Array, v: Array, i: int, j: int, value: float) -> None:
    change = value - omega[j, i]
    omega[i, j] = omega[j, i] = value
    for k in range(len(v)):
        v[k] += change * A[i, k]


@inner_with_memory
def _edge(
    P: float, b: float, sizes: Array, variances: Array, shares: Array, random: np.random.Generator
) -> tuple[int, float]:
    """A kind, and a value of that kind."""
    total = 0.0
    for share in shares:
        total += share
    place = _pick(shares, len(shares), total * random.random())
    k, sign = place % len(sizes), 1 if place < len(sizes) else -1
    rest = 1 / (P + 1 / variances[k])
    return sign * (k + 1), (b + sign * sizes[k] / variances[k]) * rest + sqrt(rest) * random.standard_normal()


@inner_with_memory
def _learn(
    kinds: NDArray[np.int8],
    slabs: Array,
    slab_prior: Array,
    counts: Array,
    random: np.random.Generator,
    prior: Array,
) -> None:
    """Draws π, the share of each sign and the slab. prior ← each kind's prior odds against zero."""
    p, size = len(kinds), slabs.shape[1]
    seen, edges, negative = np.zeros(size), 0, 0
    for j in range(p):
        for i in range(j):
            if kinds[j, i]:
                seen[abs(kinds[j, i]) - 1] += 1
                edges, negative = edges + 1, negative + (kinds[j, i] < 0)
    share = random.beta(counts[0] + edges, counts[1] + p * (p - 1) // 2 - edges)
    minus = random.beta(counts[2] + negative, counts[3] + edges - negative)
    chance, top, total = np.empty(len(slabs)), -np.inf, 0.0
    for g in range(len(slabs)):
        chance[g] = slab_prior[g]
        for k in range(size):
            chance[g] += seen[k] * slabs[g, k]
        top = max(top, chance[g])
    for g in range(len(slabs)):
        chance[g] = exp(chance[g] - top)
        total += chance[g]
    g, odds = _pick(chance, len(chance), total * random.random()), share / max(1 - share, 1e-12)
    for k in range(size):
        prior[k], prior[size + k] = odds * (1 - minus) * exp(slabs[g, k]), odds * minus * exp(slabs[g, k])


@kernel
def sweep(
    S: Array,
    n: float,
    omega: Array,
    sigma: Array,
    kinds: NDArray[np.int8],
    mixture: tuple[Array, Array, Array, Array, Array, float],
    random: np.random.Generator,
    times: int,
    chances: Array,
    partials: Array,
) -> None:
    """``times`` sweeps. Each adds to ``chances[j, i]`` the probability of the edge when column j was drawn,
    and to ``partials``, below the diagonal, the partial correlations that it ended with."""
    sizes, variances, slabs, slab_prior, counts, rate = mixture
    p = len(S)
    v, old, choice = np.empty(p), np.empty(p), np.empty(p)
    prior, shares = np.empty(2 * len(sizes)), np.empty(2 * len(sizes))
    for turn in range(times):
        _learn(kinds, slabs, slab_prior, counts, random, prior)
        for j in range(p):
            # sigma becomes A, with zeros in row and column j, and v is Au.
            c, degree = S[j, j] + 2 * rate, 0
            for i in range(p):
                old[i], v[i] = sigma[j, i], -sigma[j, i] / sigma[j, j]
            for i in range(p):
                for k in range(p):
                    sigma[i, k] += v[i] * old[k]
            v[j] = 0.0
            for i in range(p):
                if i == j:
                    continue
                P = c * sigma[i, i]
                b = P * omega[j, i] - S[j, i] - c * v[i]
                top, total = _odds(P, b, sizes, variances, prior, shares)
                chance = total / (total + exp(-top))
                chances[j, i] += chance
                kind, value = (
                    _edge(P, b, sizes, variances, shares, random) if random.random() < chance else (0, 0.0)
                )
                if kind or kinds[j, i]:
                    kinds[i, j] = kinds[j, i] = kind
                    _set(omega, sigma, v, i, j, value)
                degree += kind != 0
            if degree and (turn + j) % _SWAP_EVERY == 0:
                # One neighbour leaves, and any variable that is then not one takes its place.
                skip = int(random.random() * degree)
                for i in range(p):
                    if kinds[j, i]:
                        if skip == 0:
                            kinds[i, j] = kinds[j, i] = 0
                            _set(omega, sigma, v, i, j, 0.0)
                        skip -= 1
                for i in range(p):
                    choice[i] = -np.inf
                    if i != j and not kinds[j, i]:
                        top, total = _odds(
                            c * sigma[i, i], -S[j, i] - c * v[i], sizes, variances, prior, shares
                        )
                        choice[i] = top + log(total)
                top, total = -np.inf, 0.0
                for i in range(p):
                    top = max(top, choice[i])
                last = 0
                for i in range(p):
                    choice[i] = exp(choice[i] - top)
                    total += choice[i]
                    last = i if choice[i] > 0 else last
                i = _pick(choice, last + 1, total * random.random())
                P, b = c * sigma[i, i], -S[j, i] - c * v[i]
                _odds(P, b, sizes, variances, prior, shares)
                kind, value = _edge(P, b, sizes, variances, shares, random)
                kinds[i, j] = kinds[j, i] = kind
                _set(omega, sigma, v, i, j, value)
            left, explained = random.gamma(n / 2 + 1, 2 / c), 0.0
            v[j] = 0.0
            for i in range(p):
                explained += omega[j, i] * v[i]
            omega[j, j], v[j] = left + explained, -1.0
            for i in range(p):
                sigma[i, j] = sigma[j, i] = 0.0
            for i in range(p):
                scaled = v[i] / left
                for k in range(p):
                    sigma[i, k] += scaled * v[k]
        for j in range(p):
            for i in range(j):
                if kinds[j, i]:
                    partials[j, i] -= omega[j, i] / sqrt(omega[i, i] * omega[j, j])


@inner_with_memory
def _between(low: float, high: float, random: np.random.Generator) -> float:
    """A standard normal value between the bounds, by rejection (Robert, 1995)."""
    sign = 1.0
    if high < -low:
        sign, low, high = -1.0, -high, -low
    nearest = max(low, 0.0)
    while True:
        if (high - low) * max(nearest, 0.6) < 1.3:
            x = low + (high - low) * random.random()
            if 2 * random.standard_exponential() >= x * x - nearest * nearest:
                return sign * x
        elif low < 0.3:
            x = random.standard_normal()
            x = abs(x) if low >= 0 else x
            if low <= x <= high:
                return sign * x
        else:
            rate = (low + sqrt(low * low + 4)) / 2
            x = low + random.standard_exponential() / rate
            if x <= high and 2 * random.standard_exponential() >= (x - rate) ** 2:
                return sign * x


@kernel
def redraw(
    residuals: Array, means: Array, lower: Array, upper: Array, omega: Array, random: np.random.Generator
) -> None:
    """Draws each cell whose bounds differ, given the rest of its row. A variable is a row of each array."""
    p, n = residuals.shape
    expected = np.empty(n)
    for j in range(p):
        std = 1 / sqrt(omega[j, j])
        for r in range(n):
            expected[r] = 0.0
        for i in range(p):
            if i != j and omega[j, i] != 0:
                slope = -omega[j, i] / omega[j, j]
                for r in range(n):
                    expected[r] += slope * residuals[i, r]
        for r in range(n):
            if lower[j, r] < upper[j, r]:
                centre = means[j, r] + expected[r]
                drawn = _between((lower[j, r] - centre) / std, (upper[j, r] - centre) / std, random)
                residuals[j, r] = expected[r] + std * drawn
