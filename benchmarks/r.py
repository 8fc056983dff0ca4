"""Running R code on matrices."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from benchmarks import Missing
from ggm_core.model.arrays import Array

_ENVIRONMENT = Path(__file__).parent / ".work" / "glassofast"
# A file holds doubles: the number of dimensions, the dimensions, and the values in R's order.
_PRELUDE = """
take <- function(name) {
  path <- file.path("in", name)
  all <- readBin(path, "double", file.size(path) / 8)
  values <- all[-seq_len(1 + all[1])]
  if (all[1] > 1) array(values, all[1 + seq_len(all[1])]) else values
}
give <- function(name, value) {
  shape <- if (is.null(dim(value))) length(value) else dim(value)
  writeBin(as.double(c(length(shape), shape, value)), file.path("out", name))
}
timed <- function(work, repeats = 5, patience = 3) {
  times <- c()
  while (length(times) < repeats && sum(times) < patience) {
    gc()
    start <- proc.time()
    value <- work()
    times <- c(times, sum((proc.time() - start)[1:2]))
  }
  list(value = value, seconds = min(times))
}
quietly <- function(value) suppressWarnings(suppressMessages(value))
for (name in list.files("in")) assign(name, take(name))
"""


def run_r(
    code: str,
    inputs: Mapping[str, ArrayLike] | None = None,
    *,
    packages: Sequence[str] = (),
    rscript: str = "Rscript",
    limit: float | None = None,
) -> dict[str, Array]:
    """Run ``code`` with ``packages`` attached and each input as a variable; TimeoutError after ``limit`` s.

    The code returns a number, vector or matrix by ``give("name", value)``; a number comes back as a vector.
    ``timed(function() ...)`` gives a list of its ``value`` and its best processor ``seconds``, by the rule of
    ``timing.best_time``. ``quietly(...)`` hides warnings and messages.
    """
    require(*packages, rscript=rscript)
    attach = "".join(f"quietly(library({package}))\n" for package in packages)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in").mkdir()
        (folder / "out").mkdir()
        for variable, value in (inputs or {}).items():
            array = np.asarray(value, float)
            np.concatenate([[array.ndim, *array.shape], array.ravel("F")]).tofile(folder / "in" / variable)
        (folder / "code.R").write_text(_PRELUDE + attach + code, "utf-8")
        try:
            done = subprocess.run(
                [rscript, "--vanilla", "code.R"], cwd=folder, capture_output=True, text=True, timeout=limit
            )
        except subprocess.TimeoutExpired:
            raise TimeoutError(f"R did not finish in {limit} s") from None
        if done.returncode:
            raise RuntimeError(f"R failed:\n{done.stderr}")
        return {path.name: _read(path) for path in (folder / "out").iterdir()}


def _read(path: Path) -> Array:
    numbers = np.fromfile(path)
    start = 1 + int(numbers[0])
    return np.ascontiguousarray(numbers[start:].reshape(numbers[1:start].astype(int), order="F"))


@cache
def require(*packages: str, rscript: str = "Rscript") -> None:
    """Raise Missing unless R is there, with these packages."""
    absent = list(packages)
    if shutil.which(rscript):
        test = "cat(setdiff(commandArgs(TRUE), .packages(all.available = TRUE)))"
        absent = subprocess.check_output([rscript, "--vanilla", "-e", test, *packages], text=True).split()
        if not absent:
            return
    debian = " ".join(["r-base-core", *(f"r-cran-{package.lower()}" for package in absent)])
    needed = ", ".join([rscript, *absent])
    raise Missing(f"this needs {needed}. On Debian or Ubuntu: apt-get install {debian}")


def glassofast_rscript() -> str:
    """The R in the conda environment at GGM_GLASSOFAST; without that, in one that micromamba creates."""
    given = os.environ.get("GGM_GLASSOFAST")
    environment = Path(given or _ENVIRONMENT).resolve()
    rscript, package = environment / "bin" / "Rscript", environment / "lib/R/library/glassoFast"
    if not given and not package.exists() and shutil.which("micromamba"):
        print(f"Installing glassoFast in {environment}", file=sys.stderr)
        create = ["micromamba", "create", "-yq", "-p", str(environment), "-c", "conda-forge", "r-glassofast"]
        subprocess.run(create, stdout=sys.stderr, check=False)
    if not (rscript.exists() and package.exists()):
        raise Missing(
            f"glassoFast is not in {environment}. Set GGM_GLASSOFAST to a conda environment that has "
            "conda-forge's r-glassofast, or leave it unset and put micromamba on the PATH."
        )
    return str(rscript)
