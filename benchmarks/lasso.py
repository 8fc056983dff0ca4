"""The graphical lasso beside glassoFast, glasso, huge and scikit-learn, at the same accuracy.

An answer counts when the duality gap of its Ω, computed here by the definition, is at most 1e-4. A peer's
threshold falls by decades until it gets there, and only the time at that threshold is counted.
"""

import multiprocessing
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from statistics import geometric_mean

import numpy as np

from benchmarks import Missing, problems
from benchmarks.r import glassofast_rscript, require, run_r
from benchmarks.table import figure, header, row
from benchmarks.timing import best_time
from ggm_core.model.arrays import Array
from ggm_core.solvers.lasso.solve import graphical_lasso

GAP = 1e-4
LIMIT = 30
"""The seconds allowed for one run of a peer."""
DECADES = tuple(10.0**-k for k in range(1, 13))
PROBLEMS: tuple[tuple[str, Callable[[], Array], float], ...] = (
    ("five factors", problems.factors, 0.05),
    ("big5", problems.big5, 0.05),
    ("stock returns", problems.stock_returns, 0.3),
    ("stock returns", problems.stock_returns, 0.1),
    ("chain", problems.chain, 0.2),
)

Solver = Callable[[Array, float, float, int], tuple[Array, float]]
"""From S, λ, a threshold and the number of runs: Ω and the best seconds."""


def duality_gap(S: Array, omega: Array, penalty: float) -> float:
    omega, off = (omega + omega.T) / 2, ~np.eye(len(S), dtype=bool)
    try:
        dual = S + off * np.clip(np.linalg.inv(omega) - S, -penalty, penalty)
        log_dets = sum(2 * np.log(np.linalg.cholesky(matrix).diagonal()).sum() for matrix in (omega, dual))
    except np.linalg.LinAlgError:
        return np.inf
    return float(np.vdot(S, omega) + penalty * np.abs(omega[off]).sum() - log_dets - len(S))


def in_r(package: str, call: str, rscript: str = "Rscript") -> Solver:
    code = f"""
    penalties <- penalty * (1 - diag(nrow(S)))
    lowered <- S - penalty * diag(nrow(S))
    found <- timed(function() {call}, runs)
    give("omega", as.matrix(found$value))
    give("seconds", found$seconds)
    """

    def solve(S: Array, penalty: float, threshold: float, runs: int) -> tuple[Array, float]:
        inputs = {
            "S": S,
            "penalty": np.array(penalty),
            "threshold": np.array(threshold),
            "runs": np.array(runs),
        }
        found = run_r(code, inputs, packages=[package], rscript=rscript, limit=LIMIT * runs)
        return found["omega"], found["seconds"].item()

    require(package, rscript=rscript)
    return solve


def scikit_learn(S: Array, penalty: float, threshold: float, runs: int) -> tuple[Array, float]:
    """In a process of its own, which can be stopped at the time limit."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(_scikit_learn, (S, penalty, threshold, runs)).get(LIMIT * runs)
        except multiprocessing.TimeoutError:
            raise TimeoutError from None


def _scikit_learn(S: Array, penalty: float, threshold: float, runs: int) -> tuple[Array, float]:
    from sklearn.covariance import graphical_lasso as theirs

    warnings.simplefilter("ignore")
    try:
        # Its outer loop stalls unless the inner regressions are solved more tightly than it is.
        work = partial(theirs, S, penalty, tol=threshold, enet_tol=threshold / 1000, max_iter=1000)
        (_, omega), seconds = best_time(work, runs)
    except FloatingPointError:
        return np.zeros_like(S), 0.0
    return omega, seconds


def race(solve: Solver, S: Array, penalty: float, thresholds: Sequence[float]) -> float | str:
    """The seconds to reach the gap, or what happened instead."""
    for threshold in thresholds:
        try:
            omega, seconds = solve(S, penalty, threshold, 1)
        except TimeoutError:
            return f"not in {LIMIT} s"
        if (gap := duality_gap(S, omega, penalty)) <= GAP:
            return seconds if seconds > 3 else min(seconds, solve(S, penalty, threshold, 5)[1])
    return f"gap {gap:.1g} in {figure(seconds)} s" if gap < np.inf else "no valid Ω"


def peers() -> dict[str, tuple[Solver, Sequence[float]]]:
    if not find_spec("sklearn"):
        raise Missing("this needs scikit-learn: pip install -e '.[bench]'")
    fast = in_r("glassoFast", "glassoFast(S, penalties, thr = threshold)$wi", glassofast_rscript())
    glasso = in_r("glasso", "glasso(S, penalty, thr = threshold, penalize.diagonal = FALSE)$wi")
    # huge has no threshold. It penalises the diagonal, which taking λI from S undoes.
    huge = in_r("huge", 'huge(lowered, penalty, method = "glasso", verbose = FALSE)$icov[[1]]')
    return {
        "glassoFast": (fast, DECADES),
        "glasso": (glasso, DECADES),
        "huge": (huge, [0.0]),
        "scikit-learn": (scikit_learn, DECADES),
    }


def main() -> None:
    rivals, ratios = peers(), []
    header("Problem", "λ", "Ours, s", *(f"{name}, s" for name in rivals), "glassoFast ÷ ours")
    for name, load, penalty in PROBLEMS:
        rows = load()
        S = problems.correlation(rows)
        graphical_lasso(S, penalty, GAP)
        solution, ours = best_time(partial(graphical_lasso, S, penalty, GAP))
        assert duality_gap(S, solution.precision, penalty) <= GAP
        results = [race(solve, S, penalty, thresholds) for solve, thresholds in rivals.values()]
        ratios.append(results[0] / ours if isinstance(results[0], float) else np.nan)
        cells = (result if isinstance(result, str) else figure(result) for result in results)
        shape = f"{name}, {len(rows):,} × {len(S):,}"
        row(shape, penalty, figure(ours), *cells, f"{ratios[-1]:.1f}")
    row("geometric mean", *[""] * (2 + len(rivals)), f"{geometric_mean(ratios):.1f}")
