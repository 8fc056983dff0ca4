"""Means, standard deviations and correlations of rows that may have blanks."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ggm_core.errors import GGMError
from ggm_core.model.arrays import Array, unit_diagonal
from ggm_core.model.definite import most_collinear
from ggm_core.statistics import correlation as matrices
from ggm_core.statistics.em import em_moments
from ggm_core.text import Message

Pulse = Callable[[], None]

# With two rows, every correlation is ±1.
FEWEST_TO_ESTIMATE = 3


@dataclass(frozen=True, eq=False)
class Moments:
    names: tuple[str, ...]
    n: float
    means: Array
    std: Array
    correlation: Array
    notices: tuple[Message, ...] = ()


def moments(
    names: tuple[str, ...], values: Array, Z: Array, rule: str, treatment: str, pulse: Pulse
) -> Moments:
    """The means and standard deviations of ``values``, and the correlations of their scores Z."""
    if not np.isnan(Z).any():
        mean, std = (np.nanmean, np.nanstd) if np.isnan(values).any() else (np.mean, np.std)
        return Moments(names, len(Z), mean(values, axis=0), std(values, axis=0), unit_diagonal(Z.T @ Z))
    found = _pairwise(names, values, Z)
    if rule == "em":
        return _em(found, Z, treatment == "pearson", pulse)
    return _every_pair(found, Z, treatment == "spearman")


def _pairwise(names: tuple[str, ...], values: Array, Z: Array) -> Moments:
    """Refuses blanks that hide a pair altogether, or pairs that cannot come from one population."""
    R, counts = matrices.pairwise(Z)
    p = len(R)
    if counts.min() < FEWEST_TO_ESTIMATE:
        i, j = np.unravel_index((counts + len(Z) * np.eye(p)).argmin(), R.shape)
        a, b = sorted((int(i), int(j)), key=lambda place: counts[place, place])
        raise GGMError("pair_never_seen", a=names[a], b=names[b], count=int(counts[a, b]))
    known = np.nan_to_num(R)
    if np.isnan(Z).any(axis=1).all():
        # A contradiction is not chance if it remains after every pair moves 2.5 standard errors (about the 1%
        # level) toward zero. The cap keeps Fisher's z finite.
        size = np.arctanh(np.minimum(np.abs(known), 0.9999)) - 2.5 / np.sqrt(np.maximum(counts - 3, 1))
        cautious = np.where(np.eye(p, dtype=bool), 1, np.sign(known) * np.tanh(np.maximum(size, 0)))
        lowest = matrices.smallest_eigenvalue(known)
        # A milder contradiction is repaired and reported instead, since a refusal leaves the user nothing.
        if max(lowest, matrices.smallest_eigenvalue(cautious)) < -0.05:
            raise GGMError("pairs_contradict", names=most_collinear(known, names), eigenvalue=lowest)
    n = float(counts.sum() - counts.trace()) / (p * (p - 1))
    return Moments(names, n, np.nanmean(values, axis=0), np.nanstd(values, axis=0), R)


def _every_pair(found: Moments, Z: Array, rank_again: bool) -> Moments:
    if np.isnan(found.correlation).any():
        a, b = np.argwhere(np.isnan(found.correlation))[0]
        raise GGMError("pair_constant", a=found.names[a], b=found.names[b])
    return replace(found, correlation=pd.DataFrame(Z).corr("spearman").to_numpy()) if rank_again else found


def _em(found: Moments, Z: Array, in_units: bool, pulse: Pulse) -> Moments:
    """Where plain EM has no stable answer, the correlations that predict the blanks are shrunk."""
    p, notices = len(found.names), []
    settled = em_moments(Z, 0.0, pulse) if found.n > p + 1 else None
    if settled is None:
        known = np.nan_to_num(found.correlation)
        # The least ridge keeps every eigenvalue at 0.05 or more, at the cost of 5% of each correlation.
        ridge = max(0.05, matrices.shrinkage_intensity(known, found.n, Z))
        settled = em_moments(Z, ridge, pulse)
        if settled is None:
            raise GGMError("em_unsettled", name=found.names[np.isnan(Z).sum(axis=0).argmax()])
        whole = int((~np.isnan(Z).any(axis=1)).sum())
        cause = "wide" if found.n <= p + 1 else "unstable"
        notices.append(Message(f"sample.em_{cause}", {"p": p, "whole": whole, "ridge": round(ridge, 2)}))
    mean, sigma = settled
    if in_units:
        found = replace(
            found,
            means=found.means + mean * found.std,
            std=found.std * np.sqrt(sigma.diagonal()),
        )
    return replace(found, correlation=unit_diagonal(sigma), notices=tuple(notices))
