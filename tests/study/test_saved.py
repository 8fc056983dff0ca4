import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies

import ggm_core as ggm
from ggm_core.export.record import fit_record
from ggm_core.study.saved import analysis_bytes
from tests.known import AWKWARD, awkward_marks

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "analysis-v1.ggm"


def test_a_version_1_file_opens_whole():
    picture = ggm.open_analysis(VERSION_1)
    fit, stored = picture.fit, json.loads(VERSION_1.read_bytes())
    assert fit.model.names == (AWKWARD, "向量", "=1+1", "analysis")
    assert fit.settings == ggm.Settings("glasso", correlation="npn", covariates=["statistics"], seed=3)
    assert (picture.view, picture.size, picture.colour) == (ggm.View("units", "cluster"), "strength", "given")
    assert picture.communities.labels == ("closed", "closed", "open", "open")
    assert picture.arrangement.positions == {
        name: tuple(place) for name, place in stored["positions"].items()
    } | {"向量": (0.25, -0.5)}
    rows, columns, values = stored["result"]["precision"]
    assert (
        fit.model.precision[rows, columns].tolist() == values and fit.penalty == stored["result"]["penalty"]
    )
    assert (
        fit.data.rows == 88
        and np.isnan(fit.data.values).sum() == 1
        and fit.data.labels("class")[:2] == ("甲", "乙")
    )
    assert list(fit.data.set_aside) == ["id", "class"] and "-999" in fit.notices[0].text("zh")


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("bfi", {"method": "ebicglasso", "correlation": "polychoric", "covariates": ["gender"]}),
        ("wine", {"method": "test"}),
        ("frets", {}),
        (b",a,b,c\na,4,1,.2\nb,1,1,.3\nc,.2,.3,1\n", {"graph": [("a", "b")]}),
    ],
)
def test_saving_and_opening_changes_nothing(source, options):
    data = ggm.load_example(source) if isinstance(source, str) else ggm.read_table(source, n=50)
    picture = ggm.Picture(
        ggm.estimate(data, **options),
        ggm.View(layout="circle"),
        "closeness",
        "found",
        pinned={data.names[0]: (2.0, 0.5)},
    )
    opened = ggm.open_analysis(analysis_bytes(picture))
    for language in ("en", "zh"):
        assert opened.panels(language) == picture.panels(language)
        assert fit_record(opened, language) == fit_record(picture, language)
    assert analysis_bytes(opened) == analysis_bytes(picture)


def test_a_newer_file_is_told_from_a_damaged_one():
    with pytest.raises(ggm.GGMError, match="newer version"):
        ggm.open_analysis(b'{"format": "ggm-analysis", "version": 2}')
    for content in (VERSION_1.read_bytes()[:-40], b"", b"[]", b"\xff\x00", b"[" * 10**5, awkward_marks()):
        with pytest.raises(ggm.GGMError, match="damaged"):
            ggm.open_analysis(content)


@settings(max_examples=150)
@given(strategies.randoms(), strategies.sampled_from([None, "x", -1, 1e308, [], {}, [[1]], True]))
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_any_changed_value_opens_to_a_picture_or_is_refused(random, value):
    place = record = json.loads(VERSION_1.read_bytes())
    while True:
        key = random.choice(list(place) if isinstance(place, dict) else range(len(place)))
        if not (isinstance(place[key], dict | list) and place[key] and random.random() < 0.85):
            break
        place = place[key]
    place[key] = value
    try:
        picture = ggm.open_analysis(json.dumps(record).encode())
    except ggm.GGMError as error:
        assert error.code in ("analysis_damaged", "analysis_newer")
    else:
        assert json.dumps([picture.panels("zh"), fit_record(picture)], allow_nan=False)
