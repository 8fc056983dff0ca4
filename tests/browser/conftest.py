import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Visitor, launch, server


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        found = launch(playwright)
        if found is None:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("no Chromium or Chrome: run `make test`, or set GGM_BROWSER to its path")
        yield found


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("w") as stream, server(log=stream) as (found, _):
        yield found
    assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture
def visit(browser, address):
    """Opens a page as a new visitor. A script error or a request to another host fails the test."""
    visitors = []

    def opened(path="", board=True, **options):
        visitors.append(Visitor(browser, address, **options))
        return visitors[-1].open(path, board)

    yield opened
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
