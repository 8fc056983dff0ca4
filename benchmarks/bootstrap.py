"""1,000 ebicglasso resamples of bfi's complete rows, against the same loop over qgraph's EBICglasso."""

import os
import time

import numpy as np

import ggm_core as ggm
from benchmarks.r import require, run_r
from benchmarks.table import figure, header, row

RESAMPLES = 1000
LOOP = """
set.seed(1)
n <- nrow(rows)
chosen <- 0
start <- proc.time()
for (i in seq_len(resamples)) {
  drawn <- rows[sample(n, replace = TRUE), ]
  chosen <- chosen + (quietly(EBICglasso(cor(drawn), n)) != 0)
}
give("seconds", (proc.time() - start)[3])
give("frequency", chosen / resamples)
"""


def main() -> None:
    require("qgraph")
    bfi = ggm.load_example("bfi")
    data = ggm.Dataset.from_values(bfi.values[~np.isnan(bfi.values).any(axis=1)], bfi.names)
    fit = ggm.estimate(data, "ebicglasso")
    peer = run_r(LOOP, {"rows": data.values, "resamples": RESAMPLES}, packages=["qgraph"])
    pairs = np.triu_indices(len(data.names), 1)
    header("Loop", "Seconds", "Times faster", "Correlation of the edges' frequencies with R's")
    row("R, one process", figure(peer["seconds"][0], 3), 1, "")
    for workers in sorted({1, os.cpu_count() or 1}):
        start = time.perf_counter()
        result = ggm.bootstrap(fit, resamples=RESAMPLES, workers=workers)
        seconds = time.perf_counter() - start
        agreement = np.corrcoef(result.frequency[pairs], peer["frequency"][pairs])[0, 1]
        ratio = peer["seconds"][0] / seconds
        row(f"`workers={workers}`", figure(seconds, 3), figure(ratio), f"{agreement:.3f}")
