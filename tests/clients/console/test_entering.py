"""Signing in to the console in a browser."""

from playwright.sync_api import expect

from tests.clients.console.conftest import is_accessible


def test_a_link_to_a_page_survives_signing_in_with_a_key(visit, studio, busy_operator):
    wanted = f"{studio.server.url}/console/time-zone?from=ticket"
    page = visit(wanted).page
    is_accessible(page)
    page.get_by_label("Your API key").fill(busy_operator.secret)
    page.keyboard.press("Enter")
    expect(page).to_have_url(wanted)
    assert page.evaluate("document.cookie") == ""


def test_signing_out_ends_the_session(console, operator):
    page = console(operator, "sign-out")
    is_accessible(page)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Your API key")).to_be_visible()
    page.get_by_role("link", name="Blackjack console").click()
    expect(page.get_by_label("Your API key")).to_be_visible()
