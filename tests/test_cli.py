import json
import socket
import subprocess
import sys

import numpy as np
import pytest

from ggm_core.cli import main
from ggm_core.data.examples import example_bytes
from tests.known import BUTTERFLY


@pytest.fixture
def marks(tmp_path):
    path = tmp_path / "marks.csv"
    path.write_bytes(example_bytes("marks"))
    return str(path)


def record(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_estimate_prints_the_butterfly_in_the_datas_units(marks, capsys):
    result = record(capsys, "estimate", marks)
    assert {frozenset((edge["source"], edge["target"])) for edge in result["edges"]} == BUTTERFLY
    assert (round(result["deviance"], 4), result["df"], result["n"], result["p_value"]) == (
        0.8957,
        4,
        88,
        None,
    )
    rows = np.loadtxt(marks, delimiter=",", skiprows=1)
    assert np.diag(result["covariance"]) == pytest.approx(rows.var(axis=0))
    assert np.array(result["covariance"]) @ result["precision"] == pytest.approx(np.eye(5), abs=1e-9)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--columns", "algebra,nope"], "nope"),
        (["--gamma", "-1"], "-1"),
        (["--gamma", "nan", "--lang", "zh"], "请"),
    ],
)
def test_bad_input_exits_2_with_one_message(marks, capsys, arguments, cause):
    assert main(["estimate", marks, *arguments]) == 2
    printed = capsys.readouterr()
    assert printed.out == "" and printed.err.count("\n") == 1 and cause in printed.err


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = str(busy.getsockname()[1])
        assert main(["--port", port]) == 2
    assert port in capsys.readouterr().err


def test_the_package_loads_no_heavy_library_until_it_is_needed():
    code = "import sys, ggm_core; ggm_core.Gaussian, ggm_core.estimate; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "ggm_core.model.gaussian" in loaded
    assert not {"streamlit", "plotly", "numba"} & set(loaded)
