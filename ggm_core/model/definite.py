"""Whether a matrix can be a covariance or precision matrix and, if not, why."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh, lapack

from ggm_core.errors import GGMError
from ggm_core.model.arrays import Array, inverse, unit_diagonal
from ggm_core.model.names import checked_names

# All three are on the unit-free scale m_ij / √(m_ii m_jj). A computed inverse is only nearly symmetric, so
# the two triangles need to agree in just half of their 16 digits.
ASYMMETRY = 1e-8
# An entry this small is the rounding error of a zero, and must not show as an edge.
_ROUNDING = 1e-12
# Beyond this variance inflation factor, an inverse has at most three correct digits.
_LARGEST_INFLATION = 1e13


def checked_square(values: ArrayLike, names: Sequence[str] | None) -> tuple[Array, tuple[str, ...]]:
    """A square array, which may be the caller's own, and its names. The entries are not looked at."""
    try:
        matrix = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise GGMError("not_square") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
        raise GGMError("not_square")
    return matrix, checked_names(getattr(values, "columns", None) if names is None else names, len(matrix))


def checked_matrix(values: ArrayLike, names: Sequence[str] | None) -> tuple[Array, tuple[str, ...]]:
    """A finite, exactly symmetric matrix with a positive diagonal, and its names."""
    matrix, labels = checked_square(values, names)
    if not np.isfinite(matrix).all() or matrix.diagonal().min() <= 0 or _asymmetry(matrix).max() > ASYMMETRY:
        raise entry_error(matrix, labels)
    return matrix / 2 + matrix.T / 2, labels


def entry_error(matrix: Array, names: tuple[str, ...]) -> GGMError:
    """Names the entry at fault in a matrix known not to be finite and symmetric with a positive diagonal."""
    if not np.isfinite(matrix).all():
        i, j = np.argwhere(~np.isfinite(matrix))[0]
        return GGMError("not_finite", row=names[i], column=names[j])
    diagonal = np.diag(matrix)
    if diagonal.min() <= 0:
        return GGMError("diagonal_not_positive", name=names[diagonal.argmin()], value=float(diagonal.min()))
    i, j = np.unravel_index(_asymmetry(matrix).argmax(), matrix.shape)
    upper, lower = float(matrix[i, j]), float(matrix[j, i])
    return GGMError("not_symmetric", row=names[i], column=names[j], upper=upper, lower=lower)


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
    # The cap keeps a nearly singular matrix from losing real edges.
    noise = min(max(_ROUNDING, 1e-14 * inflation), 1e-6)
    inverted[np.abs(unit_diagonal(inverted)) < noise] = 0.0
    scale = np.sqrt(np.diag(matrix))
    return np.asarray(inverted / np.outer(scale, scale))


def without_rounding(unit_free: Array) -> Array:
    return np.where(np.abs(unit_free) < _ROUNDING, 0.0, unit_free)


def most_collinear(matrix: Array, names: Sequence[str]) -> list[str]:
    """The variables that carry the direction of least variance: the place to name in a refusal."""
    direction = np.abs(eigh(matrix, subset_by_index=(0, 0))[1][:, 0])
    # A loading under a twentieth of the largest adds little, and would only lengthen the message.
    return [names[i] for i in np.flatnonzero(direction > 0.05 * direction.max()).tolist()]


def _asymmetry(matrix: Array) -> Array:
    scaled = unit_diagonal(matrix)
    return np.abs(scaled - scaled.T)


def _refusal(scaled: Array, names: Sequence[str]) -> GGMError:
    """Names the variables that carry the direction in which the matrix fails."""
    _, first_bad = lapack.dpotrf(scaled, lower=True)
    size = first_bad or len(scaled)
    involved = most_collinear(scaled[:size, :size], names)
    smallest = float(np.linalg.eigvalsh(scaled)[0])
    # An eigenvalue this near zero is a zero with rounding error.
    if smallest > -1e-10:
        return GGMError("singular", names=involved)
    return GGMError("not_positive_definite", names=involved, eigenvalue=smallest)
