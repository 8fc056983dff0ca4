"""Arrays, DataFrames and open files follow the rules of a saved file."""

import io

import numpy as np
import pandas as pd
import pytest

import ggm_core as ggm
from ggm_core.data.examples import example_bytes

MARKS = pd.read_csv(io.BytesIO(example_bytes("marks")))


@pytest.mark.parametrize("matrix", [np.corrcoef(MARKS.T), np.cov(MARKS.T), MARKS.corr()])
def test_a_matrix_is_never_taken_as_observations(matrix):
    with pytest.raises(ggm.GGMError, match="sample size"):
        ggm.estimate(matrix)
    assert round(ggm.estimate(matrix, n=88).deviance, 4) == 0.8957


@pytest.mark.parametrize("summary", [MARKS.sum().to_frame("Total").T, MARKS.agg(["mean"])])
def test_a_frames_closing_summaries_are_left_out(summary):
    frame = pd.concat([MARKS, summary])
    data = ggm.Dataset.from_frame(frame)
    np.testing.assert_array_equal(data.values, MARKS)
    assert [notice.code for notice in data.notices] == ["reading.notice.rows_below"]
    assert ggm.Dataset.from_frame(frame, last_row=len(frame)).rows == len(frame)


def test_a_frames_rows_can_be_chosen():
    np.testing.assert_array_equal(ggm.Dataset.from_frame(MARKS, first_row=3, last_row=20).values, MARKS[2:20])


def test_an_open_file_is_read():
    np.testing.assert_array_equal(ggm.read_table(io.BytesIO(example_bytes("marks"))).values, MARKS)


def test_a_score_is_not_an_identifier():
    assert "ID score" in ggm.Dataset.from_frame(MARKS.rename(columns={"algebra": "ID score"})).names
