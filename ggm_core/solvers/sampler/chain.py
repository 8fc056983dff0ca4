"""One Markov chain over Ω and, where the rows are known only within bounds, over the values behind them."""

from dataclasses import dataclass

import numpy as np

from ggm_core.model.arrays import Array, inverse
from ggm_core.solvers.sampler import prior


@dataclass(frozen=True, eq=False)
class Bounds:
    """Standardised rows whose cells lie between ``lower`` and ``upper``. A blank's bounds are infinite.

    Their means are a regression on ``given``, whose columns are orthonormal and span the constant.
    """

    start: Array
    lower: Array
    upper: Array
    given: Array


class Chain:
    """Of the posterior given ``n`` rows with the correlations R, or given ``bounds``.

    It begins at ``omega``, and works on variables times ``scale``, for which Ω has a diagonal near 1.
    """

    def __init__(
        self,
        R: Array,
        n: float,
        bounds: Bounds | None,
        scale: Array,
        omega: Array,
        random: np.random.Generator,
    ) -> None:
        p, self._random, self._bounds = len(R), random, bounds
        self._S, self._n = n * R * np.outer(scale, scale), float(n)
        self.omega = np.ascontiguousarray(omega / np.outer(scale, scale))
        nearest = np.abs(np.abs(self.omega)[..., None] - prior.SIZES).argmin(axis=2)
        self._kinds = (np.sign(self.omega) * (nearest + 1) * (1 - np.eye(p))).astype(np.int8)
        counts = np.array([*prior.edge_counts(p), *prior.SIGN_COUNTS])
        self._mixtures = {
            wide: (prior.SIZES, prior.VARIANCES, *prior.slabs(wide), counts, prior.DIAGONAL_RATE)
            for wide in (False, True)
        }
        if bounds:
            scaled = (
                np.ascontiguousarray((one * scale).T) for one in (bounds.start, bounds.lower, bounds.upper)
            )
            self._values, self._lower, self._upper = scaled

    def advance(self, sweeps: int, settling: bool = False) -> tuple[Array, Array]:
        """The mean, over so many sweeps, of each pair's probability and of its partial correlation.

        While it is ``settling``, the slab is kept wide. A narrow one can catch every edge at one size, and
        hold them there for a thousand sweeps.
        """
        from ggm_core.solvers.sampler.kernels import sweep

        # The sweeps update Σ by steps of rank one, so it is renewed before rounding can build up.
        sigma = np.ascontiguousarray(inverse(self.omega))
        if self._bounds:
            self._redraw(self._bounds.given, sigma)
        chances, partials = np.zeros((2, *sigma.shape))
        sweep(
            self._S,
            self._n,
            self.omega,
            sigma,
            self._kinds,
            self._mixtures[settling],
            self._random,
            sweeps,
            chances,
            partials,
        )
        return (chances + chances.T) / (2 * sweeps), (partials + partials.T) / sweeps

    def _redraw(self, given: Array, sigma: Array) -> None:
        """The regression, then the cells. Ω is then drawn with the regression integrated out."""
        from ggm_core.solvers.sampler.kernels import redraw

        noise = np.linalg.cholesky(sigma) @ self._random.standard_normal((len(sigma), given.shape[1]))
        means = (self._values @ given + noise) @ given.T
        residuals = self._values - means
        redraw(residuals, means, self._lower, self._upper, self.omega, self._random)
        self._values, along = means + residuals, residuals @ given
        self._S, self._n = residuals @ residuals.T - along @ along.T, float(len(given) - given.shape[1])
