"""The graphical lasso's iteration, on the correlation scale.

The state is the dual point W and each variable's lasso regression on it. It carries over from one penalty
to the next. ``kernels.penalised`` has the update of one column.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from ggm_core.estimation.factor import block, log_det, sparse_inverse
from ggm_core.estimation.progress import Progress, within
from ggm_core.model.arrays import Array

# (over-relaxation, a regression's tolerance as a share of the last sweep's change). The first is fastest.
# The later ones come closer to exact block ascent, which cannot leave the positive definite matrices.
_PACES = ((1.4, 0.1), (1.0, 1e-3), (1.0, 1e-7))
_MOST_SWEEPS = 2000
_PATIENCE = 30
_ROUNDING = 1e-15
_COLUMNS_AT_ONCE = 64
_SMALLEST_BLOCK = 48


class Descent:
    """Solves for one penalty after another. ``spread`` holds the standard deviations that R was scaled by."""

    def __init__(self, R: Array, spread: Array) -> None:
        self.R, self.spread = R, spread
        self.W, self.B = np.eye(len(R)), np.zeros(R.shape)
        self.penalty = np.inf

    def solve(self, penalty: float, tol: float, progress: Progress) -> tuple[Array, Array, float]:
        """Ω, its inverse and its duality gap, which is at most ``tol`` unless that could not be reached."""
        p = len(self.R)
        omega, sigma, gap, done = np.eye(p), np.eye(p), 0.0, 0
        for members, part in self._parts(penalty):
            solved = part.solve(tol * len(members) / p, within(progress, done, len(members), p))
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
        """The independent subproblems, warm-started. Each one's state is taken back when the next is asked for."""
        weight = np.sqrt(penalty) / self.spread
        ratio, self.penalty = min(1.0, penalty / self.penalty), penalty
        for members in _blocks(self.R, weight):
            if len(members) == len(self.R):
                yield members, _Part(self.R, weight, self.W, self.B, ratio)
                return
            R, W, B = (block(matrix, members) for matrix in (self.R, self.W, self.B))
            yield members, _Part(R, weight[members], W, B, ratio)
            self.W[np.ix_(members, members)], self.B[np.ix_(members, members)] = W, B


class _Part:
    """One diagonal block of the problem. W and B are updated in place."""

    def __init__(self, R: Array, weight: Array, W: Array, B: Array, ratio: float) -> None:
        self.R, self.weight, self.W, self.B = R, weight, W, B
        self.residual = np.ones(len(R))
        if ratio:
            self._shrink(ratio)
        else:
            self._restart()

    def _shrink(self, ratio: float) -> None:
        """W ← R + ratio · (W − R): positive definite still, and within bounds that have shrunk by ``ratio``."""
        self.W -= self.R
        self.W *= ratio
        self.W += self.R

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
        for relaxation, share in _PACES:
            change, least, stalled = 0.3 * min(float(self.weight.min()) ** 2, 0.1), np.inf, 0
            for count in range(_MOST_SWEEPS):
                total, tol = 0.0, max(share * min(change, least), _ROUNDING)
                for first in range(0, p, _COLUMNS_AT_ONCE):
                    pulse()
                    last = min(p, first + _COLUMNS_AT_ONCE)
                    total += sweep(*state, first, last, tol, relaxation if count else 1.0)
                if not np.isfinite(total):
                    self._restart()
                    break
                change = float(np.sqrt(total)) / p
                yield change
                least, stalled = (change, 0) if change < least else (least, stalled + 1)
                if stalled > _PATIENCE or change < _ROUNDING / 10:
                    break

    def solve(self, tol: float, progress: Progress) -> tuple[Array, Array, float]:
        """Sweep until the certificate allows a stop; failing that, the best certified point on the way."""
        best: tuple[Array, Array, float] | None = None
        # The gap shrinks in step with the change in W, so a certificate is worked out only when it may pass.
        gap_per_change, fraction = 0.0, 0.0
        for change in self.sweeps(lambda: progress(fraction)):
            guess = change * (gap_per_change or float((1 / self.residual).sum()))
            fraction = max(fraction, float(np.log(max(guess, tol) / (1 + tol)) / np.log(tol / (1 + tol))))
            if guess > tol and change > _ROUNDING:
                continue
            trial = self._certified()
            if trial and (best is None or trial[2] < best[2]):
                best = trial
            if best and best[2] <= tol:
                return best
            gap_per_change = min(1.5 * trial[2] if trial else np.inf, 100 * tol) / max(change, _ROUNDING)
        found = [trial for trial in (best, self._certified()) if trial]
        return min(
            found, key=lambda trial: trial[2], default=(np.eye(len(self.R)), np.eye(len(self.R)), np.inf)
        )

    def _certified(self) -> tuple[Array, Array, float] | None:
        """The present Ω with its inverse and duality gap, or None if it is not yet positive definite."""
        from ggm_core.estimation.kernels.penalised import assemble, dual_point

        omega = np.empty_like(self.R)
        assemble(self.B, self.residual, omega)
        try:
            sigma, primal = sparse_inverse(omega)
        except np.linalg.LinAlgError:
            return None
        dual = np.empty_like(self.R)
        gap = dual_point(self.R, self.weight, omega, sigma, dual) - primal - log_det(dual, overwrite=True)
        return None if np.isnan(gap) else (omega, sigma, abs(gap))


def _blocks(R: Array, weight: Array) -> Iterator[NDArray[np.intp]]:
    """Ω is block diagonal over the components of the graph |s_ij| > λ. Small components travel together."""
    if len(R) < 2 * _SMALLEST_BLOCK:
        yield np.arange(len(R))
        return
    from ggm_core.estimation.kernels.penalised import components

    labels = np.empty(len(R), np.int64)
    components(R, weight, labels)
    sizes = np.bincount(labels)
    if sizes.max() > 0.95 * len(R):
        yield np.arange(len(R))
        return
    small = sizes < _SMALLEST_BLOCK
    batch = np.where(small, -1 - np.cumsum(sizes * small) // _SMALLEST_BLOCK, np.arange(len(sizes)))[labels]
    for label in np.unique(batch):
        yield np.flatnonzero(batch == label)
