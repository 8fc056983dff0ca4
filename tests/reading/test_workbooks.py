"""Excel and SPSS files."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from ggm_core.errors import GGMError
from ggm_core.reading import limits
from ggm_core.reading.read import read_table

TABLE = [["a", "b"], [1.234, 20], [2.345, 50], [3.111, 40]]


def workbook(sheets, far_cell=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if far_cell:
            sheet[far_cell] = 1
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_the_sheet_with_the_data_is_found_and_another_can_be_chosen():
    raw = workbook({"Notes": [["Read me"]], "Blank": [], "Data": TABLE, "More": [["c", "d"], [1, 2], [3, 7]]})
    data = read_table(raw)
    assert (data.layout.sheet, data.layout.sheets) == ("Data", ("Notes", "Blank", "Data", "More"))
    assert data.values.tolist() == TABLE[1:]
    assert read_table(raw, sheet="More").names == ("c", "d")
    for sheet, code in (("Other", "unknown_sheet"), ("Blank", "empty_sheet")):
        with pytest.raises(GGMError) as refusal:
            read_table(raw, sheet=sheet)
        assert refusal.value.code == code


def test_a_table_away_from_the_corner_with_dates_and_a_codebook():
    rows = [[], [None, "day", "a", "b", None, "item"]]
    rows += [
        [None, datetime.date(2024, 1, i + 1), *row, None, f"note {i}"] for i, row in enumerate(TABLE[1:])
    ]
    rows += [[None] * 5 + [f"more {i}"] for i in range(4)]
    data = read_table(workbook({"Data": rows}))
    assert (data.values.tolist(), data.layout.header_row) == (TABLE[1:], 2)
    assert (data.column("day").kind, data.set_aside["item"].code) == ("date", "reading.reason.beside")


def test_stored_numbers_are_never_reread_under_a_decimal_comma():
    data = read_table(workbook({"Data": [["a", "b"], [1.234, "2,5"], [2.345, "1.200,5"], [3.111, "#N/A"]]}))
    np.testing.assert_array_equal(data.values, [[1.234, 2.5], [2.345, 1200.5], [3.111, np.nan]])


def test_lines_of_text_in_the_first_column():
    assert read_table(workbook({"Data": [[f"{a};{b}"] for a, b in TABLE]})).values.tolist() == TABLE[1:]


def test_a_far_cell_is_refused_before_the_sheet_is_loaded():
    with pytest.raises(GGMError, match="stray cells"):
        read_table(workbook({"Data": TABLE}, far_cell="ZZ1000000"))


def test_the_unpacked_size_is_capped(monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(GGMError, match="unpacks"):
        read_table(workbook({"Data": TABLE}))


def test_a_cut_off_workbook():
    with pytest.raises(GGMError, match="damaged"):
        read_table(workbook({"Data": TABLE})[:900])


@pytest.fixture
def sav(tmp_path):
    frame = pd.DataFrame(
        {"größe": [1.5, 2.5, 7, 4], "b": [3, 1, 2, 5], "sex": [1, 2, 2, 1], "city": ["@" * 12] * 4}
    )
    labels = {"sex": {1: "male", 2: "female"}}
    pyreadstat.write_sav(
        frame, tmp_path / "a.sav", variable_value_labels=labels, missing_ranges={"größe": [7]}
    )
    return (tmp_path / "a.sav").read_bytes()


def test_spss_labels_and_declared_missing_values(sav):
    data = read_table(sav)
    assert (data.names, data.layout.format) == (("größe", "b"), "spss")
    np.testing.assert_array_equal(data.values[:, 0], [1.5, 2.5, np.nan, 4])
    assert data.labels("sex") == ("male", "female", "female", "male")
    assert "größe" in str(data.notices[0])


def test_spss_text_in_another_encoding_than_it_states(sav):
    raw = sav.replace("größe".encode(), b"groesse").replace("GRÖßE".encode(), b"GROESSE")
    assert (
        read_table(raw.replace(b"@" * 12, "北京市海淀区".encode("gbk"))).labels("city")[0] == "北京市海淀区"
    )


def test_a_cut_off_spss_file(sav):
    with pytest.raises(GGMError, match="damaged"):
        read_table(sav[:300])


def test_saved_factor_scores_and_their_sum():
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(12, 5)), columns=["a", "b", "FAC1_1", "FAC2_1", "c"]
    )
    frame["both"] = 0.6 * frame.FAC1_1 + 0.4 * frame.FAC2_1
    assert read_table(frame.to_csv(index=False).encode()).names == ("a", "b", "c")
