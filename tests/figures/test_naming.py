import pytest
from hypothesis import given
from hypothesis import strategies as st

from ggm_core.figures.naming import abridged, labels_for

FEEL = "How often did you feel {} in the last two weeks?".format


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ([FEEL("nervous"), FEEL("needed"), "Age"], ["nervous", "needed", "Age"]),
        ([FEEL("sad"), FEEL("calm"), "How often do you run?"], ["sad", "calm", "do you run"]),
        (["Rate the course [Pace]", "Rate the course [Notes]"], ["Pace", "Notes"]),
        (["过去两周里你是否经常感到紧张不安", "过去两周里你是否经常感到绝望"], ["紧张不安", "绝望"]),
        (["Conscientiousness 1", "Conscientiousness 2"], ["Conscien…s 1", "Conscien…s 2"]),
        (
            ["anxiety_score_pre", "anxiety_score_post", "sadness_score_pre", "sadness_score_post"],
            ["anxiety_…pre", "anxiety_…ost", "sadness_…pre", "sadness_…ost"],
        ),
    ],
)
def test_long_names_keep_what_tells_them_apart(names, expected):
    assert abridged(names, 12) == expected


@given(st.lists(st.text("ab _紧", min_size=1, max_size=30), unique=True), st.integers(6, 20))
def test_every_name_fits_and_short_ones_are_untouched(names, length):
    for name, label in zip(names, abridged(names, length), strict=True):
        assert label == name if len(name) <= length else 0 < len(label) <= length


def test_a_chinese_character_takes_the_room_of_two_letters():
    assert labels_for(["你是否经常感到紧张？", "你是否经常感到绝望？"], 12) == ["紧张", "绝望"]
    assert labels_for(["沮丧到什么都不能让你高兴"], 12) == ["沮丧到什…兴"]
    assert labels_for(["性别", "extraversion"], 12) == ["性别", "extraversion"]
