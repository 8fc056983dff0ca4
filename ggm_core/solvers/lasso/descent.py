"""The graphical lasso's iteration, on the correlation scale.

The state is the dual point W and, in the rows of B, each variable's lasso regression on it. It carries over
from one penalty to a smaller one. ``kernels.penalised`` has the update of one column.
"""

from collections.abc import Callable, Iterator
from math import isfinite, log, sqrt

import numpy as np
from numpy.typing import NDArray

from ggm_core.model.arrays import Array
from ggm_core.progress import Meter, Progress, within
from ggm_core.solvers.factor import log_det, sparse_inverse
from ggm_core.solvers.lasso.bounds import Bounds, bound_solution

Certified = tuple[Array, Array, float]
"""Ω, its inverse and its duality gap."""

# (the most over-relaxation, a regression's tolerance as a share of the last sweep's change). The first is
# fastest. The others are closer to exact block ascent, which cannot leave the positive definite matrices.
_SCHEDULES = ((1.45, 0.07), (1.0, 1e-3), (1.0, 1e-7))
# Over-relaxation starts with the second sweep, unless variables have about as few neighbours as in a tree.
_FIRST_RELAXATION, _TREE_LIKE = 1.28, 4
# A schedule is given up after this many sweeps in all, or this many without a smaller change. Higher values
# only delay the next schedule, or the warning.
_MOST_SWEEPS = 2000
_PATIENCE = 30
# A few units in the last place of a correlation.
_ROUNDING = 1e-15
# Columns to a kernel call: fewer cost more calls, and more delay the progress callback that can cancel.
_COLUMNS_AT_ONCE = 64
# Below this size Python's overhead for a block outweighs its arithmetic, so such blocks are batched.
_SMALLEST_BLOCK = 48
# Above this size, the gap's series may save a dense factorisation. With a second term this small, all the
# later ones come to less than 1e-11.
_FACTORISED, _SECOND_ORDER = 200, 9e-8
# Neighbouring penalties in at least this ratio are close enough to extrapolate between.
_FINE_STEP = 0.85


class Descent:
    """Solves for one penalty after another. R was scaled by the standard deviations in ``std``."""

    def __init__(self, R: Array, std: Array) -> None:
        self.R, self.std = R, std
        self._forget()

    def _forget(self) -> None:
        self.W, self.B, self.penalty = np.eye(len(self.R)), np.zeros(self.R.shape), np.inf
        self._mean_precision = 1.0
        self._earlier: tuple[Array, Array, float] | None = None

    def solve(self, penalty: float, tol: float, progress: Progress) -> Certified:
        """The gap is at most ``tol``, unless that could not be reached."""
        from ggm_core.solvers.kernels.copying import put

        p = len(self.R)
        gap, done = 0.0, 0
        for members, part in self._parts(penalty):
            solved = part.solve(tol * len(members) / p, Meter(within(progress, done, len(members), p)))
            if len(members) == p:
                return solved
            if not done:
                omega, sigma = np.zeros((p, p)), np.zeros((p, p))
            put(omega, members, solved[0])
            put(sigma, members, solved[1])
            gap, done = gap + solved[2], done + len(members)
        return omega, sigma, gap

    def support(self, penalty: float, pulse: Callable[[], None]) -> NDArray[np.bool_]:
        """The graph of a rough solution, with no certificate: enough to propose a graph for a refit."""
        for _, part in self._parts(penalty):
            for change in part.sweeps(pulse):
                # A change this small beside λ moves only borderline edges, which the search revisits.
                if change < 1e-3 * penalty:
                    break
        chosen = self.B != 0
        return np.asarray(chosen & chosen.T)

    def bounds(self, penalty: float, radius: float, pulse: Callable[[], None]) -> Bounds:
        """What a rough solution, with partial correlations within ``radius``, proves of the exact one."""
        parts = [part.bounds(radius, self._mean_precision, pulse) for _, part in self._parts(penalty)]
        whole = Bounds._make(map(sum, zip(*parts, strict=True)))
        self._mean_precision = whole.trace / len(self.R)
        return whole

    def _move_to(self, penalty: float) -> Array:
        """Carry the state over to this penalty. Returns the weights, whose products bound |w_ij − r_ij|."""
        # Rounded up, so that λ = |s_ij| leaves that edge out.
        weight = sqrt(penalty) * (1 + _ROUNDING) / self.std
        if penalty < self.penalty < np.inf:
            self._warm_start(penalty, weight)
        self.penalty = penalty
        return weight

    def _parts(self, penalty: float) -> Iterator[tuple[NDArray[np.intp], "_Part"]]:
        """The independent subproblems. Each one's state is taken back when the next is asked for."""
        from ggm_core.solvers.kernels.copying import put, take

        if penalty > self.penalty:
            # From a denser solution, an edge that is just out at this penalty would shrink but never vanish.
            self._forget()
        cold = self.penalty == np.inf
        weight = self._move_to(penalty)
        for members in _blocks(self.R, weight):
            if len(members) == len(self.R):
                yield members, _Part(self.R, weight, self.W, self.B, cold)
                return
            R, W, B = np.zeros((3, len(members), len(members)))
            take(self.R, members, R)
            if not cold:
                take(self.W, members, W)
                take(self.B, members, B)
            yield members, _Part(R, weight[members], W, B, cold)
            put(self.W, members, W)
            put(self.B, members, B)

    def _warm_start(self, penalty: float, weight: Array) -> None:
        """Continue the line through the last two solutions if they are close; else shrink W toward R.

        W ← R + (W − R) λ_new/λ_old is sure to be positive definite and within the new bounds.
        """
        from ggm_core.solvers.lasso.kernels.penalised import extrapolate

        ratio, earlier = penalty / self.penalty, self._earlier
        fine = ratio > _FINE_STEP
        # A line through two solutions is trusted for little more than the step between them.
        if fine and earlier and (reach := (self.penalty - penalty) / (earlier[2] - self.penalty)) < 1.5:
            extrapolate(self.R, weight, self.W, self.B, *earlier[:2], reach)
            self._earlier = (*earlier[:2], self.penalty)
            return
        self._earlier = (self.W.copy(), self.B.copy(), self.penalty) if fine else None
        self.W -= self.R
        self.W *= ratio
        self.W += self.R


class _Part:
    """One diagonal block of the problem. W and B are updated in place."""

    def __init__(self, R: Array, weight: Array, W: Array, B: Array, cold: bool) -> None:
        from ggm_core.solvers.lasso.kernels.penalised import start

        self.R, self.weight, self.W, self.B = R, weight, W, B
        # About 32 rows of B are enough for the guesses at degree and sensitivity.
        self.residual, self._sample = np.ones(len(R)), B[:: 1 + len(B) // 32]
        if cold:
            start(R, weight, W)

    def sweeps(self, pulse: Callable[[], None], expected: float = np.inf) -> Iterator[float]:
        """Sweep over the columns, yielding the root mean square change in W, until no schedule helps.

        A small ``expected`` change has the first sweep solve its regressions more closely.
        """
        from ggm_core.solvers.lasso.kernels.penalised import start, sweep

        p, state = len(self.R), (self.R, self.weight, self.W, self.B, self.residual)
        for most, share in _SCHEDULES:
            # A guess at the first sweep's change, which sets only how closely its regressions are solved.
            change, least, stalled = min(0.3 * float(self.weight.min()) ** 2, 0.03, expected), np.inf, 0
            relaxation = 1.0
            for _ in range(_MOST_SWEEPS):
                total, tol = 0.0, max(share * min(change, least), _ROUNDING)
                for first in range(0, p, _COLUMNS_AT_ONCE):
                    pulse()
                    total += sweep(*state, first, min(p, first + _COLUMNS_AT_ONCE), tol, relaxation)
                if not isfinite(total):
                    start(self.R, self.weight, self.W)
                    self.B.fill(0.0)
                    break
                change = sqrt(total) / p
                yield change
                # The slower the changes shrink, the further each column overshoots. A sweep that cuts the
                # change to a quarter needs no more. These values affect the speed, not the certified answer.
                if least == np.inf and most > 1 and self._degree() > _TREE_LIKE:
                    relaxation = _FIRST_RELAXATION
                elif change > 0.25 * least:
                    relaxation = min(most, max(1.2, relaxation + 0.125))
                least, stalled = (change, 0) if change < least else (least, stalled + 1)
                if stalled > _PATIENCE or change < _ROUNDING / 10:
                    break

    def solve(self, tol: float, meter: Meter) -> Certified:
        """Sweep until the certificate allows a stop; failing that, the best certified point on the way."""
        best: Certified | None = None
        # The gap shrinks in step with the change in W, so a certificate is worked out only when it may pass.
        gap_per_change = 0.0
        for change in self.sweeps(meter.pulse):
            guess = change * (gap_per_change or self._sensitivity())
            meter.reach(1 - log(max(guess / tol, 1.0)) / log(max(1 / tol, 10.0)))
            if guess > tol and change > _ROUNDING:
                continue
            trial = self._certified()
            best = _better(best, trial)
            if best and best[2] <= tol:
                return best
            # Err high by a fifth, since a failed certificate is wasted; the cap keeps one bad trial from
            # putting off the next for long.
            gap_per_change = min(1.2 * trial[2] if trial else np.inf, 100 * tol) / max(change, _ROUNDING)
        return _better(best, self._certified()) or (np.eye(len(self.R)), np.eye(len(self.R)), np.inf)

    def bounds(self, radius: float, mean_precision: float, pulse: Callable[[], None]) -> Bounds:
        """Sweep until Ω is proved to be within ``radius``. ``mean_precision`` guesses the mean ω_ii."""
        due = radius / (2 * len(self.R) * mean_precision)
        for change in self.sweeps(pulse, due):
            if change < due:
                found, reached = bound_solution(self.R, self.weight, self.W, self._precision())
                if reached < radius:
                    return found
                due = change / 2
        return bound_solution(self.R, self.weight, self.W, self._precision())[0]

    def _sensitivity(self) -> float:
        """A first guess at gap ÷ change. It grows with the size of Ω, and the size and number of the βs."""
        # The constants are empirical. A low guess wastes a certificate, and a high one a sweep.
        coefficients = float(np.abs(self._sample).sum()) / len(self._sample)
        sparseness = min(1.0, self._degree() / 15) ** 2 if len(self.R) > _SMALLEST_BLOCK else 1.0
        return float((1 / self.residual).sum()) * min(coefficients**2 / 4, 5.0) * sparseness

    def _degree(self) -> float:
        return int(np.count_nonzero(self._sample)) / len(self._sample)

    def _precision(self) -> Array:
        from ggm_core.solvers.lasso.kernels.penalised import assemble

        omega = np.empty_like(self.R)
        assemble(self.B, self.residual, omega)
        return omega

    def _certified(self) -> Certified | None:
        """The present Ω with its certificate, or None if it is not yet positive definite."""
        from ggm_core.solvers.lasso.kernels.certificate import dual_point, gap_terms

        omega = self._precision()
        try:
            sigma, primal = sparse_inverse(omega)
        except np.linalg.LinAlgError:
            return None
        if len(omega) > _FACTORISED:
            first, squares = gap_terms(self.R, self.weight, omega, sigma)
            if squares < _SECOND_ORDER:
                return omega, sigma, abs(first) + squares / 2
        dual = np.empty_like(self.R)
        gap = dual_point(self.R, self.weight, omega, sigma, dual) - primal - log_det(dual, overwrite=True)
        # A gap below zero is rounding error, and its size says how much there is.
        return None if np.isnan(gap) else (omega, sigma, abs(gap))


def _better(best: Certified | None, trial: Certified | None) -> Certified | None:
    return trial if trial and (not best or trial[2] < best[2]) else best


def _blocks(R: Array, weight: Array) -> Iterator[NDArray[np.intp]]:
    """Ω is block diagonal over the components of the graph |s_ij| > λ. Small components are batched."""
    from ggm_core.solvers.lasso.kernels.penalised import components

    if len(R) < 2 * _SMALLEST_BLOCK:
        yield np.arange(len(R))
        return
    labels = np.zeros(len(R), np.int64)
    components(R, weight, labels)
    sizes = np.bincount(labels)
    # Splitting off a twentieth of the variables saves too little to be worth copying the rest.
    if sizes.max() > 0.95 * len(R):
        yield np.arange(len(R))
        return
    small = sizes < _SMALLEST_BLOCK
    batch = np.where(small, -1 - np.cumsum(sizes * small) // _SMALLEST_BLOCK, np.arange(len(sizes)))[labels]
    for label in np.unique(batch):
        yield np.flatnonzero(batch == label)
