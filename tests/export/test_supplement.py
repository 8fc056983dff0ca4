"""The supplement stands alone: its script gives its report's numbers."""

import html
import io
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

import ggm_core as ggm
from ggm_core.data.examples import example_bytes
from ggm_core.export import files
from ggm_core.export.methods_text import methods_paragraph
from ggm_core.export.supplement import supplement

WINE = ["alcohol", "ash", "hue", "proline"]


@pytest.fixture(scope="module")
def pasted():
    data = ggm.read_table(example_bytes("wine"), name="pasted.txt", columns=WINE)
    fit = ggm.estimate(data, "glasso")
    return (
        fit,
        ggm.bootstrap(fit, resamples=4, seed=3),
        ggm.compare(fit, "cultivar", ["A", "B"], permutations=4, seed=7),
    )


def test_the_script_gives_the_reports_numbers_in_an_empty_folder(pasted, tmp_path):
    zipfile.ZipFile(io.BytesIO(supplement(*pasted, data=True))).extractall(tmp_path)
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "script.py"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    edges, *accounts = run.stdout.splitlines()
    assert edges == str(pasted[0].edges) and len(accounts) == 2, run.stderr
    page = html.unescape((tmp_path / "report.html").read_text("utf-8"))
    assert all(account in page for account in accounts) and "analysis.ggm" in page
    assert pd.read_csv(tmp_path / "data.csv").equals(
        pd.read_csv(io.BytesIO(example_bytes("wine")), dtype={"magnesium": float, "proline": float})
    )


def test_without_the_tick_it_holds_no_row(pasted):
    archive = zipfile.ZipFile(io.BytesIO(supplement(pasted[0])))
    assert {name.partition("/")[0] for name in archive.namelist()} == {
        "report.html",
        "script.py",
        "figures",
        "tables",
    }
    assert {"figures/network.svg", "tables/descriptives.csv"} <= set(archive.namelist())
    assert b"open_analysis('pasted.ggm')" in archive.read("script.py")


def test_the_methods_name_each_result_with_its_own_seed_and_no_communities_that_were_not_given(pasted):
    fit, *results = pasted
    told = " ".join(map(str, methods_paragraph(ggm.Picture(fit, colour="given"), results)))
    assert all(words in told for words in ("4 resamples", "(seed 3)", "4 permutations", "(seed 7)"))
    assert "seed = " not in told and "communities" not in told


def test_the_matrices_come_in_both_scales(pasted):
    made = files.table_files(pasted[0])
    own, unit = (
        pd.read_csv(io.BytesIO(made[f"precision{end}.csv"]()), index_col=0) for end in ("", "_standardised")
    )
    std = np.sqrt(np.linalg.inv(own).diagonal())
    assert unit.to_numpy() == pytest.approx(own.to_numpy() * np.outer(std, std))
