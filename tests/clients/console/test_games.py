"""The Games screen in a browser."""

from playwright.sync_api import expect

from tests.clients.console.conftest import is_accessible


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_game_is_created_and_given_a_player_edge_on_purpose(console, live_operator):
    page = console(live_operator, "games")
    page.get_by_role("link", name="New game").click()
    page.get_by_label("Name", exact=True).fill("High rollers")
    page.get_by_label("Id", exact=True).fill("high")
    page.get_by_label("Currency").fill("GOLD")
    page.get_by_label("Minimum bet").fill("25")
    page.get_by_label("Dealer hits soft 17").check()
    page.get_by_text("Pair bet", exact=True).click()
    page.get_by_label("Two cards of the same rank").fill("11")
    is_accessible(page)
    press(page, "Review")
    expect(page.get_by_role("row", name="Pair bet")).to_contain_text("11.254%")
    press(page, "Create the game")
    expect(page.get_by_role("heading", level=1)).to_have_text("High rollers")

    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Blackjack pays").fill("2 to 1")
    press(page, "Review")
    expect(page.get_by_role("row", name="Main bet")).to_contain_text("Favours the player")
    is_accessible(page)
    page.get_by_label("I mean to give players the edge").check()
    page.get_by_role("button", name="Save the game").dblclick()
    expect(page.get_by_text("Version 2 by Dana")).to_be_visible()
    is_accessible(page)
    game = live_operator.get("games/high").ok()
    assert (game["version"], game["rules"]["min_bet"], game["rules"]["blackjack_pays"]) == (2, 2500, [2, 1])


def test_an_untouched_form_changes_nothing_and_play_is_paused(console, operator):
    rules = {"units_per_chip": 3}
    game = operator.post(
        "games", id="odd", name=" Odd\none\0 ", ruleset="friends", currency="PLAY", rules=rules
    ).ok(201)
    page = console(operator, "games/odd/edit")
    press(page, "Review")
    expect(page.get_by_text("nothing was saved")).to_be_visible()
    assert operator.get("games/odd").ok() == game

    page.get_by_role("link", name="Games", exact=True).click()
    page.get_by_role("link", name="Pause all play").click()
    press(page, "Review")
    press(page, "Pause all play")
    expect(page.get_by_text("All play is paused")).to_be_visible()
    is_accessible(page)
    assert operator.get("maintenance").ok()["paused"]
