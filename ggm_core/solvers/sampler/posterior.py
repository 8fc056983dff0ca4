"""Two chains, from the empty graph and from a good one, run until they agree."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array, vstack

from ggm_core.model.arrays import Array, frozen, partial_correlation
from ggm_core.progress import Meter, Progress
from ggm_core.solvers.sampler.chain import Bounds, Chain

# Between two draws that are kept, and between two draws of the values behind the cells, which cost far more.
_FEWEST_SWEEPS = 4
# A small problem gets more: as many as visit this many entries. Similar variables need them.
_ENTRIES = 2000
# In steps of that many sweeps. The slab takes about a hundred sweeps to forget where it began.
_WARM_UP, _STRETCH = 30, 60
# Each stretch is as long as all before it. After these, the chains are left to disagree.
_MOST_STRETCHES = 4
# Of the gap between the chains' probabilities, which is twice the error of their mean: its root mean square
# over the pairs in doubt, and its largest.
_USUAL_GAP, _WIDEST_GAP = 0.06, 0.3
_IN_DOUBT = 0.05


@dataclass(frozen=True, eq=False)
class Posterior:
    """Each pair's ``probability`` of an edge and ``mean`` partial correlation.

    ``draws`` has a row for each draw that was kept, and a column for the partial correlation of each i < j.
    ``gap`` is the most by which the chains differ in a probability.
    """

    probability: Array
    mean: Array
    draws: csr_array = field(repr=False)
    sweeps: int
    gap: float
    agreed: bool


def sample_posterior(
    R: Array,
    n: float,
    guess: Array,
    seed: int,
    bounds: Bounds | None = None,
    progress: Progress | None = None,
) -> Posterior:
    """Given the correlations of ``n`` rows, or the ``bounds`` of their cells. ``guess`` is a sparse Ω for R.

    >>> R = np.array([[1, 0.6, 0.36], [0.6, 1, 0.6], [0.36, 0.6, 1]])
    >>> found = sample_posterior(R, 500, np.linalg.inv(R).round(9), seed=0)
    >>> (found.probability > 0.5).astype(int).tolist(), found.agreed
    ([[0, 1, 0], [1, 0, 1], [0, 1, 0]], True)
    """
    meter, scale, pairs = Meter(progress), np.sqrt(guess.diagonal()), np.triu_indices(len(R), 1)
    starts = enumerate((guess, np.eye(len(R))))
    chains = [Chain(R, n, bounds, scale, start, np.random.default_rng([seed, k])) for k, start in starts]
    sums, draws, done = np.zeros((2, len(chains), *R.shape)), list[csr_array](), 0
    sweeps = max(_FEWEST_SWEEPS, _ENTRIES // R.size)
    for step in range(_WARM_UP):
        meter.reach(0.5 * step / (_WARM_UP + _STRETCH))
        for chain in chains:
            chain.advance(sweeps, settling=step < _WARM_UP / 2)
    for stretch in range(_MOST_STRETCHES):
        goal, kept = _STRETCH * 2**stretch, []
        for step in range(done, goal):
            # The first stretch, usually the last, has half the bar, and each later one half the rest.
            share = (step - done) / (goal - done) if stretch else (_WARM_UP + step) / (_WARM_UP + goal)
            meter.reach(1 - 0.5**stretch * (1 - share / 2))
            for k, chain in enumerate(chains):
                sums[:, k] += chain.advance(sweeps)
                kept.append(partial_correlation(chain.omega)[pairs].astype(np.float32))
            if len(kept) * len(pairs[0]) > 10**6 or step == goal - 1:
                draws, kept = [*draws, csr_array(np.array(kept))], []
        done, (first, second) = goal, sums[0] / goal
        gaps, doubt = np.abs(first - second), np.abs(first + second - 1) < 1 - 2 * _IN_DOUBT
        agreed = bool(gaps.max() <= _WIDEST_GAP and (gaps[doubt] ** 2).sum() <= _USUAL_GAP**2 * doubt.sum())
        if agreed:
            break
    meter.reach(1.0)
    probability, mean = sums.mean(axis=1) / done
    return Posterior(
        frozen(probability),
        frozen(mean),
        vstack(draws, "csr"),
        len(chains) * done * sweeps,
        float(gaps.max()),
        agreed,
    )
