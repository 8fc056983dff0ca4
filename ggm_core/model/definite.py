"""Whether a matrix can be a covariance or precision matrix and, if not, why."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh, lapack

from ggm_core.errors import GGMError
from ggm_core.model.arrays import Array, inverse, unit_diagonal
from ggm_core.model.names import checked_names

# All three are on the unit-free scale m_ij / √(m_ii m_jj).
_ASYMMETRY = 1e-8
_ROUNDING = 1e-12
_LARGEST_INFLATION = 1e13


def checked_matrix(values: ArrayLike, names: Sequence[str] | None) -> tuple[Array, tuple[str, ...]]:
    """A finite, exactly symmetric matrix with a positive diagonal, and its names."""
    try:
        matrix = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise GGMError("not_square") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
        raise GGMError("not_square")
    labels = checked_names(getattr(values, "columns", None) if names is None else names, len(matrix))
    if not np.isfinite(matrix).all():
        i, j = np.argwhere(~np.isfinite(matrix))[0]
        raise GGMError("not_finite", row=labels[i], column=labels[j])
    diagonal = np.diag(matrix)
    if diagonal.min() <= 0:
        raise GGMError("diagonal_not_positive", name=labels[diagonal.argmin()], value=float(diagonal.min()))
    scaled = unit_diagonal(matrix)
    asymmetry = np.abs(scaled - scaled.T)
    if asymmetry.max() > _ASYMMETRY:
        i, j = np.unravel_index(asymmetry.argmax(), asymmetry.shape)
        raise GGMError(
            "not_symmetric",
            row=labels[i],
            column=labels[j],
            upper=float(matrix[i, j]),
            lower=float(matrix[j, i]),
        )
    return matrix / 2 + matrix.T / 2, labels


def checked_inverse(matrix: Array, names: Sequence[str]) -> Array:
    """A symmetric matrix's inverse, with rounding error set to zero; refused if not positive definite."""
    scaled = unit_diagonal(matrix)
    try:
        inverted = inverse(scaled)
    except np.linalg.LinAlgError:
        raise _refusal(scaled, names) from None
    inflation = np.diag(inverted).max()
    if inflation > _LARGEST_INFLATION:
        raise _refusal(scaled, names)
    # The error of an inverse grows with the condition number, which the largest diagonal entry tracks.
    noise = min(max(_ROUNDING, 1e-14 * inflation), 1e-6)
    inverted[np.abs(unit_diagonal(inverted)) < noise] = 0.0
    scale = np.sqrt(np.diag(matrix))
    return np.asarray(inverted / np.outer(scale, scale))


def without_rounding(unit_free: Array) -> Array:
    return np.where(np.abs(unit_free) < _ROUNDING, 0.0, unit_free)


def weakest(matrix: Array, names: Sequence[str]) -> list[str]:
    """The variables that carry the direction of least variance: the place to name in a refusal."""
    direction = np.abs(eigh(matrix, subset_by_index=(0, 0))[1][:, 0])
    return [names[i] for i in np.flatnonzero(direction > 0.05 * direction.max()).tolist()]


def _refusal(scaled: Array, names: Sequence[str]) -> GGMError:
    """Names the variables that carry the direction in which the matrix fails."""
    _, first_bad = lapack.dpotrf(scaled, lower=True)
    size = first_bad or len(scaled)
    involved = weakest(scaled[:size, :size], names)
    smallest = float(np.linalg.eigvalsh(scaled)[0])
    if smallest > -1e-10:
        return GGMError("singular", names=involved)
    return GGMError("not_positive_definite", names=involved, eigenvalue=smallest)
