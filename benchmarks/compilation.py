"""What a new process pays before its first fit: once with an empty cache, and ever after with a full one."""

import os
import subprocess
import sys
import tempfile

from benchmarks.table import figure, header, row

_PROGRAM = """
import time
from ggm_core.solvers.warmup import warm_up
start = time.process_time()
warm_up()
print(time.process_time() - start)
"""


def main() -> None:
    header("Cache", "Import Numba and warm up every kernel, s")
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        for state in ("empty", "full"):
            row(
                state,
                figure(float(subprocess.check_output([sys.executable, "-c", _PROGRAM], env=environment))),
            )
