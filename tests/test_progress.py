import pytest

from ggm_core.progress import Meter, named, shared, stage_of, within
from ggm_core.text import Message

OUTER, INNER = Message("stage.series"), Message("stage.em")


def test_a_stage_survives_every_wrapper_and_the_innermost_is_told():
    told = []
    meter = Meter(within(shared(named(told.append, OUTER), 1, 3)[1], 0, 0.5))
    named(meter.reach, INNER)(0.5)
    meter.pulse()
    meter.reach(0.1)
    assert told == pytest.approx([0.4375] * 3)
    assert [stage_of(fraction) for fraction in told] == [INNER, INNER, OUTER]


def test_stretches_of_no_length_report_nothing_done():
    told = []
    shared(told.append, 0, 0)[1](1.0)
    assert told == [0.0]
