"""How often each printed test rejects a true null at 5%, in every form of rows. GGM_SEED gives other draws.

The truth is a sparse graph of 20 variables, with 300 rows. A pair's null is true if it is no edge.
"""

import os

import numpy as np

from benchmarks.forms import SHORT_SCALES
from benchmarks.table import header, row
from ggm_core import Dataset, estimate, true_model
from ggm_core.model.forms import FORMS, bent

TABLES, ROWS = 500, 300


def main() -> None:
    seed, truth = int(os.environ.get("GGM_SEED", "0")), true_model("random", 20, 7)
    absent, real = np.triu(~truth.graph.adjacency, 1), truth.partial_correlation
    header("Form", "One pair", "Holm, any false edge", "Deviance test", "95% intervals that hold the truth")
    cases = [(form, "auto") for form in FORMS] + [(form, "polychoric") for form in SHORT_SCALES]
    for form, correlation in cases:
        found = []
        for number in range(10_000 * (seed + 1), 10_000 * (seed + 1) + TABLES):
            data = Dataset.from_values(bent(truth.sample(ROWS, number), form, number), truth.names)
            tests = estimate(data, "test", correlation=correlation).tests
            given = estimate(data, graph=truth.graph, correlation=correlation)
            held = ((tests.lower <= real) & (real <= tests.upper))[np.triu_indices(len(real), 1)]
            rejected = (tests.p_value[absent] <= 0.05).mean(), (tests.adjusted[absent] <= 0.05).any()
            found.append([*rejected, given.p_value <= 0.05, held.mean()])
        name = form if correlation == "auto" else f"{form}, {correlation}"
        row(name, *(f"{share:.1%}" for share in np.mean(found, axis=0)))
