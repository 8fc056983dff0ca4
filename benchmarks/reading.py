"""Time and peak memory of read_table, as ratios to pandas.read_csv on the same file in the same run.

Memory is read from /proc, so that column needs Linux.
"""

import multiprocessing
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.table import header, row
from ggm_core.reading.read import read_table

SIZES = ((10_000, 50), (100_000, 50))
REPEATS = 5
READERS = {"ours": lambda path: read_table(path).values, "pandas": pd.read_csv}


def write_file(path: Path, content: str, shape: tuple[int, int]) -> None:
    random = np.random.default_rng(0)
    values = random.normal(size=shape).round(6) if content == "decimals" else random.integers(1, 6, shape)
    pd.DataFrame(values).add_prefix("x").to_csv(path, index=False)


def best_times(path: Path) -> dict[str, float]:
    """Processor seconds. The readers take turns, so that other load on the machine falls on both."""
    best = dict.fromkeys(READERS, np.inf)
    for _ in range(REPEATS):
        for name, reader in READERS.items():
            start = time.process_time()
            reader(path)
            best[name] = min(best[name], time.process_time() - start)
    return best


def peak_growth(reader: str, path: Path) -> float:
    """The megabytes by which one reading raises this process's peak."""
    status = Path("/proc/self/status")
    if not status.exists():
        return np.nan

    def megabytes(field: str) -> float:
        return int(re.findall(rf"{field}:\s+(\d+)", status.read_text())[0]) / 1024

    before = megabytes("VmRSS")
    READERS[reader](path)
    return megabytes("VmHWM") - before


def fresh_peak(reader: str, path: Path) -> float:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(peak_growth, reader, path).result()


def main() -> None:
    header("Table", "File, MB", "Time, s", "× pandas", "Peak memory, MB", "× pandas")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for content in ("decimals", "answers 1 to 5"):
            for rows, columns in SIZES:
                write_file(path, content, (rows, columns))
                seconds, peak = best_times(path), {reader: fresh_peak(reader, path) for reader in READERS}
                row(
                    f"{rows:,} × {columns}, {content}",
                    f"{path.stat().st_size / 2**20:.1f}",
                    f"{seconds['ours']:.3f}",
                    f"{seconds['ours'] / seconds['pandas']:.1f}",
                    f"{peak['ours']:.0f}",
                    f"{peak['ours'] / peak['pandas']:.1f}",
                )
