"""Tournaments and free bets, and keeping both apart from the player's own money."""

import pytest
from playwright.sync_api import expect

from tests.clients.browser.conftest import PHONE
from tests.clients.browser.player import passes_axe
from tests.clients.browser.test_frames import Parent
from tests.clients.browser.test_screens import EVERYTHING, sees_at_every_size
from tests.free_bets import grants
from tests.games import lobby
from tests.tournaments import cup

MARKUP = "<b>Bob</b> & co"
ONE_GAME = {"games": ["vip"]}


def stack(operator, hand, draws="", player="ann"):
    operator.stack(hand, dealer="TD 7C", draws=draws, player=player)


def balance(operator):
    return operator.acting_for("ann").get("me").ok()["balances"]["PLAY"]["available"]


def sees_readings(player, *texts):
    for text in texts:
        expect(player.page.locator(".banner")).to_contain_text(text)


def opens_offer(player, name):
    player.page.get_by_role("button", name=name).click()


def test_a_tournament_from_the_lobby_to_its_prize(play, operator):
    cup.create(operator, rounds=2)
    lobby.create(operator, "other").ok()
    cup.join(operator.acting_for("bob"), display_name=MARKUP).ok(201)
    cup.play(operator, "bob", 500)
    before = balance(operator)
    ann = play(terms={"games": ["vip", "other"]}, device=PHONE)
    expect(ann.page.get_by_role("button", name="The cup")).to_contain_text(
        "Buy-in 5 PLAY · 100 chips · 2 rounds Prizes: 10 PLAY, 3.01 PLAY"
    )
    passes_axe(ann.page)
    opens_offer(ann, "The cup")
    ann.page.get_by_label("Your name").fill("Ann")
    expect(ann.button("Pay 5 PLAY and join")).to_be_enabled()
    passes_axe(ann.page)
    assert balance(operator) == before
    ann.press("Pay 5 PLAY and join")
    expect(ann.page.locator(".balance")).to_have_text("Tournament chips 100")
    sees_readings(ann, "Rounds left 2", "Rank None", "days")

    stack(operator, cup.WIN)
    ann.bet(25)
    ann.press("Deal")
    ann.is_told("Your turn: 19")
    ann.page.reload()
    ann.sees_moves("Hit", "Stand", "Double +25")
    ann.sees_balance("75")
    expect(ann.page.locator(".elsewhere")).to_have_count(0)
    sees_at_every_size(ann, f"{EVERYTHING}, .reading")
    passes_axe(ann.page)
    ann.press("Stand")
    ann.is_told("You win 25 in chips.")
    sees_readings(ann, "Rounds left 1", "Rank 1st")
    stack(operator, cup.LOSS)
    ann.bet(5)
    ann.press("Deal", "Stand")
    ann.is_told("You have played all your rounds. You are 1st for now")
    ann.sees_moves("See the standings", "Back to the games")
    ann.press("See the standings")
    expect(ann.dialog.locator("tbody tr")).to_have_text(["1Ann (you)1200", f"2{MARKUP}1051"])
    passes_axe(ann.page)
    ann.press("Close", "History")
    expect(ann.dialog).to_contain_text("in its chips, not money")
    expect(ann.dialog.locator("summary .net")).to_have_text(["\N{MINUS SIGN}5", "+25"])
    ann.press("Close", "Fairness")
    expect(ann.dialog).to_contain_text("The hash is the one that this tab noted")
    expect(ann.dialog).to_contain_text(cup.entry_of(operator.acting_for("ann"))["next_server_seed_hash"])
    ann.press("Close")

    cup.end(operator)
    ann.comes_back_to_the_tab()
    ann.is_told("The tournament is over. You came 1st, and won 10 PLAY.")
    assert balance(operator) == before - 500 + 1000
    ann.press("Back to the games")
    expect(ann.page.get_by_role("button", name="The cup")).to_contain_text("You came 1st, and won 10 PLAY.")


@pytest.mark.parametrize(
    ("happens", "words"),
    [
        (lambda operator: cup.disqualify(operator, "ann").ok(), "You have been disqualified"),
        (
            lambda operator: (operator.post("tournaments/cup/cancel").ok(), cup.await_over(operator)),
            "The tournament was cancelled. Your buy-in of 5 PLAY has been refunded.",
        ),
        (cup.end, "so your hand was finished for you. The tournament is over. You came 1st"),
    ],
    ids=["disqualified", "cancelled", "ended"],
)
def test_a_second_tab_resumes_a_tournaments_round_and_says_what_cut_it_short(play, operator, happens, words):
    cup.create(operator, "ann")
    cup.deal(operator, "ann").ok(201)
    ann = play(terms=ONE_GAME)
    ann.is_told("Your turn: 19")
    expect(ann.page.locator(".balance")).to_have_text("Tournament chips 90")
    happens(operator)
    ann.comes_back_to_the_tab()
    ann.is_told(words)
    ann.sees_moves("See the standings", "Back to the games")


def test_a_game_for_money_mentions_a_tournament_but_takes_nothing_from_it(play, operator):
    cup.create(operator, "ann")
    cup.play(operator, "ann", -9900)
    ann = play(fragment="&tournament=cup", terms=ONE_GAME)
    ann.repeat.check()
    stack(operator, cup.LOSS)
    ann.bet(1)
    ann.press("Deal", "Stand")
    ann.is_told("You have too few chips for another bet.")
    ann.press("Back to the games")
    ann.is_told("Choose a chip")
    expect(ann.repeat).not_to_be_checked()
    ann.press("History")
    expect(ann.dialog).to_contain_text("You have not finished a round yet.")
    # History has read the open rounds by now, and the buy-in is not taken for one.
    expect(ann.page.locator(".elsewhere")).to_have_text(["For you: 1 tournament.See offers"])


def test_no_bet_of_money_is_waiting_after_a_tournament(play, operator):
    cup.create(operator, "ann", rounds=1)
    ann = play(terms=ONE_GAME)
    ann.repeat.check()
    stack(operator, grants.PUSH)
    ann.bet(5)
    ann.press("Deal", "Stand")
    ann.sees_bet("5")
    ann.press("See offers")
    opens_offer(ann, "The cup")
    sees_readings(ann, "Rounds left 1")
    stack(operator, cup.WIN)
    ann.bet(1)
    ann.press("Deal", "Stand", "Back to the games")
    expect(ann.page.locator(".banner")).to_have_count(0)
    ann.sees_bet("0")
    expect(ann.button("Deal")).to_be_disabled()


def test_a_buy_in_that_the_token_cannot_reach_is_mentioned(play, operator):
    cup.create(operator, "ann")
    lobby.create(operator, "other").ok()
    ann = play(terms={"games": ["other"]})
    expect(ann.page.locator(".elsewhere")).to_have_text(
        "You have 5 in a round or a tournament that this sign-in cannot open."
    )


def test_a_link_to_a_tournament_asks_first_and_says_when_the_buy_in_is_too_much(play, operator):
    cup.create(operator, buy_in=balance(operator) + 100, starts_at="2098-01-01T00:00:00Z")
    ann = play(fragment="&tournament=cup", terms=ONE_GAME)
    pay = ann.dialog.get_by_role("button", name="and join")
    pay.click()
    expect(ann.dialog).to_contain_text("Your balance does not cover the buy-in")
    operator.transfer("ann", "in", 100).ok()
    pay.click()
    ann.is_told("You have joined. Play starts on")
    sees_readings(ann, "Starts in")
    expect(ann.button("Deal")).to_have_count(0)


def test_free_bets_say_what_they_really_paid_and_never_turn_into_real_stakes(play, operator):
    grants.give(operator, count=3)
    before = balance(operator)
    ann = play(terms=ONE_GAME, device=PHONE)
    ann.repeat.check()
    stack(operator, grants.PUSH)
    ann.bet(5)
    ann.press("Deal", "Stand")
    ann.sees_bet("5")
    ann.press("See offers")
    passes_axe(ann.page)
    opens_offer(ann, "3 free bets of 10")
    sees_readings(ann, "Its stake is not returned.", "Bets left 3")
    ann.sees_moves("Deal free bet")
    expect(ann.page.locator("button.spot")).to_have_count(0)
    for hand, words, left in [
        (grants.PUSH, "A push. You get the free bet back.", 3),
        (grants.WIN, "You win 10.", 2),
        (grants.LOSS, "The free bet is lost, at no cost to you.", 1),
    ]:
        stack(operator, hand)
        ann.press("Deal free bet", "Stand")
        ann.is_told(words)
        sees_readings(ann, f"Bets left {left}")
    assert balance(operator) == before + 1000

    stack(operator, "5S 5H", draws="2D")
    ann.press("Deal free bet")
    ann.is_told("A double or split costs 10 of your own money.")
    ann.page.reload()
    expect(ann.button("Double")).to_have_text("Double +10 yours")
    sees_at_every_size(ann, f"{EVERYTHING}, .reading")
    passes_axe(ann.page)
    ann.press("Double")
    ann.is_told("You lose 10 of your own money. You have no more of these free bets.")
    ann.sees_moves("Play with my own money")
    ann.press("History")
    ann.dialog.get_by_text("VIP, free bet").first.click()
    expect(ann.dialog.get_by_text("Free bet 10 + 10")).to_be_visible()
    ann.press("Close", "Play with my own money")
    ann.sees_bet("0")
    expect(ann.page.locator(".banner, .elsewhere")).to_have_count(0)
    assert balance(operator) == before


def test_the_last_free_bets_round_is_found_again_and_a_revoked_bet_is_not_dealt(play, operator):
    grants.give(operator, count=1)
    lobby.create(operator, "other").ok()
    grants.play_free(operator, grants.PUSH, actions="")
    ann = play(terms={"games": ["vip", "other"]})
    expect(ann.page.get_by_text("You have a free bet in an unfinished round of VIP.")).to_be_visible()
    ann.press("Go to that round", "Stand")
    ann.is_told("You get the free bet back.")
    grants.revoke(operator).ok()
    ann.comes_back_to_the_tab()
    ann.sees_moves("Play with my own money")
    assert len(operator.get("rounds").ok()["data"]) == 1


def test_a_parent_page_never_hears_of_chips_as_money(visit, site, printed_link, printed_key):
    parent = Parent(visit(site).page, printed_link, printed_key)
    cup.create(printed_key, id="framed", game="framed", stack=100)
    ann = parent.frame("entrant", "&tournament=framed", games=["framed"])
    ann.press("Pay 5 PLAY and join")
    assert parent.hears("tournament.joined")[0]["buy_in"] == 500
    assert parent.hears("ready", 2)[1]["currency"] == "TOURNAMENT_CHIPS"
    stack(printed_key, cup.LOSS, player="entrant")
    ann.bet(1)
    ann.press("Deal", "Stand")
    assert parent.hears("tournament.round_ended")[0]["net_chips"] == -100
    cup.end(printed_key, "framed")
    parent.sends("refresh")
    [ended] = parent.hears("tournament.ended")
    assert (ended["prize"], ended["currency"]) == (1000, "PLAY")
    assert not {"round.ended", "out_of_funds"} & set(parent.types_heard())


def test_a_buy_in_that_the_token_cannot_list_is_not_called_a_round(play, operator):
    cup.create(operator, "ann", buy_in=100_000)
    lobby.create(operator, "other").ok()
    ann = play(terms={"games": ["other"]})
    ann.is_told("You have 1,000 in play elsewhere, and too little left to bet here.")
