"""The prior on Ω, for variables scaled so that its diagonal is near 1, and an entry is near −r.

An entry is zero, or with probability π comes from a slab: a sign, and a size that is about log-normal. The
sizes are a mixture of normals, so that each entry's conditional is in closed form. π, the share of each
sign, and the slab's centre and spread are learned. A slab that avoids zero is what lets a graph of strong
edges rule out weak ones. Each diagonal entry is exponential, and Ω is confined to be positive definite.
"""

from itertools import product

import numpy as np

from ggm_core.model.arrays import Array

# A ratio of 1.7 with standard deviations of three tenths makes a smooth mixture. Smaller sizes could not be
# told from zero in any usual sample, and would make "an edge" mean nothing.
SIZES = 0.04 * 1.7 ** np.arange(7)
VARIANCES = (0.3 * SIZES) ** 2
# The last size, about 1, is also wide: a pair of near-duplicates can outrun the scaling.
VARIANCES[-1] = 1.0
SIGN_COUNTS = (2.0, 2.0)
"""Of the Beta prior on the share of negative entries."""
DIAGONAL_RATE = 0.5

_CENTRES, _SPREADS = np.geomspace(0.08, 0.45, 12), (0.15, 0.3, 0.5)
# The centre's prior is log-normal. A higher one suits sparse graphs better, but leaves the middling
# probabilities too low on questionnaires.
_USUAL, _UNSURE = 0.25, 0.4
# No size is ever ruled out, so that one strong edge among many weak ones is not pulled down to them.
_FLOOR = 1e-3


def edge_counts(p: int) -> tuple[float, float]:
    """Of the Beta prior on π. It expects a half for one pair, a fifth for a handful of variables, and about
    four edges at each of many. A flat prior would let a few strong edges vouch for every other pair."""
    return 1.0, max(min(p - 1.0, 4.0), (p - 1) / 4 - 1)


def slabs(only_wide: bool = False) -> tuple[Array, Array]:
    """The log probability of each size, with a row for each slab, and the log prior of each slab."""
    centre, spread = (
        np.log(_CENTRES).repeat(len(_SPREADS)),
        np.array([one for _, one in product(_CENTRES, _SPREADS)]),
    )
    weights = np.exp(-(((np.log(SIZES) - centre[:, None]) / spread[:, None]) ** 2) / 2)
    weights = weights / weights.sum(axis=1, keepdims=True) + _FLOOR
    prior = -(((centre - np.log(_USUAL)) / _UNSURE) ** 2) / 2
    if only_wide:
        prior = np.where(spread == max(_SPREADS), prior, -1e9)
    return np.log(weights / weights.sum(axis=1, keepdims=True)), prior - np.logaddexp.reduce(prior)
