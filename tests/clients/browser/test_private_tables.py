"""Friends start a private table, and join it by its code."""

from playwright.sync_api import expect

from tests.clients.browser.conftest import PHONE
from tests.clients.browser.player import Player


def test_live_friends_need_only_a_token_for_a_game_that_players_bank(visit, server, live_operator):
    social = {"ruleset": "friends", "currency": "GEMS", "bank": "players"}
    live_operator.post("games", id="social", name="Kitchen table", **social).ok()

    limits = []

    def note_limit(request):
        if request.url.endswith("/join"):
            limits.append(request.post_data_json["bank_limit"])

    def watch(page):
        page.on("request", note_limit)

    def arrive(player):
        live_operator.transfer(player, "in", 50_000, currency="GEMS").ok()
        token = live_operator.token_for(player, games=["social"], display_name=player.title())
        return visit(f"{server.url}/play#token={token.secret}", PHONE, prepare=watch)

    ann = arrive("ann")
    ann.dialog.get_by_label("Table name").fill("Friday night")
    ann.dialog.get_by_label("Most to risk as the bank").fill("200")
    ann.press("Start a private table")
    first_code = ann.page.get_by_label("Table code").input_value()
    ann.press("Invite", "Replace the code")
    expect(ann.dialog.get_by_label("Table code")).not_to_have_value(first_code)
    code = ann.dialog.get_by_label("Table code").input_value()
    ann.press("Close")

    bob = arrive("bob")
    bob.press("I have a code")
    bob.dialog.get_by_label("Table code").fill(first_code)
    bob.dialog.get_by_label("Most to risk as the bank").fill("75")
    bob.press("Join the table")
    expect(bob.dialog).to_contain_text("No open table has that code.")
    bob.dialog.get_by_label("Table code").fill(code.lower())
    bob.press("Join the table")
    expect(bob.page.locator(".placard")).to_contain_text("Friday night")
    expect(ann.seat(2)).to_contain_text("Bob")
    (table,) = live_operator.get("tables").ok()["data"]
    assert (table["private"], table["game"]) == (True, "social")
    assert limits == [20_000, 0, 0, 7500]


def test_a_guest_of_the_demo_can_try_one_with_a_second_guest(visit, printed_link):
    ann = visit(printed_link)
    ann.press("Friends")
    ann.dialog.get_by_label("Your name").fill("Ann")
    ann.dialog.get_by_label("Who may join").select_option("Only with a code")
    ann.press("Start a table")
    code = ann.page.get_by_label("Table code").input_value().replace("-", "")

    stranger = visit(ann.page.url)
    expect(stranger.alert).to_contain_text("There is no such table")

    with ann.page.context.expect_page() as opened:
        ann.page.get_by_role("link", name="Try it as a second guest").click()
    bob = Player(opened.value)
    expect(bob.dialog.get_by_label("Table code")).to_have_value(code)
    assert code not in bob.page.url
    bob.dialog.get_by_label("Your name").fill("Bob")
    bob.press("Join the table")
    expect(ann.seat(2)).to_contain_text("Bob")
