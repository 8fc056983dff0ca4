import io

import pandas as pd
import pyreadstat
import pytest

import ggm_core as ggm
from ggm_core.data.examples import example_bytes

MARKS = pd.read_csv(io.BytesIO(example_bytes("marks")))


def workbook(frame):
    file = io.BytesIO()
    frame.to_excel(file, index=False)
    return file.getvalue()


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    spss = tmp_path_factory.mktemp("spss") / "marks.sav"
    pyreadstat.write_sav(MARKS, str(spss))
    return {
        "text": example_bytes("marks"),
        "workbook": workbook(MARKS),
        "spss": spss,
        "frame": MARKS,
        "matrix": MARKS.cov().to_csv().encode(),
        "matrix frame": MARKS.cov(),
    }


@pytest.mark.parametrize(
    ("source", "option", "value"),
    [
        *((source, "sheet", "Sheet1") for source in ("text", "spss", "frame")),
        *((source, "separator", "comma") for source in ("workbook", "spss", "frame")),
        *((source, "encoding", "utf-8") for source in ("workbook", "frame")),
        *((source, "header_row", 0) for source in ("spss", "frame", "matrix")),
        *((source, "bogus", 1) for source in ("text", "frame")),
        ("matrix", "ordinal", ["algebra"]),
        ("matrix", "continuous", ["algebra"]),
        ("matrix", "word_orders", [["low", "high"]]),
        ("matrix", "suggested_orders", True),
        ("matrix frame", "last_row", 3),
    ],
)
def test_an_option_that_cannot_apply_is_named(sources, source, option, value):
    read = ggm.read_frame if "frame" in source else ggm.read_table
    assert read(sources[source]).names == tuple(MARKS)
    with pytest.raises(ggm.GGMError, match=option) as refusal:
        read(sources[source], **{option: value})
    assert option in refusal.value.text("zh")


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("text", {"separator": "comma", "encoding": "utf-8", "header_row": 1}),
        ("workbook", {"sheet": "Sheet1", "header_row": 1}),
        ("spss", {"encoding": "utf-8", "last_row": 50}),
        ("matrix", {"header_row": 1, "first_row": 2, "last_row": 6}),
    ],
)
def test_an_option_that_applies_is_taken(sources, source, options):
    assert ggm.read_table(sources[source], **options).names == tuple(MARKS)


def test_a_separator_applies_to_a_workbook_with_whole_lines_in_its_cells():
    header, *lines = MARKS.to_csv(sep="|", index=False).splitlines()
    assert ggm.read_table(workbook(pd.DataFrame({header: lines})), separator="bar").names == tuple(MARKS)


def test_an_order_that_scores_no_column_is_refused():
    frame = MARKS.assign(effort=["Low", "High"] * 44)
    assert "effort" in ggm.read_frame(frame, word_orders=[["low", "middle", "high"]]).names
    with pytest.raises(ggm.GGMError, match="low, hihg"):
        ggm.read_frame(frame, word_orders=[["low", "hihg"]])


def test_a_column_is_not_both_ordinal_and_continuous():
    with pytest.raises(ggm.GGMError, match="both ordinal and continuous"):
        ggm.read_frame(MARKS // 20, ordinal=["algebra"], continuous=["algebra"])
