import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import QUIET, find_chromium, serving
from tests.browser.waiting import watch
from tests.making import unavailable

TIMEOUT = 60_000  # milliseconds
expect.set_options(timeout=TIMEOUT)


@pytest.fixture(scope="module")
def browser():
    if not (found := find_chromium()):
        unavailable("no Chromium or Chrome on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture
def new_page(browser):
    """Opens a page in a fresh profile. A request to any other host is refused, and fails the test."""
    contexts, outside = [], []

    def note(request):
        if re.match(r"https?://(?!127\.0\.0\.1:)", request.url):
            outside.append(request.url)

    def opener(**options):
        context = browser.new_context(**{"viewport": {"width": 1400, "height": 1100}} | options)
        context.set_default_timeout(TIMEOUT)
        context.on("request", note)
        context.on("page", watch)
        contexts.append(context)
        return context.new_page()

    yield opener
    for context in contexts:
        context.close()
    assert not outside


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """The address of a running app with a store of its own."""
    with serving(SLOPEWISE_STORE=str(tmp_path_factory.mktemp("store"))) as server:
        yield server.url
