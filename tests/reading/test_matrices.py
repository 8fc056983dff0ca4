"""A covariance or correlation matrix is never taken for observations, nor the other way round."""

import numpy as np
import pandas as pd
import pytest

from ggm_core.data.dataset import Dataset
from ggm_core.errors import GGMError
from ggm_core.reading.read import read_table

R = [[1, 0.5, -0.2, 0.1], [0.5, 1, 0.3, 0.25], [-0.2, 0.3, 1, 0.4], [0.1, 0.25, 0.4, 1]]
FULL = "1,.5,-.2,.1\n.5,1,.3,.25\n-.2,.3,1,.4\n.1,.25,.4,1\n"
LOWER = "1\n.5,1\n-.2,.3,1\n.1,.25,.4,1\n"
HEADER = "a,b,c,d\n"


def labelled(text):
    return "".join(f"{name},{line}\n" for name, line in zip("abcd", text.splitlines(), strict=True))


NAMED = {
    "header": HEADER + FULL,
    "both labels": "," + HEADER + labelled(FULL),
    "row labels": labelled(FULL),
    "r table": (HEADER + labelled(FULL)).replace(",", " "),
    "title and note": "Table 2\n\n," + HEADER + labelled(FULL) + "\nN = 120\n",
    "lower": HEADER + LOWER,
    "lower with row labels": labelled(LOWER),
    "upper": "," + HEADER + labelled("1,.5,-.2,.1\n,1,.3,.25\n,,1,.4\n,,,1"),
    "zeros above": HEADER + "1,0,0,0\n.5,1,0,0\n-.2,.3,1,0\n.1,.25,.4,1\n",
    "decimal commas": (HEADER + FULL).replace(",", ";").replace(".", "0,"),
    "no diagonal": "," + HEADER + labelled("-\n.5,-\n-.2,.3,-\n.1,.25,.4,-"),
    "no first row": ",a,b,c\nb,.5\nc,-.2,.3\nd,.1,.25,.4\n",
    "journal": "Variable,M,SD,1,2,3\n1. a,3.2,1.1,—\n2. b,4.5,0.9,.50**,—\n3. c,2.2,1.4,−.20*,.30**,—\n"
    "4. d,3.9,1.2,.10,.25*,.40**\n",
    "means below": "," + HEADER + labelled(LOWER) + "Mean,3.2,4.5,2.2,3.9\nSD,1.1,.9,1.4,1.2\n",
    "spss output": ",,"
    + HEADER
    + "".join(
        f"{name},Pearson Correlation,{line}\n,Sig. (2-tailed),.01,.02,.03,.04\n,N,90,90,90,90\n"
        for name, line in zip("abcd", FULL.splitlines(), strict=True)
    ),
}


@pytest.mark.parametrize("form", NAMED)
def test_labelled_forms(form):
    data = read_table(NAMED[form].encode())
    assert (data.is_matrix, data.names, data.n, data.values) == (True, tuple("abcd"), None, None)
    np.testing.assert_allclose(data.matrix, R)
    assert all(notice.text("en") and notice.text("zh") for notice in data.notices)


@pytest.mark.parametrize("text", [FULL, LOWER.replace(",", "  "), "Correlations\n" + LOWER])
def test_unlabelled_forms(text):
    data = read_table(text.encode(), n=120)
    assert (data.names, data.n) == (("V1", "V2", "V3", "V4"), 120)
    np.testing.assert_allclose(data.matrix, R)


@pytest.mark.parametrize("size", [2, 3, 30])
@pytest.mark.parametrize("scale", [1e-4, 50])
def test_covariances_in_a_file_and_in_a_frame(size, scale):
    frame = pd.DataFrame(scale * np.random.default_rng(1).normal(size=(60, size))).cov()
    named = frame.add_prefix("x").add_prefix("x", axis=0)
    triangle = named.where(np.tri(size, dtype=bool))
    files = [read_table(table.to_csv().encode()) for table in (frame, named, triangle)]
    for data in (*files, Dataset.from_frame(frame), Dataset.from_frame(named)):
        np.testing.assert_allclose(data.matrix, frame)


@pytest.mark.parametrize("levels", [(0, 1), (1, 2, 3), (0, 0.5, 1), (1.5, 2.5, 3.5, 4.5)])
def test_short_tables_of_observations_are_not_matrices(levels):
    random = np.random.default_rng(2)
    for rows, columns in [(6, 6), (7, 5), (8, 8), (6, 4), (8, 10)] * 3:
        frame = pd.DataFrame(random.choice(levels, (rows, columns))).add_prefix("x")
        data = read_table(frame.to_csv(index=False).encode())
        assert (data.is_matrix, data.rows) == (False, rows)


def test_the_kind_can_be_set():
    assert read_table((HEADER + FULL).encode(), kind="rows").values.tolist() == R
    with pytest.raises(GGMError, match="symmetric square"):
        read_table(b"a,b\n1,2\n3,5\n4,4\n", kind="matrix")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (HEADER + FULL.replace("\n.5,", "\n.6,"), "not_symmetric"),
        (HEADER + LOWER.replace(".25", ""), "not_finite"),
        (HEADER + LOWER.replace(".25", "2.5"), "impossible_correlation"),
        (HEADER + FULL.replace("1,.5", "0,.5").replace(",1", ",0"), "zero_diagonal"),
        ("," + HEADER + labelled("9,2,7,4\n1,3,8,5\n6,6,2,1\n7,3,4,8"), "unreadable_matrix"),
    ],
)
def test_a_faulty_matrix_is_refused(text, code):
    with pytest.raises(GGMError) as refusal:
        read_table(text.encode())
    assert refusal.value.code == code


def test_select_and_n():
    data = read_table((HEADER + FULL).encode())
    assert data.select(["d", "a"]).matrix.tolist() == [[1, 0.1], [0.1, 1]]
    assert (data.with_n(50).n, data.with_n(60).n) == (50, 60)
    for misuse in (lambda: data.with_n(1), lambda: data.with_n(20.5), lambda: data.take([0])):
        with pytest.raises(GGMError):
            misuse()
