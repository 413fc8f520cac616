"""Tournaments and free bets in a browser."""

from playwright.sync_api import expect

from tests.clients.console.conftest import is_accessible
from tests.clients.console.test_tables import run_until
from tests.free_bets import grants
from tests.games import lobby
from tests.tournaments import cup


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def fill(page, typed):
    for label, text in typed.items():
        page.get_by_label(label, exact=True).fill(text)
    is_accessible(page)


def test_a_tournament_is_created_watched_and_ended_without_a_cheat(console, operator):
    lobby.create(operator, currency="PLAY").ok()
    page = console(operator, "promotions")
    page.clock.install()
    press(page, "New tournament", "link")
    terms = {"Buy-in, in chips": "5", "Starting chips": "100", "Ends (UTC)": "2099-01-01T20:00"}
    fill(page, terms | {"Name": "Friday night", "Prizes": "60%\n20\n3-5: 2", "Id": "cup"})
    press(page, "Review")
    expect(page.get_by_role("row", name="The house")).to_contain_text("Keeps 174 PLAY")
    is_accessible(page)
    press(page, "Create the tournament")
    expect(page.get_by_text("Nobody has joined.")).to_be_visible()

    for player, net in (("ann", 2000), ("bob", 1000)):
        cup.join(operator.acting_for(player), display_name=player.title()).ok()
        cup.play(operator, player, net)
    run_until(page, page.get_by_role("row", name="2 bob Bob 110"))
    is_accessible(page)
    press(page, "Disqualify ann", "link")
    fill(page, {"Reason": "Two accounts"})
    press(page, "Review")
    press(page, "Disqualify")
    press(page, "End it now", "link")
    press(page, "End it now")
    expect(page.get_by_role("row", name="1 bob")).to_contain_text("6 PLAY")
    assert cup.standings(operator, "player", "prize") == [("bob", 600)]
    is_accessible(page)
    press(page, "Promotions", "link")
    is_accessible(page)
    press(page, "What they cost", "link")
    press(page, "Last 7 days", "link")
    expect(page.get_by_role("row", name="Friday night")).to_contain_text("Keeps 4 PLAY")
    is_accessible(page)


def test_a_tournament_is_cancelled_from_a_players_entry(console, operator):
    cup.create(operator, "ann")
    page = console(operator, "players/ann")
    page.get_by_role("link", name="ent_").first.click()
    expect(page.get_by_role("row", name="Tournament buy-in")).to_be_visible()
    is_accessible(page)
    press(page, "The cup", "link")
    press(page, "Cancel it", "link")
    is_accessible(page)
    press(page, "Cancel the tournament")
    expect(page.get_by_text("The tournament is cancelled.")).to_be_visible()
    assert cup.entry_of(operator.acting_for("ann"))["refund"] == 500


def test_free_bets_are_granted_to_a_pasted_list_and_one_players_are_revoked(console, operator):
    lobby.create(operator, currency="PLAY").ok()
    for player in ("ann", "bob"):
        operator.get(f"players/{player}").ok()
    page = console(operator, "promotions/free-bets")
    press(page, "Grant free bets", "link")
    terms = {"Number of bets": "3", "Each bet, in chips": "10", "Expires (UTC)": "2099-01-01T00:00"}
    fill(page, terms | {"Promotion": "spring", "Players' ids": "\ufeffplayer_id\r\nann\r\n\r\nbob, ann"})
    press(page, "Review")
    expect(page.get_by_text("6 free bets, with stakes of 60 PLAY")).to_be_visible()
    is_accessible(page)
    press(page, "Grant the free bets")
    expect(page.get_by_role("region", name="No player has this id")).to_have_text("player_id")
    is_accessible(page)
    press(page, "See the promotion", "link")
    is_accessible(page)

    press(page, "bob", "link")
    is_accessible(page)
    press(page, "Revoke", "link")
    press(page, "Revoke the free bets")
    expect(page.get_by_text("The free bets are revoked.")).to_be_visible()
    assert [[*grants.remaining(operator.acting_for(each)).values()] for each in ("ann", "bob")] == [[3], []]
