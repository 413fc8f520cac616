"""The lobby, and games that the operator changes, disables and pauses while people play."""

import pytest
from playwright.sync_api import expect

from tests.clients.browser.conftest import PHONE, install_clock, table_of
from tests.clients.browser.player import passes_axe
from tests.support.redis_process import wait_until

MARKUP = '<img src=x onerror="alert(1)"> & <b>more</b>'


@pytest.fixture(autouse=True)
def games(operator):
    operator.post("games", id="low", name="Low stakes", ruleset="classic", currency="PLAY").ok()
    high = {"ruleset": "classic", "currency": "GEMS", "rules": {"min_bet": 5000}, "hints": False}
    operator.post("games", id="high", name=MARKUP, **high).ok()
    social = {"ruleset": "friends", "currency": "PLAY", "bank": "players"}
    rake = {"basis_points": 333, "cap": 60}
    operator.post("games", id="social", name="Kitchen table", rules={"rake": rake}, **social).ok()


def change(operator, game, **changes):
    return operator.patch(f"games/{game}", **changes).ok()


def test_a_token_for_several_games_opens_on_a_lobby_that_leads_back_to_an_open_round(play, operator):
    operator.transfer("ann", "in", 20_000, currency="GEMS").ok()
    operator.stack("TS 9H", dealer="TD 7C", player="ann")
    ann = play(terms={"games": ["low", "high", "social"]}, device=PHONE)
    expect(ann.page.locator(".listing strong")).to_have_text(["Low stakes", MARKUP, "Kitchen table"])
    high = ann.page.get_by_role("button", name=MARKUP)
    expect(high).to_contain_text("You have 200 GEMS")
    assert ann.fits_the_screen()
    passes_axe(ann.page)
    high.click()
    ann.bet(100)
    ann.press("Deal")
    ann.is_told("Your turn: 19")
    expect(ann.button("Hint")).to_have_count(0)

    ann.page.get_by_role("link", name="Games").click()
    expect(ann.page.get_by_text(f"You have 100 GEMS in an unfinished round of {MARKUP}.")).to_be_visible()
    ann.press("Go to that round", "Stand")
    ann.sees_balance("300")
    assert operator.get("rounds").ok()["data"][0]["game"] == "high"


def test_one_game_opens_at_once_and_the_address_can_name_one(play, operator):
    for ann in (play(terms={"games": ["low"]}), play(fragment="&game=low", terms={"games": ["high", "low"]})):
        expect(ann.page.locator(".placard")).to_contain_text("Low stakes")
    ann = play(fragment="&game=social", terms={"games": ["high", "low"]})
    expect(ann.alert).to_contain_text("Your sign-in is not for the game “social”.")
    ann.page.get_by_role("link", name="Go to your games").click()
    expect(ann.page.locator(".listing")).to_have_count(2)
    change(operator, "high", enabled=False)
    ann.comes_back_to_the_tab()
    expect(ann.page.locator(".listing strong")).to_have_text(["Low stakes"])


def test_a_bet_on_rules_that_have_changed_is_not_placed_and_the_change_is_shown(play, operator):
    operator.stack("TS 9H", dealer="TD 7C", player="ann")
    ann = play(terms={"games": ["low"]})
    ann.bet(10)
    ruleset = change(operator, "low", rules={"blackjack_pays": [6, 5]})["ruleset"]
    ann.press("Deal")
    expect(ann.dialog.get_by_role("list", name="From now on")).to_contain_text("6 to 5")
    expect(ann.dialog.get_by_role("list", name="No longer")).to_contain_text("3 to 2")
    assert operator.get("rounds").ok()["data"] == []
    passes_axe(ann.page)
    ann.press("Play on")
    ann.bet(10)
    ann.press("Deal")
    ann.is_told("Your turn: 19")
    assert operator.get("rounds").ok()["data"][0]["ruleset"] == ruleset


@pytest.mark.parametrize("reloads", [False, True])
def test_an_open_round_keeps_its_rules_and_no_bet_repeats_until_the_new_ones_are_seen(
    play, operator, reloads
):
    operator.stack("TS 9H", dealer="TD 7C", player="ann")
    ann = play(terms={"games": ["low"]})
    ann.repeat.check()
    ann.bet(10)
    ann.press("Deal")
    ann.is_told("Your turn: 19")
    change(operator, "low", rules={"min_bet": 2500})
    if reloads:
        ann.page.reload()
    ann.press("Stand")
    ann.is_told("You win 10. The rules have changed.")
    expect(ann.page.locator(".placard strong")).to_contain_text("1 \u2013")
    expect(ann.button("Deal")).to_have_count(0)
    ann.press("See the new rules", "Play on")
    expect(ann.page.locator(".placard strong")).to_contain_text("25 \u2013")
    ann.sees_bet("0")


def test_a_table_shows_the_rake_and_then_its_new_rules_before_the_next_bet(play, operator):
    table, bob = table_of(operator, "bob", "ann", game="social"), operator.acting_for("bob")
    operator.stack("TS 9H", dealer="TD 7C", table=table)
    round = operator.acting_for("ann").post("rounds", table=table, amount=1000, deal=True).ok()
    ann = play(fragment=f"&table={table}", terms={"games": ["social"]})
    ann.press("Stand")
    ann.is_told("Waiting for Bob.")
    change(operator, "social", rules={"min_bet": 2500})
    bob.act(round, "stand").ok()
    ann.is_told("You win 9.67, after a rake of 0.33. The rules have changed.")
    ann.sees_balance("1,009.67")
    ann.press("History")
    ann.dialog.locator("summary", has_text="Kitchen table").click()
    expect(ann.dialog).to_contain_text("after a rake of 0.33")
    ann.press("Close")

    bob.post("rounds", table=table).ok()
    expect(ann.page.locator(".placard strong")).to_contain_text("25 \u2013")
    ann.press("See the new rules")
    expect(ann.dialog.get_by_role("list", name="From now on")).to_contain_text("25")
    ann.press("Play on")
    expect(ann.button("See the new rules")).to_have_count(0)


def test_opening_a_round_at_a_table_names_the_rules_that_were_seen(play, operator):
    table = table_of(operator, "ann", game="low")
    operator.stack("AS KH", dealer="9D 7C", table=table)
    operator.acting_for("ann").post("rounds", table=table, amount=1000, deal=True).ok()
    polls = []
    ann = play(
        fragment=f"&table={table}",
        prepare=lambda page: page.route("**/events?after=*", lambda poll: polls.append(poll), times=1),
    )
    ann.is_told("You win 15.")
    change(operator, "low", rules={"min_bet": 2500})
    ann.press("Next round", "Play on")
    assert len(operator.get("rounds").ok()["data"]) == 1
    polls.pop().continue_()
    ann.press("Next round")
    ann.bet(5, "your box 1")
    ann.sees_bet("25", "your box 1")


def test_a_disabled_game_says_so_until_it_is_enabled(play, operator):
    ann = play(terms={"games": ["low"]})
    ann.bet(10)
    change(operator, "low", enabled=False)
    ann.press("Deal")
    ann.is_told("This game takes no new rounds just now.")
    expect(ann.button("Deal")).to_be_disabled()
    change(operator, "low", enabled=True)
    ann.comes_back_to_the_tab()
    expect(ann.button("Deal")).to_be_enabled()
    expect(ann.alert).to_be_empty()


def test_a_pause_is_shown_as_text_lets_the_round_end_and_goes_by_itself(play, operator):
    operator.stack("TS 9H", dealer="TD 7C", player="ann")
    ann = play(device=PHONE)
    ann.bet(10)
    ann.press("Deal")
    ann.is_told("Your turn: 19")
    operator.post("maintenance", message=MARKUP + "x" * 400).ok()
    ann.press("Stand")
    ann.is_told("You win 10.")
    ann.bet(10)
    ann.press("Deal")
    pause = ann.page.get_by_role("region", name="Maintenance")
    expect(pause).to_contain_text(f"Play is paused. {MARKUP}")
    expect(ann.button("Deal")).to_be_disabled()
    expect(ann.button("Deal")).to_be_in_viewport(ratio=1)
    passes_axe(ann.page)
    at_lobby = play("bob", terms={"games": ["low", "high"]})
    expect(at_lobby.page.get_by_role("region", name="Maintenance")).to_be_visible()

    operator.delete("maintenance").ok()
    expect(pause).to_have_count(0)
    expect(ann.button("Deal")).to_be_enabled()
    ann.sees_bet("10")
    assert len(operator.get("rounds").ok()["data"]) == 1


def test_a_page_that_nobody_touches_learns_of_a_pause(play, operator):
    ann = play(prepare=install_clock)
    ann.sees_balance("1,000")
    operator.post("maintenance", message="Back soon.").ok()
    pause = ann.page.get_by_role("region", name="Maintenance")
    wait_until(lambda: ann.page.clock.fast_forward(10_000) or pause.count(), "the pause to be shown", 120)
    expect(pause).to_contain_text("Back soon.")


def test_a_new_token_leaves_the_lobby_and_a_half_typed_code_as_they_are(play, operator):
    terms = {"games": ["low", "social"]}
    ann = play(terms=terms)
    ann.press("Join with a code")
    ann.dialog.get_by_label("Table code").fill("K7MP")
    token = operator.token_for("ann", **terms).secret
    with ann.page.expect_request("**/v1/me/access"):
        ann.page.evaluate("(token) => { location.hash = `token=${token}` }", token)

    sent = []
    ann.page.on("request", lambda request: request.url.endswith("/maintenance") and sent.append(request))

    def uses_the_new_token():
        ann.comes_back_to_the_tab()
        return any(request.headers["authorization"].endswith(token) for request in sent)

    wait_until(uses_the_new_token, "the new token to be used", 120)
    expect(ann.dialog.get_by_label("Table code")).to_have_value("K7MP")
