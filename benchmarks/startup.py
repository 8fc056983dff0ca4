"""From the command to the first drawn page, against the plain app of the redraw benchmark."""

import time
from statistics import median
from typing import Any

from benchmarks.apps import command
from benchmarks.browser import Visitor, chromium, server
from benchmarks.table import figure, header, row

REPEATS = 7
DRAWN = """() => document.querySelectorAll('.js-plotly-plot .hm').length === 3
  && (window.networkDrawn || document.querySelector('.ggm-board[data-drawn]'))"""


def start(browser: Any, *how: tuple[str, ...]) -> tuple[float, float]:
    """Seconds until the server answers, and until a browser with an empty cache has drawn the page."""
    user, began = Visitor(browser, ""), time.perf_counter()
    with server(*how) as (address, _):
        listening = time.perf_counter() - began
        user.page.goto(address, wait_until="commit")
        user.page.wait_for_function(DRAWN)
        drawn = time.perf_counter() - began
        user.context.close()
    return listening, drawn


def main() -> None:
    with chromium() as browser:
        rounds = [(start(browser), start(browser, command("plain"))) for _ in range(REPEATS)]
    header("Until", "`ggm`, s", "Plain app, s", "Times faster")
    for moment, title in enumerate(("The server answers", "The first page is drawn")):
        ours, plain = (median(one[way][moment] for one in rounds) for way in (0, 1))
        row(title, figure(ours), figure(plain), figure(plain / ours))
