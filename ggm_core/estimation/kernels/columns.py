"""Block coordinate ascent on log det W, one column of W at a time."""

import numpy as np

from ggm_core.estimation.kernels import kernel
from ggm_core.model.arrays import Array


@kernel
def lasso_sweep(S: Array, weight: Array, W: Array, B: Array, residual: Array, tol: float) -> float:
    """Solve each column's lasso regression on W. Returns the largest change in W."""
    p = len(S)
    active, w = np.empty(p, np.int64), np.empty(p)
    gram, beta, slope = np.empty(p * p), np.empty(p), np.empty(p)
    change = 0.0
    for j in range(p):
        size = 0
        for i in range(p):
            if B[j, i] != 0:
                active[size] = i
                size += 1
        for _ in range(100):
            for a in range(size):
                beta[a] = B[j, active[a]]
            for a in range(size):
                total = S[j, active[a]]
                for b in range(size):
                    gram[a * size + b] = W[active[a], active[b]]
                    total -= gram[a * size + b] * beta[b]
                slope[a] = total
            for _ in range(10000):
                largest = 0.0
                for a in range(size):
                    z = slope[a] + beta[a] * gram[a * size + a]
                    bound = weight[j] * weight[active[a]]
                    step = (z - min(max(z, -bound), bound)) / gram[a * size + a] - beta[a]
                    if step != 0:
                        beta[a] += step
                        largest = max(largest, abs(step))
                        row = gram[a * size :]
                        for b in range(size):
                            slope[b] -= step * row[b]
                if largest < tol:
                    break
            for i in range(p):
                w[i] = 0.0
            kept = 0
            for a in range(size):
                k = active[a]
                B[j, k] = beta[a]
                if beta[a] != 0:
                    active[kept] = k
                    kept += 1
                    for i in range(p):
                        w[i] += beta[a] * W[k, i]
            size = kept
            for i in range(p):
                if abs(w[i] - S[j, i]) > weight[j] * weight[i] + tol and B[j, i] == 0 and i != j:
                    active[size] = i
                    size += 1
            if size == kept:
                break
        explained = 0.0
        for i in range(p):
            explained += w[i] * B[j, i]
        w[j] = max(1.0, explained + 0.1 * residual[j])
        residual[j] = w[j] - explained
        for i in range(p):
            change = max(change, abs(w[i] - W[j, i]))
            W[j, i] = W[i, j] = w[i]
    return change
