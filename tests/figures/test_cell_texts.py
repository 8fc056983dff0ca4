"""One matrix has one number format."""

import numpy as np
import pytest

from ggm_core.figures.heatmap import cell_texts


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ([[1, -5e-5], [0.0075, 1]], [["1.00", "≈0"], ["0.01", "1.00"]]),
        ([[302.3, 8.26], [0, 171]], [["302", "8"], ["", "171"]]),
        ([[12.34, -0.94], [0.5, 1.56]], [["12.34", "−0.94"], ["0.50", "1.56"]]),
        ([[0.0052, -0.0024], [0, 0.0288]], [[".0052", "−.0024"], ["", ".0288"]]),
        ([[0, 0.04], [-0.0031, 0]], [["", ".040"], ["−.003", ""]]),
        ([[0, 0], [0, 0]], [["", ""], ["", ""]]),
    ],
)
def test_the_entries_share_their_decimals(matrix, expected):
    assert cell_texts(np.array(matrix, float)) == expected


def test_a_variable_in_small_units_is_not_rounded_away_by_one_in_large_units():
    assert cell_texts(np.array([[4e6, 30], [30, 0.002]])) == [["4e6", "30.0"], ["30.0", ".0020"]]
