"""Pages in headless Chromium that fail their test on any error or outside request."""

from pathlib import Path

import pytest

from browser import SITE, chromium, serving


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.slow)


# Playwright runs an event loop while it is open, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def site():
    """The address of the built playground."""
    with serving(SITE) as address:
        yield address


@pytest.fixture
def open_page(browser, site):
    """Gives a new page, for the options of Playwright's `new_context`."""
    faults, contexts = [], []

    def is_outside(url):
        return not url.startswith((site, "file:", "data:"))

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def hear(message):
        if message.type in ("error", "warning"):
            faults.append(f"console: {message.text}")

    def open_new(**options):
        context = browser.new_context(**{"locale": "en-GB", **options})
        contexts.append(context)
        context.route(is_outside, refuse)
        page = context.new_page()
        page.on("console", hear)
        page.on("pageerror", lambda error: faults.append(f"page error: {error.stack or error}"))
        return page

    yield open_new
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()
