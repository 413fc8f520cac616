"""Charlie, the kinds of surrender, original bets only, doubling for less, rounding and even money."""

import pytest

from blackjack.engine.commands import Void
from blackjack.engine.rules import CLASSIC, FRIENDS
from tests.engine.games import FUNDS
from tests.engine.notation import deal, house_rules, refused, sit

NO_PEEK = {"dealer_peeks": False}
ORIGINAL_BETS = {"dealer_peeks": False, "original_bets_only": True}
ROUNDED = {"rounding": "down", "bet_step": 1, "min_bet": 1}


def test_a_charlie_beats_a_higher_total():
    ann = deal("2H 3H", "9H KH", draws="4H 2D 5H", charlie=5).hit().hit().hit()
    assert (ann.statuses, ann.outcomes, ann.net) == (["charlie"], ["win"], 1000)


def test_the_dealer_does_not_draw_for_a_charlie_and_a_drawn_21_does_not_beat_it():
    ann = deal("2H 3H", "6H KH", draws="4H 2D 5H 5S", charlie=5).hit().hit().hit()
    assert ann.game.dealer == "6H KH"
    ann = deal("2H 3H, TS 9S", "6H KH", draws="4H 2D 5H 5S", charlie=5).hit().hit().hit().stand()
    assert (ann.game.dealer, ann.outcomes) == ("6H KH 5S", ["win", "lose"])


@pytest.mark.parametrize(
    ("draws", "status"), [("4H 2D TH", "charlie"), ("4H 3D TH", "bust"), ("6H TD", "stood")]
)
def test_a_charlie_takes_all_its_cards_and_no_bust(draws, status):
    ann = deal("2H 3H", "9H KH", draws=draws, charlie=5)
    for _ in draws.split():
        ann.hit()
    assert ann.statuses == [status]


def test_a_doubled_charlie_wins_its_whole_stake():
    ann = deal("2H 3H", "9H KH", draws="2S 2D 5H", charlie=5, double_after_hit=True).hit().hit().double()
    assert (ann.statuses, ann.net) == (["charlie"], 2000)


def test_a_charlie_loses_to_a_dealer_blackjack():
    ann = deal("2H 3H", "AH KH", draws="4H 2D 5H", charlie=5, **NO_PEEK).hit().hit().hit()
    assert (ann.statuses, ann.outcomes) == (["charlie"], ["lose"])


def test_a_charlie_shows_its_hidden_card_and_is_forfeited_by_quitting():
    table, ann, bob, cat = sit("ann bob cat", house_rules(FRIENDS, charlie=5))
    table.deal(bob="2H 3H", cat="TS 9S", dealer="9H KH", draws="4H 2D 5H")
    assert cat.sees(bob.hit().hit()) == "?? 3H 4H 2D"
    assert cat.sees(bob.hit()) == "2H 3H 4H 2D 5H"
    bob.quit()
    cat.stand()
    ann.stand()
    assert bob.outcomes == ["forfeit"]


@pytest.mark.parametrize(
    ("surrender", "dealer", "outcome", "net"),
    [
        ("early", "AD KC", "surrender", -500),
        ("early_no_ace", "AD KC", "surrender", -500),
        ("late", "AD KC", "lose", -1000),
        ("late", "9D KC", "surrender", -500),
    ],
)
def test_surrender_without_the_peek(surrender, dealer, outcome, net):
    ann = deal("TH 6S", dealer, surrender=surrender, **NO_PEEK).surrender()
    assert (ann.outcomes, ann.net) == ([outcome], net)


def test_only_one_kind_of_early_surrender_is_offered_against_an_ace():
    assert deal("TH 6S", "KD AC", surrender="early", **NO_PEEK).decline().surrender().net == -500
    with refused("action_not_allowed"):
        deal("TH 6S", "KD AC", surrender="early_no_ace", **NO_PEEK).decline().surrender()


def test_a_banker_who_quits_gains_nothing_from_a_blackjack_against_a_late_surrender():
    table, ann, bob, _ = sit("ann bob cat", house_rules(surrender="late", **NO_PEEK))
    table.deal(bob="TH 6S", cat="TS 9S", dealer="AD KC")
    bob.surrender()
    ann.quit()
    assert (bob.outcomes, bob.net) == (["surrender"], -500)


def test_a_dealer_blackjack_takes_only_the_original_bet_of_a_double():
    ann = deal("7H 4S", "AD KC", draws="9S", **ORIGINAL_BETS).double()
    assert ann.hands[0]["result"] == {"outcome": "lose", "staked": 2000, "returned": 1000, "net": -1000}


def test_a_dealer_blackjack_takes_one_bet_from_each_box_even_if_its_hands_bust():
    ann = deal("8H 8S, TS 9S", "AD KC", draws="3S 7D 9C KD", **ORIGINAL_BETS).split().double().hit().stand()
    assert ann.outcomes == ["lose", "bust", "lose"]
    assert [hand["result"]["returned"] for hand in ann.hands] == [1000, 1000, 0]
    assert ann.net == -2000


def test_any_other_dealers_hand_takes_doubles_as_usual():
    assert deal("7H 4S", "6D KC", draws="9S 5S", **ORIGINAL_BETS).double().net == -2000


def test_forfeited_hands_get_nothing_back_from_a_dealer_blackjack():
    table, bob = sit("bob", house_rules(**ORIGINAL_BETS), bank="house")
    table.deal(bob="8H 8S", dealer="AD KC", draws="3S 7D")
    assert bob.split().quit().net == -2000


def test_a_double_for_less_wins_what_it_staked():
    ann = deal("5S 6H", "TD 7C", draws="KS", double_for_less=True).double(500)
    assert (ann.net, ann.hands[0]["bet"], ann.hands[0]["doubled"]) == (1500, 1500, True)
    assert ann.view["results"][0]["initial_bet"] == 1000


def test_a_double_for_less_is_what_original_bets_only_gives_back():
    assert deal("5S 6H", "AD KC", draws="KS", double_for_less=True, **ORIGINAL_BETS).double(1).net == -1000


@pytest.mark.parametrize(("funds", "cost"), [(5000, 1000), (1301, 301), (1001, 1)])
def test_a_double_with_no_amount_stakes_the_bet_or_all_that_is_left(funds, cost):
    ann = deal("5S 6H", "TD 7C", draws="KS", funds=funds, double_for_less=True)
    assert ann.you["costs"]["double"] == cost
    assert ann.double().net == 1000 + cost


def test_a_double_for_less_is_refused_beyond_the_bet_the_wallet_and_the_rules():
    ann = deal("5S 6H", "TD 7C", funds=1300, double_for_less=True)
    with refused("validation_failed"):
        ann.double(1001)
    with refused("insufficient_funds"):
        ann.double(301)
    ann.balance = 0
    assert ann.you["unavailable"]["double"] == "insufficient_funds"
    with refused("validation_failed"):
        deal("5S 6H", "TD 7C").double(500)


def test_rounding_goes_down_to_a_unit():
    assert deal("AS KH", "TD 7C", bet=5, **ROUNDED).net == 7
    assert deal("TS 6H", "TD 7C", bet=5, surrender="late", **ROUNDED).surrender().net == -3
    ann = deal("TS 6H", "KD AC", bet=7, insurance_pays=(3, 2), **ROUNDED)
    assert ann.you["costs"] == {"insure": 3}
    assert ann.insure().side_nets == [4]


def test_a_bet_of_one_unit_cannot_be_insured():
    assert "hit" in deal("TS 6H", "7D AC", bet=1, **ROUNDED).actions
    table, ann = sit("ann", house_rules(**ROUNDED), bank="house")
    ann.open().bet(1, 2)
    table.deal(ann="TS 6H, TC 6D", dealer="KD AC")
    for boxes in ([1], [1, 2]):
        with refused("action_not_allowed"):
            ann.insure(boxes=boxes)
    assert [(bet["box"], bet["amount"]) for bet in ann.insure().side_bets] == [(2, 1)]


@pytest.mark.parametrize("bank", range(3, 30))
def test_with_rounding_max_amount_is_the_largest_bet_that_is_accepted(bank):
    rules = house_rules(double_on="none", max_split_hands=1, **ROUNDED)
    _, ann, bob, cat = sit("ann bob cat", rules)
    ann.balance = bank
    cat.open().bet(1)
    with refused("bank_cannot_cover") as raised:
        bob.bet(100)
    most = raised.value.facts["max_amount"]
    with refused("bank_cannot_cover"):
        bob.bet(most + 1)
    assert bob.bet(most).hands[0]["bet"] == most


@pytest.mark.parametrize("dealer", ["KD AD", "7D AD"])
@pytest.mark.parametrize("peeks", [True, False])
def test_even_money_wins_one_bet_and_needs_no_chips(dealer, peeks):
    ann = deal("AS KH", dealer, funds=1000, dealer_peeks=peeks)
    assert ann.you["even_money"] == [1]
    with refused("insufficient_funds"):
        ann.insure()
    ann.take_even_money()
    assert (ann.outcomes, ann.side_bets, ann.balance, ann.you["even_money"]) == (["even_money"], [], 2000, [])


@pytest.mark.parametrize(
    ("boxes", "outcomes"),
    [(None, ["even_money", "lose", "even_money"]), ([2, 3], ["push", "lose", "even_money"])],
)
def test_even_money_is_taken_on_the_blackjacks_named_and_insures_nothing(boxes, outcomes):
    ann = deal("AS KH, TS 9H, AH QH", "KD AD")
    assert ann.you["even_money"] == [1, 3]
    assert (ann.take_even_money(boxes=boxes).outcomes, ann.side_bets) == (outcomes, [])


@pytest.mark.parametrize(
    ("options", "boxes"), [({}, [2]), ({"blackjack_pays": (6, 5)}, None), ({"insurance_pays": (3, 1)}, None)]
)
def test_even_money_needs_a_blackjack_and_the_usual_odds(options, boxes):
    with refused("action_not_allowed"):
        deal("AS KH, TS 9H", "KD AD", **options).take_even_money(boxes=boxes)


def test_the_usual_odds_may_be_written_in_other_terms():
    assert deal("AS KH", "KD AD", blackjack_pays=(9, 6), insurance_pays=(4, 2)).take_even_money().net == 1000


@pytest.mark.parametrize(("ending", "net"), [("bob", 1000), ("ann", 1000), ("void", 0)])
def test_even_money_stands_whoever_quits_and_only_a_void_refunds_it(ending, net):
    table, _, bob, cat = sit("ann bob cat", CLASSIC)
    table.deal(bob="AS KH", cat="TS 9H", dealer="KD AD")
    bob.take_even_money()
    table.run(Void(force=True)) if ending == "void" else table.player(ending).quit()
    if table.round.is_open:
        cat.decline()
    assert bob.balance == FUNDS + net
