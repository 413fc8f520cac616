"""The Tables screen in a browser. The page's clock is the test's, so nothing waits for real seconds."""

from playwright.sync_api import expect

from tests.clients.console.conftest import is_accessible
from tests.support.redis_process import wait_until


def run_until(page, locator):
    def is_there():
        page.clock.run_for(3000)
        return locator.count()

    wait_until(is_there, "the page to update")


def test_a_table_keeps_up_to_date_without_taking_focus_and_a_player_is_kicked(console, operator):
    operator.post("games", id="vip", name="VIP", ruleset="classic", currency="PLAY").ok(201)
    page = console(operator, "tables/new")
    page.clock.install()
    page.get_by_label("Name", exact=True).fill("Friday")
    is_accessible(page)
    page.get_by_role("button", name="Open the table").click()
    expect(page.get_by_text("This updates by itself")).to_be_visible()
    table = "tables/" + operator.get("tables").ok()["data"][0]["id"]

    operator.token_for("ann").post(f"{table}/join").ok()
    kick = page.get_by_role("link", name="Kick ann")
    run_until(page, kick)
    kick.focus()
    focused = kick.element_handle()
    operator.token_for("bob").post(f"{table}/join").ok()
    run_until(page, page.get_by_role("link", name="Kick bob"))
    assert focused.evaluate("link => link === document.activeElement")
    is_accessible(page)

    page.keyboard.press("Enter")
    page.get_by_role("button", name="Kick the player").click()
    expect(page.get_by_text("ann has been kicked")).to_be_visible()
    assert [seat["player"] for seat in operator.get(table).ok()["players"]] == ["bob"]
    page.get_by_role("link", name="Tables", exact=True).click()
    expect(page.get_by_role("row", name="Friday")).to_contain_text("1 of 5")
    is_accessible(page)


def test_updates_stop_when_asked_and_when_the_session_ends(console, operator):
    page = console(operator, "tables")
    page.clock.install()
    page.reload()
    page.get_by_role("button", name="Stop updating").click()
    page.evaluate(
        "() => { const real = fetch; window.asked = 0; window.fetch = (...all) => (asked++, real(...all)); }"
    )
    page.clock.run_for(120_000)
    assert page.evaluate("asked") == 0

    page.context.clear_cookies()
    page.get_by_role("button", name="Keep updating").click()
    run_until(page, page.get_by_text("Your session has ended"))
    page.clock.run_for(120_000)
    assert page.evaluate("asked") == 1
