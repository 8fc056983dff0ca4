"""How well each method finds a known graph: the mean Matthews correlation, and false discovery rate.

Every method runs at its default settings. huge is tried in both its forms, each with its default selection.
"""

from itertools import product

import numpy as np

from benchmarks import problems
from benchmarks.r import run_r
from benchmarks.table import header, row
from ggm_core.analysis.recovery import score
from ggm_core.estimation.auto import select_graph
from ggm_core.model.arrays import Array
from ggm_core.model.random_graphs import KINDS, true_model

SIZES = ((20, 100), (20, 500), (20, 2500), (60, 50), (60, 300))
DRAWS = 10
"""For each kind of graph at each size."""
PEERS = {
    # With p > n the correlation matrix is singular, which EBICglasso refuses unless told not to check.
    "EBICglasso": "EBICglasso(cor(x), nrow(x), checkPD = FALSE, verbose = FALSE)",
    "ggmModSelect": "ggmModSelect(cor(x), nrow(x), verbose = FALSE)$graph",
    "huge, mb": 'huge.select(huge(x, method = "mb", verbose = FALSE), verbose = FALSE)$refit',
    "huge, glasso": 'huge.select(huge(x, method = "glasso", verbose = FALSE), verbose = FALSE)$refit',
}
_MODSELECT_UP_TO = 20
_CODE = """
set.seed(0)
for (k in seq_len(dim(samples)[1])) {{
  x <- samples[k, , ]
  give(as.character(k - 1), as.matrix(quietly({call})) != 0)
}}
"""


def draws(p: int, n: int, first: int = 0) -> tuple[list[Array], list[Array]]:
    """The true graphs, and the rows drawn from each."""
    graphs, samples = [], []
    for number, (seed, kind) in enumerate(product(range(first, first + DRAWS), KINDS)):
        model = true_model(kind, p, seed)
        graphs.append(model.graph.adjacency.astype(float))
        samples.append(model.sample(n, (first * len(KINDS) + number) * 10_000 + n))
    return graphs, samples


def summary(truths: list[Array], found: list[Array]) -> str:
    scores = [score(truth, graph) for truth, graph in zip(truths, found, strict=True)]
    matthews, false = np.mean([(one.matthews, one.false_discovery_rate) for one in scores], axis=0)
    return f"{matthews:.3f} ({false:.2f})"


def peer(name: str, samples: list[Array]) -> list[Array]:
    package = "huge" if name.startswith("huge") else "qgraph"
    found = run_r(_CODE.format(call=PEERS[name]), {"samples": np.array(samples)}, packages=[package])
    return [found[str(k)] for k in range(len(samples))]


def main() -> None:
    header("p", "n", "`auto`", *PEERS)
    for p, n in SIZES:
        truths, samples = draws(p, n)
        ours = [select_graph(problems.correlation(rows), n).fit.precision for rows in samples]
        theirs = (
            "" if name == "ggmModSelect" and p > _MODSELECT_UP_TO else summary(truths, peer(name, samples))
            for name in PEERS
        )
        row(p, f"{n:,}", summary(truths, ours), *theirs)
