"""What an estimator is given: a correlation matrix, a sample size, and the way back to the data's units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ggm_core.data.dataset import Dataset
from ggm_core.errors import GGMError
from ggm_core.model.arrays import Array, frozen, unit_diagonal
from ggm_core.model.definite import most_collinear
from ggm_core.model.names import positions
from ggm_core.statistics import correlation as matrices
from ggm_core.statistics.em import em_moments
from ggm_core.statistics.polychoric import latent_correlation
from ggm_core.statistics.rows import Rows
from ggm_core.text import Message

BLANK_RULES = ("em", "pairwise", "listwise")
CORRELATIONS = ("pearson", "spearman", "npn", "polychoric")
# With two rows, every correlation is ±1.
_FEWEST_TO_ESTIMATE = 3
_TRANSFORMS = {"spearman": matrices.uniform_scores, "npn": matrices.normal_scores}
# Rounding to two decimals cannot push an eigenvalue further below zero than about this times √p.
_TWO_DECIMALS = 0.01

Pulse = Callable[[], None]


@dataclass(frozen=True, eq=False)
class Sample:
    """Variances divide by n, as maximum likelihood does. With blanks, n is the mean pairwise count."""

    names: tuple[str, ...]
    n: float
    means: Array
    std: Array
    correlation: Array
    notices: tuple[Message, ...] = ()
    rows: Rows | None = field(default=None, repr=False)
    """The rows in use, as they were read; ``None`` for a matrix."""

    def __post_init__(self) -> None:
        for name in ("means", "std", "correlation"):
            object.__setattr__(self, name, frozen(getattr(self, name)))


def sample_of_matrix(data: Dataset, covariates: Sequence[str] = ()) -> Sample:
    if data.n is None:
        raise GGMError("matrix_needs_n", file=data.name)
    variables = [name for name in data.names if name not in covariates]
    chosen, names = data.select([*variables, *covariates]), (*variables, *covariates)
    places = positions(chosen.names, names)
    S = np.asarray(chosen.matrix)[np.ix_(places, places)]
    sample = Sample(names, data.n, np.zeros(len(S)), np.sqrt(S.diagonal()), unit_diagonal(S))
    lowest = matrices.smallest_eigenvalue(sample.correlation)
    if lowest < -_TWO_DECIMALS * np.sqrt(len(S)):
        raise GGMError("not_a_covariance", names=most_collinear(sample.correlation, names), eigenvalue=lowest)
    return _adjusted(_definite(sample, "matrix"), len(variables))


def sample_of_rows(
    rows: Rows, missing: str = "em", correlation: str = "pearson", pulse: Pulse = lambda: None
) -> Sample:
    """``missing`` is one of ``BLANK_RULES`` and ``correlation`` one of ``CORRELATIONS``."""
    rows, notices = rows_in_use(rows, missing)
    values, blanks = rows.values, int(np.isnan(rows.values).sum())
    Z = scores(values, correlation)
    latent = correlation == "polychoric" and rows.ordinal.any()
    if correlation == "polychoric" and not latent:
        notices.append(Message("sample.no_ordinal"))
    if not blanks:
        R = unit_diagonal(Z.T @ Z)
        sample = Sample(rows.names, len(Z), values.mean(axis=0), values.std(axis=0), R, (), rows)
    else:
        sample = _pairwise(rows, Z)
        rule = "pairwise" if latent else missing
        counts = {"count": blanks, "rows": len(Z), "n": round(sample.n, 1)}
        notices.append(Message(f"sample.{rule}", counts))
        if rule == "em":
            sample = _em(sample, Z, correlation == "pearson", pulse)
        else:
            sample = _every_pair(sample, Z, correlation == "spearman")
    if latent:
        sample = replace(
            sample, correlation=latent_correlation(values, rows.ordinal, sample.correlation, pulse)
        )
    if latent or (blanks and missing == "pairwise"):
        sample = _definite(sample, "polychoric" if latent else "pairwise")
    return _adjusted(replace(sample, notices=(*notices, *sample.notices)), rows.variable_count)


def scores(values: Array, correlation: str) -> Array:
    """The standardised columns whose product moments are the chosen correlations."""
    return matrices.z_scores(_TRANSFORMS.get(correlation, np.asarray)(values))


def rows_in_use(rows: Rows, missing: str) -> tuple[Rows, list[Message]]:
    blank, total = np.isnan(rows.values), len(rows.values)
    useless = blank.any(axis=1) if missing == "listwise" else blank.all(axis=1)
    left_out = int(useless.sum())
    if total < _FEWEST_TO_ESTIMATE:
        raise GGMError("too_few_to_estimate", count=total, fewest=_FEWEST_TO_ESTIMATE)
    if total - left_out < _FEWEST_TO_ESTIMATE:
        raise GGMError("too_few_complete", count=total - left_out, rows=total)
    if left_out:
        rows = rows.take(np.flatnonzero(~useless))
    varies = np.fmax.reduce(rows.values, axis=0) > np.fmin.reduce(rows.values, axis=0)
    if not varies.all():
        raise GGMError("constant_in_sample", names=[rows.names[j] for j in np.flatnonzero(~varies)])
    code = "sample.listwise" if missing == "listwise" else "sample.empty_rows"
    if not left_out:
        return rows, []
    return rows, [Message(code, {"count": left_out, "rows": total, "n": total - left_out})]


def _pairwise(rows: Rows, Z: Array) -> Sample:
    """Refuses blanks that hide a pair altogether, or pairs that cannot come from one population."""
    R, counts = matrices.pairwise(Z)
    p = len(R)
    if counts.min() < _FEWEST_TO_ESTIMATE:
        i, j = np.unravel_index((counts + len(Z) * np.eye(p)).argmin(), R.shape)
        a, b = sorted((int(i), int(j)), key=lambda place: counts[place, place])
        raise GGMError("pair_never_seen", a=rows.names[a], b=rows.names[b], count=int(counts[a, b]))
    known = np.nan_to_num(R)
    if np.isnan(Z).any(axis=1).all():
        # A contradiction is not chance if it remains after every pair moves 2.5 standard errors (about the 1%
        # level) toward zero. The cap keeps Fisher's z finite.
        size = np.arctanh(np.minimum(np.abs(known), 0.9999)) - 2.5 / np.sqrt(np.maximum(counts - 3, 1))
        cautious = np.where(np.eye(p, dtype=bool), 1, np.sign(known) * np.tanh(np.maximum(size, 0)))
        lowest = matrices.smallest_eigenvalue(known)
        # A milder contradiction is repaired and reported instead, since a refusal leaves the user nothing.
        if max(lowest, matrices.smallest_eigenvalue(cautious)) < -0.05:
            raise GGMError("pairs_contradict", names=most_collinear(known, rows.names), eigenvalue=lowest)
    n = float(counts.sum() - counts.trace()) / (p * (p - 1))
    return Sample(rows.names, n, np.nanmean(rows.values, axis=0), np.nanstd(rows.values, axis=0), R, (), rows)


def _every_pair(sample: Sample, Z: Array, rank_again: bool) -> Sample:
    if np.isnan(sample.correlation).any():
        a, b = np.argwhere(np.isnan(sample.correlation))[0]
        raise GGMError("pair_constant", a=sample.names[a], b=sample.names[b])
    return replace(sample, correlation=pd.DataFrame(Z).corr("spearman").to_numpy()) if rank_again else sample


def _em(sample: Sample, Z: Array, in_units: bool, pulse: Pulse) -> Sample:
    """Where plain EM has no stable answer, the correlations that predict the blanks are shrunk."""
    p, notices = len(sample.names), []
    moments = em_moments(Z, 0.0, pulse) if sample.n > p + 1 else None
    if moments is None:
        known = np.nan_to_num(sample.correlation)
        # The least ridge keeps every eigenvalue at 0.05 or more, at the cost of 5% of each correlation.
        ridge = max(0.05, matrices.shrinkage_intensity(known, sample.n, Z))
        moments = em_moments(Z, ridge, pulse)
        if moments is None:
            raise GGMError("em_unsettled", name=sample.names[np.isnan(Z).sum(axis=0).argmax()])
        whole = int((~np.isnan(Z).any(axis=1)).sum())
        cause = "wide" if sample.n <= p + 1 else "unstable"
        notices.append(Message(f"sample.em_{cause}", {"p": p, "whole": whole, "ridge": round(ridge, 2)}))
    mean, sigma = moments
    if in_units:
        sample = replace(
            sample,
            means=sample.means + mean * sample.std,
            std=sample.std * np.sqrt(sigma.diagonal()),
        )
    return replace(sample, correlation=unit_diagonal(sigma), notices=tuple(notices))


def _definite(sample: Sample, source: str) -> Sample:
    lowest = matrices.smallest_eigenvalue(sample.correlation)
    if not lowest:
        return sample
    R = matrices.made_definite(sample.correlation)
    details = {
        "eigenvalue": float(f"{lowest:.2g}"),
        "change": float(f"{np.abs(R - sample.correlation).max():.2g}"),
    }
    notice = Message(f"sample.indefinite_{source}", details)
    return replace(sample, correlation=R, notices=(*sample.notices, notice))


def _adjusted(sample: Sample, p: int) -> Sample:
    """Conditions on the columns after the first ``p``: R_AA − R_AB R_BB⁻¹ R_BA, at one case for each."""
    R = sample.correlation
    if p == len(R):
        return sample
    # A share of variance under 1e-10 is rounding error, among the covariates and in what they leave.
    weights, _, rank, _ = np.linalg.lstsq(R[p:, p:], R[p:, :p], rcond=1e-10)
    residual = R[:p, :p] - R[:p, p:] @ weights
    if residual.diagonal().min() < 1e-10 or sample.n - rank < _FEWEST_TO_ESTIMATE:
        raise GGMError("explained_by_covariates", name=sample.names[residual.diagonal().argmin()])
    return replace(
        sample,
        names=sample.names[:p],
        n=sample.n - int(rank),
        means=sample.means[:p],
        std=sample.std[:p] * np.sqrt(residual.diagonal()),
        correlation=unit_diagonal(residual + residual.T),
    )
