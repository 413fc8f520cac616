"""Support's main jobs in a browser: stopping a cheat, and settling a dispute."""

from playwright.sync_api import expect

from tests.clients.console.conftest import PHONE, is_accessible


def search(page, typed):
    page.get_by_role("searchbox").fill(typed)
    page.keyboard.press("Enter")


def test_a_cheat_is_found_suspended_and_ejected_on_a_phone(console, busy_operator):
    cheat, table = busy_operator.acting_for("mallory"), busy_operator.post("tables").ok()["id"]
    cheat.play_out(cheat.post("rounds", amount=500, deal=True).ok())
    cheat.post(f"tables/{table}/join").ok()
    page = console(busy_operator, "players", PHONE, scopes=["read", "support"])
    is_accessible(page)
    search(page, " mall ")
    page.get_by_role("link", name="mallory").click()
    expect(page.get_by_role("img", name="Running result in PLAY")).to_be_visible()
    page.get_by_role("link", name="Suspend").click()
    page.get_by_label("Reason").fill("Collusion")
    is_accessible(page)
    page.get_by_role("button", name="Review").click()
    page.get_by_role("button", name="Suspend").click()
    expect(page.get_by_role("status")).to_have_text("mallory is suspended and ejected.")
    is_accessible(page)
    assert busy_operator.get("players/mallory").ok()["suspension"]["reason"] == "Collusion"
    assert busy_operator.get(f"tables/{table}").ok()["players"] == []


def test_a_disputed_round_is_replayed_checked_and_compensated(console, busy_operator):
    round = busy_operator.get("rounds", player="esi", limit=1).ok()["data"][0]
    page = console(busy_operator, "rounds?player=esi")
    is_accessible(page)
    search(page, f"{round['id']} ")
    expect(page.get_by_text("The check passed")).to_be_visible()
    cards = page.locator(".felt").get_by_role("img")
    expect(cards).to_have_count(len(round["dealer"]["cards"] + round["hands"][0]["cards"]))
    is_accessible(page)
    page.get_by_role("link", name="Start").click()
    expect(cards).to_have_count(0)
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("Step 2 of")).to_be_visible()
    # The focus stays on the button, so that the keyboard can step on.
    expect(page.get_by_role("link", name="Next")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Step 3 of")).to_be_visible()

    page.get_by_role("link", name="Compensate").click()
    page.get_by_label("Amount").fill("2.5")
    page.get_by_label("Reason").fill("The app froze")
    is_accessible(page)
    page.get_by_role("button", name="Review").click()
    page.get_by_role("button", name="Pay").dblclick()
    expect(page.get_by_role("cell", name="The app froze")).to_be_visible()
    paid = busy_operator.get(f"rounds/{round['id']}/adjustments").ok()["data"]
    assert [(each["player"], each["amount"]) for each in paid] == [("esi", 250)]
