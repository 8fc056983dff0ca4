import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def table():
    """A bundled example or hard case by name: its numeric columns and complete rows."""

    def read(name):
        stem = "bfi_gender" if name == "bfi" else name
        example = ROOT / "ggm_core/data/examples" / f"{stem}.csv"
        path = example if example.exists() else ROOT / "tests/fixtures/cases" / f"{stem}.csv"
        return pd.read_csv(path).select_dtypes("number").dropna()

    return read


@pytest.fixture(scope="session")
def r_figures():
    return json.loads((Path(__file__).parent / "r_figures.json").read_text("utf-8"))


@pytest.fixture(scope="session")
def partials():
    """The partial correlations of a precision matrix: its upper triangle by rows."""

    def upper(omega):
        scale = np.sqrt(np.diag(omega))
        return (-omega / np.outer(scale, scale))[np.triu_indices(len(omega), 1)]

    return upper


@pytest.fixture(scope="session")
def chain_sample():
    """The correlation matrix of n rows drawn from a chain of p variables."""

    def draw(p, n, seed=0):
        omega = np.eye(p) - 0.4 * (np.eye(p, k=1) + np.eye(p, k=-1))
        rows = np.random.default_rng(seed).standard_normal((n, p)) @ np.linalg.inv(np.linalg.cholesky(omega))
        return np.corrcoef(rows.T)

    return draw
