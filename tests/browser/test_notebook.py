"""What a notebook shows, opened from files with no server."""

from dataclasses import asdict

import numpy as np
import pytest
from playwright.sync_api import expect

import ggm_core as ggm
from ggm_core.figures.board import WEB
from ggm_core.figures.labels import RULE, label_boxes

NAMES = ["<b>bold</b>", "<a href=x>y</a>", "</script><u>z", "2", "0", "$a$ &amp; b", "焦虑"]
MODEL = ggm.Gaussian.from_precision(np.eye(7) - 0.4 * (np.eye(7, k=1) + np.eye(7, k=-1)), names=NAMES)


@pytest.fixture
def show(browser, tmp_path):
    """Opens HTML from a file. A script error, or a request for anything else, fails the test."""
    context, file, faults = browser.new_context(offline=True), tmp_path / "page.html", []
    page = context.new_page()

    def watch(request):
        if request.url != file.as_uri() and not request.url.startswith(("data:", "blob:")):
            faults.append(request.url)

    def opened(html):
        file.write_text(html, "utf-8-sig")
        page.goto(file.as_uri())
        return page

    page.on("request", watch)
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield opened
    context.close()
    assert faults == []


def test_the_summary_keeps_names_as_text(show):
    page = show(MODEL._repr_html_())
    assert set(NAMES) <= set(page.locator("svg text").all_text_contents())
    assert set(NAMES) <= set(page.locator("td").all_text_contents())
    assert page.locator("a, u, td b").count() == 0


def test_the_heatmap_keeps_names_as_categories_and_offers_no_upload(show):
    page = show(ggm.heatmap(MODEL, "precision").to_html())
    for axis in "xy":
        expect(page.locator(f".{axis}tick text")).to_have_text(NAMES)
    buttons = page.locator(".modebar-btn").evaluate_all("all => all.map(one => one.dataset.title)")
    assert "Zoom" in buttons and not [title for title in buttons if "Share" in title]
    page.evaluate("Plotly.Fx.hover(document.querySelector('.js-plotly-plot'), {xval: 1, yval: 0})")
    expect(page.locator(".hovertext")).to_have_text(f"{NAMES[0]} — {NAMES[1]}ω = -0.4")


def test_the_network_keeps_names_and_heading_as_text(show):
    drawn = ggm.network(MODEL)
    drawn.heading = "<u>heading</u>"
    page = show(drawn.generate_html())
    expect(page.locator("figcaption")).to_have_text(drawn.heading)
    assert page.evaluate("network.body.data.nodes.map(node => node.label)") == NAMES
    for name in NAMES[:3]:
        place = page.evaluate("name => network.canvasToDOM(network.getPosition(name))", name)
        page.locator("canvas").hover(position=place)
        expect(page.locator(".vis-tooltip")).to_have_text(name)
    assert page.locator("a, u").count() == 0


def test_the_network_shows_itself_and_takes_pyvis_options(show):
    drawn = ggm.network(MODEL)
    drawn.show_buttons(["physics"])
    frame = show(drawn._repr_html_()).frame_locator("iframe")
    expect(frame.locator("#network canvas")).to_be_visible()
    expect(frame.locator("#config")).to_contain_text("physics")


def test_the_board_and_the_exports_offer_a_name_the_same_places(show):
    source = (WEB / "labels.js").read_text("utf-8").replace("import {", "// {").replace("export ", "")
    page, random = show(f"<script>{source}</script>"), np.random.default_rng(0)
    for degree in [*range(8)] * 5:
        point, *neighbours = random.uniform(-100, 100, (degree + 1, 2))
        node = {
            "x": point[0],
            "y": point[1],
            "radius": 12,
            "neighbours": [{"x": x, "y": y} for x, y in neighbours],
        }
        on_screen = page.evaluate(
            "([node, rule]) => labelBoxes(node, 60, 14, rule).map(({x, y, w, h}) => [x, y, w, h])",
            [node, asdict(RULE)],
        )
        np.testing.assert_allclose(on_screen, label_boxes(point, 12, np.array(neighbours), 60, 14))
