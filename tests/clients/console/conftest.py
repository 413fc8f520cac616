"""The console in Chromium. Any script error or breach of the page's policy fails its test.

`console(operator)` opens it for an operator with no history. `console(busy_operator)` has a day of play.
"""

import pytest

from blackjack.store.keys import Book
from tests.clients.browser.conftest import DESKTOP, visit  # noqa: F401
from tests.clients.browser.player import passes_axe
from tests.clients.console.day import play_a_day
from tests.console.conftest import live_operator, operator, other_operator, redis, studio  # noqa: F401

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
BUSY_BOOK = Book.of("acme", live=False)


@pytest.fixture(scope="package")
def busy_operator(studio):  # noqa: F811
    """Its day of play is in the archive. Tests share it, so one that changes much should use `operator`."""
    client = studio.operator("acme")
    play_a_day(studio, client.secret)
    studio.caught_up(BUSY_BOOK)
    return client


@pytest.fixture
def console(visit):  # noqa: F811
    """Gives Playwright's page, signed in as Dana and at `path` under /console. `link` may have `scopes`."""

    def console(client, path="", device=DESKTOP, **link):
        page = visit(client.post("console/links", **{"name": "Dana"} | link).ok(201)["url"], device).page
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="Sign out").wait_for()
        if path:
            page.goto(f"http://127.0.0.1:{client.port}/console/{path}")
        return page

    return console


def is_accessible(page):
    """The page passes axe, and does not scroll sideways on a phone."""
    passes_axe(page)
    size = page.viewport_size
    page.set_viewport_size(PHONE["viewport"])
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    page.set_viewport_size(size)
