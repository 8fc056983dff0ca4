import pytest

import ggm_core as ggm
from ggm_core import options

LABEL = ggm.Message.of("Label", "标签")
CHOICE = options.Choice("x", "a", LABEL, choices=dict.fromkeys("ab", LABEL))


@pytest.mark.parametrize(
    ("option", "good", "usual", "bad"),
    [
        (options.Number("x", 1, LABEL), 0, 0.0, [-1, float("nan"), float("inf"), "1"]),
        (options.Level("x", 0.05, LABEL), 0.5, 0.5, [0, 1]),
        (options.Count("x", 3, LABEL, least=2), 2, 2, [1, 2.5, None]),
        (CHOICE, "b", "b", ["c", ["a"]]),
        (options.Switch("x", False, LABEL), 1, True, ["no", 2]),
        (options.Edges("x", None, LABEL), [["a", "b", 0.3]], (("a", "b"),), [None, ["ab"], [["a"]]]),
    ],
)
def test_a_value_takes_its_usual_form_or_is_refused(option, good, usual, bad):
    assert repr(option.checked(good)) == repr(usual)
    for value in bad:
        with pytest.raises(ggm.GGMError):
            option.checked(value)


def test_a_pick_keeps_what_is_on_offer_and_fills_in_the_rest():
    one, two = (options.Pick("x", None, LABEL, offered=list, parts=parts) for parts in ((), (LABEL, LABEL)))
    assert (one.among(["a", "b"], "b"), one.among(["a", "b"], "z")) == ("b", "a")
    assert two.among(["a", "b", "c"], ("z", "c")) == ("c", "a")


@pytest.mark.parametrize(
    ("named", "call"),
    [
        ("language", lambda fit: ggm.report(fit, language="fr")),
        ("language", lambda fit: ggm.figure_svg(fit, language="fr")),
        ("most", lambda fit: ggm.missed_edges(fit, -1)),
        ("draws", lambda fit: ggm.recovery_curve(fit.model, "full", [50], draws=0)),
        ("missing", lambda fit: ggm.estimate(fit.sample.correlation, n=88, missing="listwise")),
        ("df", lambda fit: ggm.RadialLaw("normal", 2, df=3)),
    ],
)
def test_an_argument_that_would_have_no_effect_is_named_in_both_languages(named, call):
    with pytest.raises(ggm.GGMError, match=named) as refusal:
        call(ggm.estimate(ggm.load_example("marks")))
    assert named in refusal.value.text("zh")
