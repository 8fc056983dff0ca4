import io
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from PIL import Image

from ggm_core.export.formats import FORMATS
from ggm_core.handout.slides import is_picture, slide_svg
from ggm_core.lessons.route import LECTURE, lesson_at


def texts(svg):
    return [one.text for one in fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def panels_of(address, scene):
    lesson = lesson_at(address)
    return lesson.scenes[scene].draw(lesson.opening().but(scene=scene))


@pytest.mark.parametrize("address", LECTURE)
def test_every_picture_is_drawn_in_colour(address, monkeypatch):
    monkeypatch.setattr("ggm_core.export.formats.PNG_WIDTH", 200)
    for scene in lesson_at(address).scenes:
        for name, panel in panels_of(address, scene).items():
            if is_picture(panel):
                png = FORMATS["png"](slide_svg(panel, {}, "en"))
                pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int)
                assert (np.ptp(pixels, axis=2) > 30).sum() > 40, (scene, name)


def test_a_slide_keeps_the_sets_and_every_named_place():
    assert {"A", "B", "C"} <= set(texts(slide_svg(panels_of("markov", "separation")["network"], {}, "en")))
    terms = panels_of("hammersley-clifford", "mobius")["terms"]
    assert {"1", "13", "1234"} <= set(texts(slide_svg(terms, {}, "en")))
