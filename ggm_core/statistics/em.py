"""The maximum likelihood mean and covariance of Gaussian rows with blanks, by the EM algorithm.

With K = Σ⁻¹, a row's blanks m given its other cells o have mean μ_m − K_mm⁻¹ K_mo (x_o − μ_o) and covariance
K_mm⁻¹. Rows with equally many blanks are worked together. Steps are extrapolated by SQUAREM
(Varadhan and Roland, 2008).
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array, inverse

# The largest change in a standardised moment: far below the sampling error of any real table.
_TOLERANCE = 1e-7
# Each takes three EM steps. More would settle a few slow tables, but delay the ridge for those that never do.
_MOST_CYCLES = 150
# Entries in one temporary array: 16 MB.
_BATCH = 2_000_000
# Standardised variables with less variance left than 1 in this many are heading for a singular matrix.
_DEGENERATE = 1e7


def em_moments(Z: Array, ridge: float, pulse: Callable[[], None]) -> tuple[Array, Array] | None:
    """The mean and covariance of standardised rows; None if the estimate degenerates or does not settle.

    ``ridge`` shrinks the correlations that predict the blanks, and leaves the observed cells alone.
    """
    step = _Step(Z, ridge, pulse)
    state = np.vstack([np.eye(Z.shape[1]), np.zeros(Z.shape[1])])
    try:
        for _ in range(_MOST_CYCLES):
            once = step(state)
            first = once - state
            if np.abs(first).max() < _TOLERANCE:
                return once[-1], once[:-1]
            twice = step(once)
            second = twice - once - first
            # A length of 1 is two plain EM steps. The cap gives up some speed to overshoot less often.
            step_length = float(np.clip(np.linalg.norm(first) / (np.linalg.norm(second) + 1e-300), 1, 16))
            extrapolated, state = state + 2 * step_length * first + step_length**2 * second, twice
            with suppress(np.linalg.LinAlgError):
                state = step(extrapolated)
    except np.linalg.LinAlgError:
        pass
    return None


def with_blanks_predicted(Z: Array, K: Array) -> Array:
    """Centred rows, with each blank at its mean given the row's other cells under the precision K."""
    if not np.isnan(Z).any():
        return Z
    result = np.nan_to_num(Z)
    for rows, blanks in _batches(Z):
        filled = result[rows]
        _predict(filled, blanks, K)
        result[rows] = filled
    return result


def _batches(Z: Array) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Rows with equally many blanks, and the columns of those blanks."""
    blank = np.isnan(Z)
    counts = blank.sum(axis=1)
    for count in np.unique(counts[counts > 0]).tolist():
        rows, size = np.flatnonzero(counts == count), max(1, _BATCH // (count**2 + Z.shape[1]))
        for part in np.split(rows, range(size, len(rows), size)):
            yield part, np.nonzero(blank[part])[1].reshape(-1, count)


def _predict(filled: Array, blanks: NDArray[np.intp], K: Array) -> tuple[NDArray[np.intp], Array]:
    """Writes the means over the zeros at ``blanks``. Gives their covariances, with their flat places in K."""
    cells = blanks[:, :, None] * len(K) + blanks[:, None, :]
    covariance = np.linalg.inv(K.ravel()[cells])
    pull = np.take_along_axis(filled @ K, blanks, axis=1)
    np.put_along_axis(filled, blanks, -np.einsum("rij,rj->ri", covariance, pull), axis=1)
    return cells, covariance


class _Step:
    """One E and M step on a state that is Σ with μ as a last row."""

    def __init__(self, Z: Array, ridge: float, pulse: Callable[[], None]) -> None:
        self.n, self.ridge, self.pulse = len(Z), ridge, pulse
        complete = Z[~np.isnan(Z).any(axis=1)]
        self.total, self.products = complete.sum(axis=0), complete.T @ complete
        self.batches = [(Z[rows], blanks) for rows, blanks in _batches(Z)]

    def __call__(self, state: Array) -> Array:
        sigma, mean, p = state[:-1], state[-1], state.shape[1]
        K = inverse((1 - self.ridge) * sigma + self.ridge * np.diag(sigma.diagonal()))
        if K.diagonal().max() > _DEGENERATE:
            raise np.linalg.LinAlgError("degenerate")
        total, products = self.total.copy(), self.products.copy()
        for rows, blanks in self.batches:
            self.pulse()
            filled = np.nan_to_num(rows - mean)
            cells, covariance = _predict(filled, blanks, K)
            filled += mean
            total += filled.sum(axis=0)
            products += filled.T @ filled + np.bincount(cells.ravel(), covariance.ravel(), p * p).reshape(
                p, p
            )
        mean = total / self.n
        return np.vstack([(products + products.T) / (2 * self.n) - np.outer(mean, mean), mean])
