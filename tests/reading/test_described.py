"""The block of statistics that pandas' describe() gives."""

import numpy as np
import pandas as pd
import pytest

import ggm_core as ggm

MARKS = ggm.load_example("marks")
FRAME = pd.DataFrame(MARKS.values, columns=MARKS.names)


def forms(frame):
    both = pd.concat([frame, frame.describe()])
    yield both
    yield both.to_csv()
    yield both.round(1).to_csv()
    yield both.to_csv(index=False)
    yield frame.to_csv() + "\n" + frame.describe().to_csv()
    yield frame.to_csv(index=False) + frame.describe().to_csv(header=False, index=False)
    yield frame.describe().to_csv() + "\n" + frame.to_csv()
    yield pd.concat([frame.describe(), frame]).to_csv()
    yield pd.concat(
        [frame, frame.describe(percentiles=[0.01, 0.05, 0.1, 0.25, 0.75, 0.9, 0.95, 0.99])]
    ).to_csv()


def read(form):
    return ggm.read_table(form.encode()) if isinstance(form, str) else ggm.read_frame(form)


@pytest.mark.parametrize("rows", [12, 88])
@pytest.mark.parametrize("which", range(9))
def test_statistics_beside_the_rows_are_left_out(rows, which):
    data = read(list(forms(FRAME[:rows]))[which])
    np.testing.assert_array_equal(data.values, FRAME[:rows])


@pytest.mark.parametrize(
    "form", [FRAME.describe(), FRAME.describe().round(2).to_csv()], ids=["frame", "file"]
)
def test_statistics_alone_are_refused(form):
    with pytest.raises(ggm.GGMError, match="standard deviation and quartiles"):
        read(form)
