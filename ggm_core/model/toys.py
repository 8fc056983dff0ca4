"""The lecture's toy models."""

import numpy as np
from scipy.linalg import block_diag, toeplitz

from ggm_core.model.arrays import Array
from ggm_core.model.gaussian import Gaussian
from ggm_core.model.graph import Graph
from ggm_core.model.sphere import checked_dimension


def on_graph(graph: Graph, coupling: float) -> Gaussian:
    """Ω = I − coupling × adjacency: every edge has the partial correlation ``coupling``.

    >>> on_graph(Graph("ab", ["ab"]), 0.4).partial_correlation.tolist()
    [[1.0, 0.4], [0.4, 1.0]]
    """
    return Gaussian.from_precision(np.eye(len(graph.names)) - coupling * graph.adjacency, names=graph.names)


def five_nodes(coupling: float = 0.36) -> Gaussian:
    """A triangle with a tail.

    >>> five_nodes().graph.cliques()
    (('x1', 'x2', 'x3'), ('x3', 'x4'), ('x4', 'x5'))
    """
    edges = [(f"x{i}", f"x{j}") for i, j in ((1, 2), (1, 3), (2, 3), (3, 4), (4, 5))]
    return on_graph(Graph([f"x{i}" for i in range(1, 6)], edges), coupling)


def ar1(rho: float = 0.6, size: int = 5) -> Gaussian:
    """σ_ij = ρ^|i−j|: a full Σ with a tridiagonal Ω.

    >>> ar1(0.6).precision[:2, :3].round(4).tolist()
    [[1.5625, -0.9375, 0.0], [-0.9375, 2.125, -0.9375]]
    """
    return Gaussian.from_covariance(rho ** _lags(size))


def ma1(theta: float = 0.6, size: int = 5) -> Gaussian:
    """x_i = e_i + θ e_(i−1): a banded Σ with a full Ω.

    >>> len(ma1().graph.edges)
    10
    """
    return Gaussian.from_covariance((1 + theta**2) * np.eye(size) + theta * (_lags(size) == 1))


def star(rho: float = 0.6, size: int = 6) -> Gaussian:
    """Each leaf is ρ x1 plus its own noise, with unit variances.

    >>> star(size=3).graph.edges
    (('x1', 'x2'), ('x1', 'x3'))
    """
    loadings = np.r_[1.0, np.full(checked_dimension(size) - 1, rho)]
    return Gaussian.from_covariance(np.outer(loadings, loadings) + np.diag(1 - loadings**2))


def cycle(coupling: float = 0.4, size: int = 6) -> Gaussian:
    """A ring, valid for |coupling| < ½.

    >>> cycle(size=4).graph.is_chordal
    False
    """
    return on_graph(Graph.from_adjacency(np.isin(_lags(size), (1, size - 1))), coupling)


def grid(coupling: float = 0.24, side: int = 3) -> Gaussian:
    """A side × side lattice, numbered by rows; valid for |coupling| ≤ ¼.

    >>> len(grid(side=3).graph.edges)
    12
    """
    chain, same = _lags(side) == 1, np.eye(side)
    return on_graph(Graph.from_adjacency(np.kron(chain, same) + np.kron(same, chain)), coupling)


def equicorrelation(rho: float = 0.5, size: int = 5) -> Gaussian:
    """Every correlation is ρ, and every partial correlation ρ / (1 + (p − 2) ρ).

    >>> float(equicorrelation(0.5, 5).partial_correlation[0, 1].round(9))
    0.2
    """
    return Gaussian.from_covariance(np.where(_lags(size) == 0, 1.0, rho))


def two_blocks(rho: float = 0.5, size: int = 3) -> Gaussian:
    """Two independent equicorrelated groups: the same zeros in Σ and in Ω.

    >>> two_blocks().graph.separates("x1", "x4")
    True
    """
    block = equicorrelation(rho, size).covariance
    return Gaussian.from_covariance(block_diag(block, block))


def common_cause(effect: float = 1.0) -> Gaussian:
    """x and y are each ``effect`` × z plus noise: correlated, yet no edge.

    >>> common_cause().graph.has_edge("x", "y")
    False
    """
    return _from_equations(np.array([[0, 0, effect], [0, 0, effect], [0, 0, 0]]))


def common_effect(effect: float = 1.0) -> Gaussian:
    """z = ``effect`` × (x + y) + noise: x and y are independent, yet joined.

    >>> common_effect().independent("x", "y"), common_effect().graph.has_edge("x", "y")
    (True, True)
    """
    return _from_equations(np.array([[0, 0, 0], [0, 0, 0], [effect, effect, 0]]))


def cancelling_paths(omega_13: float = 0.25) -> Gaussian:
    """At ω₁₃ = 0.25 the direct path cancels the one through x2, and σ₁₃ = 0.

    >>> float(cancelling_paths().covariance[0, 2]), float(cancelling_paths().partial_correlation[0, 2])
    (0.0, -0.25)
    """
    return Gaussian.from_precision(toeplitz([1, -0.5, omega_13]))


def sign_flip(rho: float = 0.3) -> Gaussian:
    """x and y correlate at ρ, and each at 0.7 with z. Below ρ = 0.49 their partial correlation is negative.

    >>> float(sign_flip().partial_correlation[0, 1].round(2))
    -0.37
    """
    return Gaussian.from_covariance([[1, rho, 0.7], [rho, 1, 0.7], [0.7, 0.7, 1]], names="xyz")


def _lags(size: int) -> Array:
    return np.asarray(toeplitz(np.arange(checked_dimension(size))))


def _from_equations(effects: Array) -> Gaussian:
    """x = Bx + noise has Ω = (I − B)ᵀ(I − B)."""
    residual = np.eye(3) - effects
    return Gaussian.from_precision(residual.T @ residual, names="xyz")
