"""The front page, /play and /docs, behind a proxy that serves them under a path prefix."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.client import Client
from tests.support.reverse_proxy import reverse_proxy
from tests.support.server import Server

PREFIX = "/games/casino"
# The server's environment, whether the proxy removes the prefix, and the headers that it adds.
SET_UPS = {
    "SCRIPT_NAME": ({"SCRIPT_NAME": f"{PREFIX}/"}, False, {}),
    "X-Forwarded-Prefix": ({"BLACKJACK_PROXIES": "1"}, True, {"X-Forwarded-Prefix": PREFIX}),
    "the service is not told": ({}, True, {}),
}


@pytest.fixture(scope="module", params=SET_UPS)
def behind_proxy(request):
    """The front page's address, and the printed key for calling the server directly."""
    env, removes_prefix, headers = SET_UPS[request.param]
    with (
        Server(None, workers=1, env=env, args=["--demo"]) as server,
        reverse_proxy(server.port, PREFIX, removes_prefix=removes_prefix, headers=headers) as url,
    ):
        yield url if env else f"{url}/", Client(server.port, re.search(r"KEY=(\S+)", server.log())[1])


def test_a_guest_plays_a_hand_and_gets_a_link_to_a_table(visit, behind_proxy):
    url, operator = behind_proxy
    guest = visit(url)
    guest.page.get_by_role("link", name="Play A table in your browser").click()
    guest.sees_bet("0")
    identity = guest.page.evaluate(f"JSON.parse(sessionStorage['blackjack{PREFIX}.identity'])")
    operator.stack("AS KH", dealer="9D 7C", player=identity["player"])
    guest.bet(100)
    guest.press("Deal")
    guest.sees_balance("1,150")

    guest.press("Friends")
    guest.dialog.get_by_label("Your name").fill("Ann")
    guest.press("Start a table")
    link = guest.page.get_by_role("link", name="Try it as a second guest")
    assert link.evaluate("link => link.href").startswith(f"{url.rstrip('/')}/play#")
    with guest.page.context.expect_page() as opened:
        link.click()
    expect(opened.value.get_by_role("group", name="Seat 1")).to_contain_text("Ann")


def test_try_it_out_deals_a_round(visit, behind_proxy):
    url, operator = behind_proxy
    operator.stack("TS 9H", dealer="TD 8C", player="ann")
    # A new worker builds the contract at its first request for it, which the browser should not wait for.
    operator.get("/openapi.json").ok()
    page = visit(url).page
    page.get_by_role("link", name="API docs").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    key = page.locator(".auth-container").filter(has_text="sk_test_")
    key.get_by_role("textbox").fill(operator.secret)
    key.locator("button.authorize").click()
    key.get_by_role("button", name="Close").click()

    operation = page.locator("#operations-rounds-create_round")
    operation.get_by_text("Create a round").click()
    operation.get_by_placeholder("Player-Id").fill("ann")
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".request-url pre")).to_have_text(f"{url.rstrip('/')}/v1/rounds")
    shown = json.loads(operation.locator(".live-responses-table .highlight-code pre").inner_text())
    assert shown["hands"][0]["cards"] == ["TS", "9H"]
