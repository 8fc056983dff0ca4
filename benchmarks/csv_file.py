"""A table as a visitor would upload it."""

import io

import numpy as np

from ggm_core.model.arrays import Array


def as_csv(rows: Array) -> bytes:
    """NaN is a blank."""
    file, names = io.BytesIO(), ",".join(f"v{k}" for k in range(rows.shape[1]))
    np.savetxt(file, rows, "%.4f", ",", header=names, comments="")
    return file.getvalue().replace(b"nan", b"")
