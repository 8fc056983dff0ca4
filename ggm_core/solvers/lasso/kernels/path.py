"""How far down the path the extended BIC needs to look, and in what strides."""

from ggm_core.model.arrays import Array
from ggm_core.solvers.kernels import kernel

# A path may lose edges, and among strongly correlated variables it loses most of them. Once λ is this small a
# share of a typical residual variance, it is taken to keep at least half.
_SMALL_PENALTY, _SURVIVING_EDGES = 0.2, 0.5
# An edge that enters at λ gains about n(λω)². Once that is under half its cost, the score is taken to fall by
# no more than this times np. That matters for a singular R, whose lower bound on nll is far too low.
_RECOVERY = 1.5
# While the likelihood still to be gained exceeds the cost of every edge, only one penalty in this many is
# solved. A longer stride saves solves, but weakens the bounds of the penalties passed over.
_STRIDE = 6


@kernel
def next_step(
    step: int,
    steps: int,
    share: float,
    p: int,
    nll: float,
    edges: int,
    lowest: float,
    best: float,
    terms: Array,
) -> int:
    """The next penalty to solve, or ``steps`` if no smaller one could win.

    ``share`` is λ times the mean ω_ii, ``edges`` are the proven ones, and ``lowest`` is this penalty's floor.
    ``terms`` are n, an edge's cost, a floor under nll on the whole grid, and a guess at its last value.
    """
    n, cost, floor, final = terms[0], terms[1], terms[2], terms[3]
    too_dense = n * floor + cost * _SURVIVING_EDGES * edges > best
    too_far_behind = n * share * share < cost / 2 and lowest - best > _RECOVERY * n * p
    if share < _SMALL_PENALTY and (too_dense or too_far_behind):
        return steps
    far_from_best = n * (nll - final) > cost * p * (p - 1) / 2
    return step + (_STRIDE if far_from_best and step + _STRIDE < steps else 1)
