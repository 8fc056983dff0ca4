import base64
import io

import numpy as np
from PIL import Image

import ggm_core as ggm


def test_chromium_draws_an_svg_as_the_png_has_it_and_at_its_size(browser):
    picture = ggm.Picture(ggm.estimate(ggm.load_example("wine")), colour="found")
    with browser.new_page() as page:
        for figure in ("network", "precision"):
            svg = base64.b64encode(ggm.figure_svg(picture, figure).encode()).decode()
            page.set_content(f'<img src="data:image/svg+xml;base64,{svg}">')
            files = page.locator("img").screenshot(), ggm.figure_png(picture, figure)
            images = [Image.open(io.BytesIO(one)).convert("RGB") for one in files]
            assert abs(images[0].width - 170 / 25.4 * 96) < 2
            assert np.corrcoef([np.ravel(one.resize((50, 50))) for one in images])[0, 1] > 0.95
