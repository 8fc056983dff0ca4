import numpy as np
import pytest

from ggm_core.figures.labels import first_free, label_boxes


def boxes(*neighbours):
    return label_boxes(np.zeros(2), 10, np.array(neighbours), width=40, size=10)


@pytest.mark.parametrize(
    ("neighbours", "side"),
    [([], (0, 1)), ([(0, 0)], (0, 1)), ([(0, 50)], (0, -1)), ([(0, 50), (0, -50), (50, 0)], (-1, 0))],
)
def test_a_name_goes_where_no_edge_leaves(neighbours, side):
    assert tuple(np.sign(boxes(*neighbours)[0, :2])) == side


def test_a_name_takes_the_first_free_side_or_else_covers_least():
    choices = boxes()
    assert first_free(choices, choices[:1]).tolist() == choices[1].tolist()
    all_but_a_sliver_on_the_left = np.array([[40.0, 0, 90, 90]])
    assert first_free(choices, all_but_a_sliver_on_the_left).tolist() == choices[3].tolist()
