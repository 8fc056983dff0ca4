"""The estimators. Each takes a sample and returns Ω on the correlation scale, with what it did."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from ggm_core.errors import GGMError
from ggm_core.estimation import tuning
from ggm_core.estimation.settings import Settings
from ggm_core.estimation.significance import PairTests, pair_tests
from ggm_core.model.arrays import Array, inverse, partial_correlation
from ggm_core.model.definite import checked_inverse, weakest
from ggm_core.model.graph import Graph
from ggm_core.progress import Progress, within
from ggm_core.solvers.factor import is_singular, log_det
from ggm_core.solvers.lasso.ebic import ebic_lasso, penalty_grid
from ggm_core.solvers.lasso.solve import LassoSolution, graphical_lasso
from ggm_core.solvers.mle.solve import GraphFit, fit_graph
from ggm_core.solvers.search.select import select_graph
from ggm_core.statistics.correlation import shrinkage_intensity
from ggm_core.statistics.sample import Sample, sample_of_rows, scores
from ggm_core.text import Message


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    """What a method reports beside its estimate. ``summary`` says it in sentences."""

    summary: tuple[Message, ...]
    warnings: tuple[Message, ...] = ()
    penalty: float | None = None
    intensity: float | None = None
    """How far ``shrinkage`` moved the correlations toward zero."""
    deviance: float | None = None
    df: int | None = None
    p_value: float | None = None
    """Only for a graph chosen before seeing the data: choosing it from them invalidates the test."""
    tests: PairTests | None = field(default=None, repr=False)
    tuned: tuning.Tuning | None = field(default=None, repr=False)


Method = Callable[[Sample, Settings, Progress], tuple[Array, Outcome]]


def auto(sample: Sample, settings: Settings, progress: Progress) -> tuple[Array, Outcome]:
    chosen = select_graph(sample.correlation, sample.n, settings.gamma or 0.0, progress, names=sample.names)
    deviance, df = _deviance(chosen.fit, sample), chosen.fit.df
    summary = [Message("summary.auto", {"gamma": settings.gamma})]
    if deviance is not None and df:
        summary.append(Message("summary.deviance", {"deviance": f"{deviance:.4f}", "df": df}))
    return chosen.fit.precision, Outcome(
        summary=tuple(summary), penalty=chosen.penalty, deviance=deviance, df=df
    )


def ebicglasso(sample: Sample, settings: Settings, progress: Progress) -> tuple[Array, Outcome]:
    solution = ebic_lasso(sample.correlation, sample.n, settings.gamma or 0.0, progress)
    summary = Message("summary.ebicglasso", {"gamma": settings.gamma, "penalty": solution.penalty})
    return _converged(solution), Outcome(summary=(summary, _SHRUNK), penalty=solution.penalty)


def glasso(sample: Sample, settings: Settings, progress: Progress) -> tuple[Array, Outcome]:
    penalty, tuned, warnings = settings.penalty, None, []
    if penalty is None:
        tuned = _tuned(sample, settings, within(progress, 0, 0.9))
        penalty, progress = tuned.penalty, within(progress, 0.9, 0.1)
        if penalty == penalty_grid(sample.correlation, tuning.STEPS)[-1]:
            warnings.append(Message("summary.smallest_penalty"))
        elif penalty == tuned.penalties[0] and settings.selection == "stars":
            warnings.append(Message("summary.stars_empty"))
    solution = graphical_lasso(sample.correlation, penalty, names=sample.names, progress=progress)
    details = {"penalty": penalty, "parts": tuned and tuned.parts, "seed": settings.seed}
    summary = (Message(f"summary.{settings.selection or 'glasso'}", details), _SHRUNK)
    return _converged(solution), Outcome(
        summary=summary, warnings=tuple(warnings), penalty=penalty, tuned=tuned
    )


def significant(sample: Sample, settings: Settings, progress: Progress) -> tuple[Array, Outcome]:
    """The sample's own partial correlations where they are significant, and zero elsewhere."""
    omega, alpha = _inverse(sample, "test", spare=2), settings.alpha or 0.0
    tests = pair_tests(partial_correlation(omega), sample.n, sample.names, str(settings.correction), alpha)
    graph = tests.adjusted <= alpha
    summary = Message(
        "summary.test", {"alpha": alpha, "correction": Message(f"summary.{settings.correction}")}
    )
    warnings = [Message("summary.approximate_tests")] * (settings.correlation == "polychoric")
    omega = np.where(graph | np.eye(len(omega), dtype=bool), omega, 0.0)
    if log_det(omega - 1e-6 * np.diag(omega.diagonal())) == -np.inf:
        omega = fit_graph(sample.correlation, graph, sample.n, sample.names).precision
        warnings.append(Message("summary.test_refitted"))
    std = np.sqrt(inverse(omega).diagonal())
    return omega * np.outer(std, std), Outcome(summary=(summary,), warnings=tuple(warnings), tests=tests)


def shrinkage(sample: Sample, settings: Settings, progress: Progress) -> tuple[Array, Outcome]:
    R, rows = sample.correlation, sample.rows
    intensity = shrinkage_intensity(
        R, sample.n, scores(rows.adjusted(), settings.correlation) if rows else None
    )
    omega = checked_inverse((1 - intensity) * R + intensity * np.eye(len(R)), sample.names)
    return omega, Outcome(
        summary=(Message("summary.shrinkage", {"intensity": intensity}),), intensity=intensity
    )


def full(sample: Sample, settings: Settings, progress: Progress) -> tuple[Array, Outcome]:
    return _inverse(sample, "full", spare=1), Outcome(summary=(Message("summary.full"),), deviance=0.0, df=0)


def given(sample: Sample, settings: Settings, progress: Progress) -> tuple[Array, Outcome]:
    graph = Graph(sample.names, settings.graph or ())
    fit = fit_graph(sample.correlation, graph.adjacency, sample.n, sample.names)
    deviance, summary, p_value = _deviance(fit, sample), [Message("summary.given")], None
    if deviance is None:
        summary.append(Message("summary.no_deviance"))
    elif fit.df:
        nominal = float(chdtrc(fit.df, deviance))
        numbers = {
            "deviance": f"{deviance:.4f}",
            "df": fit.df,
            "p": f"= {nominal:.3g}" if nominal >= 1e-4 else "< 0.0001",
        }
        summary.append(
            Message(
                "summary.deviance_after" if settings.graph_from_data else "summary.deviance_test", numbers
            )
        )
        p_value = None if settings.graph_from_data else nominal
    warnings = (Message("summary.approximate_tests"),) * (settings.correlation == "polychoric")
    return fit.precision, Outcome(
        summary=tuple(summary), warnings=warnings, deviance=deviance, df=fit.df, p_value=p_value
    )


ESTIMATORS: dict[str, Method] = {
    "auto": auto,
    "ebicglasso": ebicglasso,
    "glasso": glasso,
    "test": significant,
    "shrinkage": shrinkage,
    "full": full,
    "given": given,
}
_SHRUNK = Message("summary.shrunk")


def _deviance(fit: GraphFit, sample: Sample) -> float | None:
    """A matrix that was mended or filled in has an inverse even where the rows are too few for one."""
    return fit.deviance if sample.n > len(sample.names) else None


def _converged(solution: LassoSolution) -> Array:
    if not solution.converged:
        raise GGMError("not_converged", penalty=solution.penalty, gap=solution.duality_gap)
    return solution.precision


def _inverse(sample: Sample, method: str, spare: int) -> Array:
    R, p = sample.correlation, len(sample.names)
    if sample.n < p + spare:
        raise GGMError("needs_more_rows", method=method, p=p, n=round(sample.n), fewest=p + spare)
    if is_singular(R):
        raise GGMError("needs_inverse", method=method, names=weakest(R, sample.names))
    return checked_inverse(R, sample.names)


def _tuned(sample: Sample, settings: Settings, progress: Progress) -> tuning.Tuning:
    rows = sample.rows
    if rows is None:
        raise GGMError("tuning_needs_rows")

    def correlate(chosen: NDArray[np.intp]) -> Array:
        return sample_of_rows(rows.take(chosen), settings.missing, settings.correlation).correlation

    choose = tuning.stars if settings.selection == "stars" else tuning.cross_validate
    return choose(sample.correlation, len(rows.values), correlate, settings.seed, progress)
