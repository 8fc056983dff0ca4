"""Every format gives the same table, with its labels and its declared missing values."""

import gzip

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from ggm_core.data.options import ReadOptions
from ggm_core.errors import GGMError
from ggm_core.reading.formats.opening import open_file
from ggm_core.reading.read import read_table
from tests.reading.samples import CSV, FILES, FRAME, SAMPLES, tarred, written, xlsx, zipped

WORKSPACE = (FILES / "workspace.RData").read_bytes()


def cells(raw, **options):
    table = open_file(raw, ReadOptions(**options))
    return dict(zip(table.names, table.columns, strict=True))


def texts(column):
    return [column.at(row) for row in range(len(column))]


def refusal(raw, **options):
    with pytest.raises(GGMError) as caught:
        read_table(raw, **options)
    return caught.value


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("format", SAMPLES)
def test_every_format_gives_the_table(format):
    data = read_table(SAMPLES[format]())
    assert data.names == ("a", "b", "c")
    np.testing.assert_allclose(data.values, FRAME, rtol=1e-14)


def test_stata_labels_and_its_own_missing_values():
    frame = FRAME.assign(größe=[1, 2, "a", 2, 1], city=["北京", "Köln", "", "北京", "x" * 3000 + "é"])
    labels = {"größe": {1: "klein", 2: "groß", "a": "refused"}}
    raw = written(
        pyreadstat.write_dta, frame, variable_value_labels=labels, missing_user_values={"größe": ["a"]}
    )
    table = open_file(raw, ReadOptions())
    np.testing.assert_array_equal(table.columns[3].numbers, [1, 2, np.nan, 2, 1])
    assert texts(table.columns[3]) == ["klein", "groß", "", "groß", "klein"]
    assert texts(table.columns[4]) == frame.city.tolist()
    assert "größe" in str(table.notices[0])


@pytest.mark.parametrize(
    ("encoding", "label", "kept"),
    [
        ("utf-8", "最近两周的感受", "最近两周的感"),
        ("gbk", "最近两周的感受", "最近两周的感"),
        ("utf-8", "Santé", "Sant"),
    ],
)
def test_an_spss_label_cut_inside_a_character(encoding, label, kept):
    cut = label.encode(encoding)[:-1]
    room = "~" * len(cut)
    frame = FRAME.assign(d=[1, 2, 1, 2, 2])
    raw = written(
        pyreadstat.write_sav, frame, column_labels={"a": room}, variable_value_labels={"d": {1: room}}
    )
    assert texts(cells(raw.replace(room.encode(), cut))["d"])[:2] == [kept, "2"]


def test_an_r_frame_keeps_its_labels_orders_and_missing_values():
    survey = cells(WORKSPACE)
    assert texts(survey[""]) == ["Ann", "Bo", "Cy", "Di", "Ed"]
    np.testing.assert_array_equal(survey["mood"].numbers, [1, 2, np.nan, 3, np.nan])
    assert texts(survey["mood"]) == ["low", "2", "", "high", ""]
    np.testing.assert_array_equal(survey["often"].numbers, [1, 3, 2, np.nan, 1])
    assert texts(survey["often"]) == ["少", "多", "中", "", "少"]
    assert survey["dose"].numbers.tolist() == [5, 20, 5, 80, 20]
    assert texts(survey["site"]) == ["north", "south", "north", "", "south"]
    assert texts(survey["day"])[2:4] == ["2024-02-29", "2024-03-01"]
    np.testing.assert_allclose(survey["z"].numbers, (FRAME.a - 1) / 2)


def test_the_tables_of_an_r_workspace_are_its_sheets_and_its_code_never_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matrix = read_table(WORKSPACE, n=50, sheet="correlations")
    assert matrix.layout.sheets == ("survey", "correlations", "waves$first", "waves$second")
    assert matrix.is_matrix
    np.testing.assert_allclose([column.numbers for column in matrix.columns], FRAME.dropna().corr())
    assert cells(WORKSPACE, sheet="waves$second")["a"].numbers.tolist() == [7, 4, 3.5]
    assert refusal(WORKSPACE, sheet="trap").code == "unknown_sheet"
    assert refusal((FILES / "vector.rds").read_bytes()).code == "no_r_table"
    assert not list(tmp_path.iterdir())


def test_parquet_keeps_an_index_and_the_order_of_categories():
    often = pd.Categorical(["some", "none", None, "all", "some"], ["none", "some", "all"], ordered=True)
    table = cells(written(pd.DataFrame.to_parquet, FRAME.assign(often=often).set_axis(list("vwxyz"))))
    assert list(table) == ["", "a", "b", "c", "often"]
    np.testing.assert_array_equal(table["often"].numbers, [2, 1, np.nan, 3, 2])


def test_the_members_of_an_archive_are_its_sheets():
    parts = {"README.txt": "Read me.\n" * 5000, "__MACOSX/._a.csv": "x", "a.csv": CSV, "plot.png": "x"}
    raw = zipped(parts | {"more/old.xls": SAMPLES["xls"]()})
    layout = read_table(raw).layout
    assert layout.sheets == ("more/old.xls: Notes", "more/old.xls: Data", "a.csv", "README.txt")
    assert read_table(raw, sheet=layout.sheet).layout == layout
    assert read_table(raw, sheet="a.csv").layout.format == "text"
    assert refusal(raw, sheet="b.csv").code == "unknown_sheet"


def test_a_damaged_member_leaves_the_others_to_choose():
    error = refusal(zipped({"a.xlsx": xlsx()[:900], "b.csv": CSV}))
    assert (error.code, error.details["sheets"]) == ("damaged_file", ("a.xlsx", "b.csv"))


def test_a_compressed_tar_file_and_an_archive_with_no_table():
    assert read_table(gzip.compress(tarred(CSV))).names == ("a", "b", "c")
    assert refusal(zipped({"word/document.xml": "<a/>"})).code == "not_a_table"
    assert refusal(zipped({"a.csv": zipped({"a.csv": CSV})})).code == "not_a_table"


@pytest.mark.parametrize("separator", ["\t", " "])
def test_a_table_of_genes_is_handed_over_whole(separator):
    values = np.random.default_rng(0).integers(0, 900, (4, 20_000))
    lines = [[f"ENSG{j:011}" for j in range(20_000)], *values.astype(str).tolist()]
    sheet = open_file("\n".join(map(separator.join, lines)).encode(), ReadOptions())
    np.testing.assert_array_equal(np.transpose([column.numbers[1:] for column in sheet.columns]), values)
