import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ggm_core import bootstrap, case_dropping, compare, load_example, open_analysis
from ggm_core.cli import main
from ggm_core.cli.serve import welcome
from ggm_core.data.examples import example_bytes
from ggm_core.ui.addresses import reachable_hosts
from tests.known import BUTTERFLY, CASES, R_ANSWERS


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


def test_printing_a_table_loads_no_drawing_library(marks):
    code = f"import sys; from ggm_core.cli import main; main(['estimate', {marks!r}]); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "algebra" in printed
    assert not {"streamlit", "plotly", "pyvis", "IPython", "typst", "markdown_it"} & set(printed.split())


def test_the_record_has_every_documented_key(marks, capsys):
    result = record(capsys, "estimate", marks, "--method", "ebicglasso")
    assert result.keys() >= {"variables", "rows", "n", "means", "set_aside", "notices", "sample_correlation"}
    assert result["settings"]["penalty"] == pytest.approx(R_ANSWERS["marks"]["penalty"])
    assert result["centrality"]["closeness"] == pytest.approx(R_ANSWERS["marks"]["closeness"], rel=1e-4)
    assert result["centrality"].keys() >= {"strength", "expected_influence", "betweenness", "predictability"}


def test_options_reach_the_reader_and_the_method(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(
        "a|b|c\n" + "".join(f"{'xyz'[k % 3]}|{k * k % 17}|{k % 7 - 1}\n" for k in range(40))
    )
    result = record(
        capsys,
        "estimate",
        tmp_path / "a.csv",
        "--order",
        "z,x,y",
        "--missing-codes=-1",
        "--missing",
        "listwise",
        "--penalty",
        0.05,
        "--last-row",
        36,
    )
    assert (result["variables"], result["rows"], result["n"]) == (["a", "b", "c"], 35, 30)
    assert (result["settings"]["method"], result["settings"]["penalty"]) == ("glasso", 0.05)


def test_an_export_can_be_tested_as_a_graph_and_a_saved_analysis_reopened(marks, tmp_path, capsys):
    first = record(
        capsys,
        "estimate",
        marks,
        "--export",
        tmp_path / "out",
        "--save",
        tmp_path / "a.ggm",
        "--report",
        tmp_path / "r.html",
    )
    assert (tmp_path / "r.html").stat().st_size > 10**6 and (tmp_path / "out/network.png").exists()
    assert record(capsys, "estimate", tmp_path / "a.ggm") == first
    assert len(record(capsys, "estimate", tmp_path / "a.ggm", "--method", "full")["edges"]) == 10
    tested = record(capsys, "estimate", marks, "--graph", tmp_path / "out/edges.csv")
    assert round(tested["p_value"], 3) == 0.925 and len(tested["missed_edges"]) == 4


def test_an_output_never_replaces_the_input(marks, capsys):
    assert main(["estimate", marks, "--save", marks]) == 2
    assert "destroy" in capsys.readouterr().err and Path(marks).read_bytes() == example_bytes("marks")


def test_stability_and_compare_give_the_librarys_answers(marks, tmp_path, capsys):
    result = record(capsys, "stability", marks, "--resamples", 20, "--workers", 1, "--seed", 2)
    assert result["frequency"] == bootstrap(load_example("marks"), resamples=20, seed=2).frequency.tolist()
    cases = case_dropping(load_example("marks"), resamples=20, seed=2)
    assert result["cs"] == cases.cs and len(set(cases.cs.values())) > 1
    assert list(result["case_dropping"]["strength"].values()) == [
        found.mean() for _, found in cases.by_drop("strength")
    ]
    (tmp_path / "wine.csv").write_bytes(example_bytes("wine"))
    arguments = ["--by", "cultivar", "--method", "full", "--permutations", 9, "--workers", 1]
    found = record(capsys, "compare", tmp_path / "wine.csv", *arguments)["comparisons"]
    assert [one["groups"] for one in found] == [["A", "B"], ["A", "C"], ["B", "C"]]
    assert (
        found[2]["global_strength"]["p_value"]
        == compare(load_example("wine"), "cultivar", "BC", "full", 9).strength_p
    )


def test_stability_saves_and_exports_its_results(marks, tmp_path, capsys):
    files = ["--save", tmp_path / "a.ggm", "--export", tmp_path / "out"]
    result = record(capsys, "stability", marks, "--resamples", 10, "--workers", 1, "--seed", 2, *files)
    edges, cases = open_analysis(tmp_path / "a.ggm").results
    assert (edges.frequency.tolist(), edges.seed, cases.cs) == (result["frequency"], 2, result["cs"])
    table = pd.read_csv(tmp_path / "out/bootstrap.csv", float_precision="round_trip")
    assert table.to_dict("records") == result["edges"]
    record(capsys, "estimate", tmp_path / "a.ggm", "--method", "full", "--save", tmp_path / "b.ggm")
    assert [one.fit.settings.method for one in open_analysis(tmp_path / "b.ggm").results] == ["auto", "auto"]


def test_compare_saves_and_exports_every_comparison(tmp_path, capsys):
    (tmp_path / "wine.csv").write_bytes(example_bytes("wine"))
    arguments = ["--by", "cultivar", "--method", "full", "--permutations", 3, "--workers", 1]
    files = ["--save", tmp_path / "a.ggm", "--export", tmp_path]
    found = record(capsys, "compare", tmp_path / "wine.csv", *arguments, *files)["comparisons"]
    *saved, omnibus = open_analysis(tmp_path / "a.ggm").results
    rows = [[tuple(edge.values()) for edge in one["edges"]] for one in found]
    assert [one.table().rows for one in saved] == rows and omnibus.groups.labels == ("A", "B", "C")
    last = pd.read_csv(tmp_path / "comparison-3.csv", float_precision="round_trip")
    keys = {"cultivar = B": "first", "cultivar = C": "second"}
    assert last.rename(columns=keys).to_dict("records") == found[2]["edges"]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("--port 0 estimate marks.csv", "--port"),
        ("--host localhost --no-browser stability marks.csv", "--host"),
        ("estimate marks.csv --node-size strength", "--node-size"),
        ("stability marks.csv --node-size strength", "--node-size"),
        ("estimate marks.csv --sheet Marks", "sheet"),
        ("estimate marks.csv --alpha 0.1", "alpha"),
        ("estimate marks.csv --graph-from-data", "graph_from_data"),
        ("estimate matrix.csv --n 50 --missing listwise", "missing"),
        ("estimate a.ggm --header-row 2", "--header-row"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(
    marks, tmp_path, monkeypatch, capsys, command, named, language
):
    monkeypatch.chdir(tmp_path)
    Path("matrix.csv").write_text(",a,b,c\na,4,1,.2\nb,1,1,.3\nc,.2,.3,1\n")
    shutil.copy(CASES.parent / "analysis-v1.ggm", "a.ggm")
    assert main([*command.split(), "--lang", language]) == 2
    printed = capsys.readouterr()
    assert printed.out == "" and named in printed.err and ("请" in printed.err) == (language == "zh")


def test_communities_that_are_asked_for_are_printed(marks, capsys):
    for flags in ([], ["--communities", "found"]):
        assert main(["estimate", marks, *flags]) == 0
        assert ("Community" in capsys.readouterr().out) == bool(flags)


def test_serving_a_class_says_who_can_reach_it():
    (_, alone), (_, students, warning) = (
        map(str, welcome(host, host, 8501)) for host in ("127.0.0.1", "192.0.2.7")
    )
    assert "No other computer" in alone and "http://192.0.2.7:8501" in students and "no password" in warning
    assert not [host for host in reachable_hosts("0.0.0.0") if host.startswith(("127.", "0."))]


def test_two_items_can_be_merged(marks, capsys):
    found = record(capsys, "estimate", marks, "--merge", "mechanics,vectors")
    assert found["variables"] == ["mechanics + vectors", "algebra", "analysis", "statistics"]
