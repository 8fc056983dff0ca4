"""The graphical lasso's iteration, on the correlation scale.

The state is the dual point W and, in the rows of B, each variable's lasso regression on it. It carries over
from one penalty to the next. ``kernels.penalised`` has the update of one column.
"""

from collections.abc import Callable, Iterator
from math import log

import numpy as np
from numpy.typing import NDArray

from ggm_core.estimation.factor import block, log_det, sparse_inverse
from ggm_core.estimation.progress import Meter, Progress, within
from ggm_core.model.arrays import Array

Certified = tuple[Array, Array, float]
"""Ω, its inverse and its duality gap."""

# (the most over-relaxation, a regression's tolerance as a share of the last sweep's change). The first is
# fastest. The others are closer to exact block ascent, which cannot leave the positive definite matrices.
_PACES = ((1.45, 0.07), (1.0, 1e-3), (1.0, 1e-7))
_MOST_SWEEPS = 2000
_PATIENCE = 30
_ROUNDING = 1e-15
_COLUMNS_AT_ONCE = 64
_SMALLEST_BLOCK = 48
# Neighbouring penalties in at least this ratio are close enough to extrapolate between.
_FINE_STEP = 0.85


class Descent:
    """Solves for one penalty after another. R was scaled by the standard deviations in ``spread``."""

    def __init__(self, R: Array, spread: Array) -> None:
        self.R, self.spread = R, spread
        self.W, self.B, self.penalty = np.eye(len(R)), np.zeros(R.shape), np.inf
        self._earlier: tuple[Array, Array, float] | None = None

    def solve(self, penalty: float, tol: float, progress: Progress) -> Certified:
        """The gap is at most ``tol``, unless that could not be reached."""
        p = len(self.R)
        omega, sigma, gap, done = np.eye(p), np.eye(p), 0.0, 0
        for members, part in self._parts(penalty):
            solved = part.solve(tol * len(members) / p, Meter(within(progress, done, len(members), p)))
            if len(members) == p:
                return solved
            omega[np.ix_(members, members)], sigma[np.ix_(members, members)] = solved[:2]
            gap, done = gap + solved[2], done + len(members)
        return omega, sigma, gap

    def support(self, penalty: float, pulse: Callable[[], None]) -> NDArray[np.bool_]:
        """The graph of a rough solution, with no certificate: enough to propose a graph for a refit."""
        for _, part in self._parts(penalty):
            for change in part.sweeps(pulse):
                if change < 1e-3 * penalty:
                    break
        chosen = self.B != 0
        return np.asarray(chosen & chosen.T)

    def _parts(self, penalty: float) -> Iterator[tuple[NDArray[np.intp], "_Part"]]:
        """The independent subproblems. Each one's state is taken back when the next is asked for."""
        weight, cold = np.sqrt(penalty) / self.spread, self.penalty == np.inf
        if not cold:
            self._warm_start(penalty, weight)
        self.penalty = penalty
        for members in _blocks(self.R, weight):
            if len(members) == len(self.R):
                yield members, _Part(self.R, weight, self.W, self.B, cold)
                return
            R, W, B = (block(matrix, members) for matrix in (self.R, self.W, self.B))
            yield members, _Part(R, weight[members], W, B, cold)
            self.W[np.ix_(members, members)], self.B[np.ix_(members, members)] = W, B

    def _warm_start(self, penalty: float, weight: Array) -> None:
        """Continue the line through the last two solutions if they are close; else shrink W toward R.

        W ← R + (W − R) λ_new/λ_old is sure to be positive definite and within the new bounds.
        """
        from ggm_core.estimation.kernels.penalised import extrapolate

        ratio, earlier = penalty / self.penalty, self._earlier
        fine = _FINE_STEP < ratio < 1
        self._earlier = (self.W.copy(), self.B.copy(), self.penalty) if fine else None
        if fine and earlier and (reach := (self.penalty - penalty) / (earlier[2] - self.penalty)) < 1.5:
            extrapolate(self.R, weight, self.W, self.B, *earlier[:2], reach)
        elif ratio < 1:
            self.W -= self.R
            self.W *= ratio
            self.W += self.R


class _Part:
    """One diagonal block of the problem. W and B are updated in place."""

    def __init__(self, R: Array, weight: Array, W: Array, B: Array, cold: bool) -> None:
        self.R, self.weight, self.W, self.B = R, weight, W, B
        self.residual = np.ones(len(R))
        if cold:
            self._restart()

    def _restart(self) -> None:
        """W ← (1 − t)R + tI, with the largest t that the bounds allow."""
        W = np.abs(self.R, out=self.W)
        np.fill_diagonal(W, 0.0)
        W /= self.weight
        np.multiply(self.R, 1 - 1 / max(1.0, (W.max(axis=1) / self.weight).max()), out=W)
        np.fill_diagonal(W, 1.0)
        self.B.fill(0.0)

    def sweeps(self, pulse: Callable[[], None]) -> Iterator[float]:
        """Sweep over the columns, yielding the root mean square change in W, until no pace gets further."""
        from ggm_core.estimation.kernels.penalised import sweep

        p, state = len(self.R), (self.R, self.weight, self.W, self.B, self.residual)
        for most, share in _PACES:
            change, least, stalled = 0.3 * min(float(self.weight.min()) ** 2, 0.1), np.inf, 0
            relaxation = 1.0
            for _ in range(_MOST_SWEEPS):
                total, tol = 0.0, max(share * min(change, least), _ROUNDING)
                for first in range(0, p, _COLUMNS_AT_ONCE):
                    pulse()
                    total += sweep(*state, first, min(p, first + _COLUMNS_AT_ONCE), tol, relaxation)
                if not np.isfinite(total):
                    self._restart()
                    break
                change = float(np.sqrt(total)) / p
                yield change
                # The slower the changes shrink, the further each column overshoots.
                slow = change > 0.25 * least
                relaxation = min(most, max(1.2, relaxation + 0.125 * slow))
                least, stalled = (change, 0) if change < least else (least, stalled + 1)
                if stalled > _PATIENCE or change < _ROUNDING / 10:
                    break

    def solve(self, tol: float, meter: Meter) -> Certified:
        """Sweep until the certificate allows a stop; failing that, the best certified point on the way."""
        best: Certified = (np.eye(len(self.R)), np.eye(len(self.R)), np.inf)
        # The gap shrinks in step with the change in W, so a certificate is worked out only when it may pass.
        gap_per_change, found = 0.0, False
        for change in self.sweeps(meter.pulse):
            guess = change * (gap_per_change or self._sensitivity())
            meter.reach(1 - log(max(guess / tol, 1.0)) / log(max(1 / tol, 10.0)))
            if guess > tol and change > _ROUNDING:
                continue
            trial = self._certified()
            if trial and (not found or trial[2] < best[2]):
                best, found = trial, True
            if best[2] <= tol:
                return best
            gap_per_change = min(1.2 * trial[2] if trial else np.inf, 100 * tol) / max(change, _ROUNDING)
        trial = self._certified()
        return trial if trial and (not found or trial[2] < best[2]) else best

    def _sensitivity(self) -> float:
        """A first guess at gap ÷ change. It grows with the size of Ω, and of the coefficients."""
        coefficients = float(np.abs(self.B[:: 1 + len(self.B) // 32]).sum(axis=1).mean())
        return float((1 / self.residual).sum()) * min(coefficients**2 / 4, 5.0)

    def _certified(self) -> Certified | None:
        """The present Ω with its certificate, or None if it is not yet positive definite."""
        from ggm_core.estimation.kernels.penalised import assemble, dual_point

        omega = np.empty_like(self.R)
        assemble(self.B, self.residual, omega)
        try:
            sigma, primal = sparse_inverse(omega)
        except np.linalg.LinAlgError:
            return None
        dual = np.empty_like(self.R)
        gap = dual_point(self.R, self.weight, omega, sigma, dual) - primal - log_det(dual, overwrite=True)
        # A gap below zero is rounding error, and its size says how much there is.
        return None if np.isnan(gap) else (omega, sigma, abs(gap))


def _blocks(R: Array, weight: Array) -> Iterator[NDArray[np.intp]]:
    """Ω is block diagonal over the components of the graph |s_ij| > λ. Small components travel together."""
    from ggm_core.estimation.kernels.penalised import components

    labels = np.zeros(len(R), np.int64)
    if len(R) >= 2 * _SMALLEST_BLOCK:
        components(R, weight, labels)
    sizes = np.bincount(labels)
    if sizes.max() > 0.95 * len(R):
        yield np.arange(len(R))
        return
    small = sizes < _SMALLEST_BLOCK
    batch = np.where(small, -1 - np.cumsum(sizes * small) // _SMALLEST_BLOCK, np.arange(len(sizes)))[labels]
    for label in np.unique(batch):
        yield np.flatnonzero(batch == label)
