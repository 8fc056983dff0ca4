"""The browser and the driver of the tests, for the benchmarks that need a page."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks import Missing

try:
    from playwright.sync_api import sync_playwright
except ImportError:
    raise Missing('this needs Playwright: pip install -e ".[bench]"') from None

from tests.browser.driver import Visitor, launch, server

__all__ = ["Visitor", "chromium", "server"]


@contextmanager
def chromium() -> Iterator[Any]:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        if browser is None:
            raise Missing("this needs Chromium or Chrome: run `make test`, or set GGM_BROWSER to its path")
        yield browser
