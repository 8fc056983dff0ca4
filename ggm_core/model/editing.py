"""Changing a model one entry or one node at a time, without ever leaving the positive definite cone."""

import math

import numpy as np

from ggm_core.errors import GGMError
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.names import positions

SYMBOLS = {"covariance": "Σ", "precision": "Ω", "partial_correlation": "R"}


def entry_range(model: Gaussian, matrix: str, a: str, b: str) -> tuple[float, float]:
    """The open interval in which one entry (and its mirror image) keeps the matrix positive definite.

    With W the inverse, an entry off the diagonal may move by −1/(√(w_aa w_bb) + w_ab) to
    1/(√(w_aa w_bb) − w_ab), and one on it by more than −1/w_aa. An edit of R keeps the diagonal of Ω.

    >>> chain = Gaussian.from_precision([[1, -0.5, 0], [-0.5, 1, -0.5], [0, -0.5, 1]])
    >>> [round(end, 9) for end in entry_range(chain, "precision", "x1", "x3")]
    [-0.5, 1.0]
    """
    if matrix not in SYMBOLS:
        raise GGMError("unknown_choice", option="matrix", value=matrix, known=list(SYMBOLS))
    (i,), (j,) = positions(model.names, a), positions(model.names, b)
    if matrix == "partial_correlation":
        if i == j:
            raise GGMError("unit_diagonal", name=a)
        low, high = entry_range(model, "precision", a, b)
        scale = math.sqrt(model.precision[i, i] * model.precision[j, j])
        return -high / scale, -low / scale
    M, W = (
        (model.covariance, model.precision) if matrix == "covariance" else (model.precision, model.covariance)
    )
    if i == j:
        return float(M[i, i] - 1 / W[i, i]), math.inf
    root = math.sqrt(W[i, i] * W[j, j])
    return float(M[i, j] - 1 / (root + W[i, j])), float(M[i, j] + 1 / (root - W[i, j]))


def with_entry(model: Gaussian, matrix: str, a: str, b: str, value: float) -> Gaussian:
    """The model with one entry and its mirror image set. A refusal gives the valid range.

    >>> with_entry(Gaussian.from_precision(np.eye(2)), "partial_correlation", "x1", "x2", 0.4).graph.edges
    (('x1', 'x2'),)
    """
    low, high = entry_range(model, matrix, a, b)
    i, j = model.names.index(a), model.names.index(b)
    details = {"symbol": SYMBOLS[matrix], "a": a, "b": b, "value": float(value), "low": low}
    refusal = (
        GGMError("diagonal_range", **details) if i == j else GGMError("entry_range", **details, high=high)
    )
    if not low < value < high:
        raise refusal
    if matrix == "partial_correlation":
        matrix, value = "precision", 0.0 - value * math.sqrt(model.precision[i, i] * model.precision[j, j])
    entries = np.array(getattr(model, matrix))
    entries[i, j] = entries[j, i] = value
    build = Gaussian.from_covariance if matrix == "covariance" else Gaussian.from_precision
    try:
        return build(entries, model.mean, model.names)
    except GGMError:
        raise refusal from None


def with_edge(model: Gaussian, a: str, b: str, weight: float | None = None) -> Gaussian:
    """Joins a pair with this partial correlation, or a weaker one of its sign where that would not be valid.

    >>> float(with_edge(Gaussian.from_precision(np.eye(2)), "x1", "x2").partial_correlation[0, 1])
    0.3
    """
    low, high = entry_range(model, "partial_correlation", a, b)
    if weight is None:
        # 0.3 is plain to see. Half the valid range, as a round number, keeps Ω away from singular.
        weight = min(0.3, float(f"{high / 2:.1g}"))
    elif not low < weight < high:
        weight = float(f"{(high if weight > 0 else low) / 2:.1g}")
    return with_entry(model, "partial_correlation", a, b, weight)


def with_node(model: Gaussian, name: str) -> Gaussian:
    """Adds an independent standard normal variable.

    >>> with_node(Gaussian.from_precision([[2.0]]), "y").names
    ('x1', 'y')
    """
    omega = np.pad(model.precision, (0, 1))
    omega[-1, -1] = 1
    return Gaussian.from_precision(omega, np.append(model.mean, 0), (*model.names, name))


def without_node(model: Gaussian, name: str) -> Gaussian:
    """Deletes a row and column of Ω, which is to condition on the variable at its mean.

    >>> without_node(Gaussian.from_precision(np.eye(2)), "x1").names
    ('x2',)
    """
    return model.condition({name: model.mean[positions(model.names, name)[0]]})


def weakened(model: Gaussian, share: float) -> Gaussian:
    """Every partial correlation times ``share``; valid for any share from 0 to 1.

    >>> float(weakened(Gaussian.from_precision([[1, -0.8], [-0.8, 1]]), 0.5).partial_correlation[0, 1])
    0.4
    """
    omega = model.precision * share + 0.0
    np.fill_diagonal(omega, np.diag(model.precision))
    return Gaussian.from_precision(omega, model.mean, model.names)
