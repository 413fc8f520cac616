from collections import Counter
from itertools import combinations

import pytest

from blackjack.engine.bets.side_bets import multiple_won
from blackjack.engine.cards import DECK
from tests.engine.games import FUNDS
from tests.engine.notation import USUAL_PAYS, deal, refused, side_bet, sit, solo


def net_of(type, hand, up, pays=USUAL_PAYS):
    """What a side bet of 100 nets, in hundreds."""
    ann = deal(hand, f"7D {up}", side=[side_bet(type)], side_bets=pays)
    if ann.view["ended_at"] is None:
        ann.game.time_out()
    return ann.side_nets[0] // 100


@pytest.mark.parametrize(("hand", "net"), [("8S 8H", 11), ("KS KS", 11), ("KS QS", -1), ("AS KS", -1)])
def test_pair(hand, net):
    assert net_of("pair", hand, "8C") == net


@pytest.mark.parametrize(
    ("hand", "net"), [("8S 8S", 25), ("8S 8C", 12), ("8H 8D", 12), ("8S 8D", 6), ("8C 8H", 6), ("KS QS", -1)]
)
def test_perfect_pairs(hand, net):
    assert net_of("perfect_pairs", hand, "2C") == net


@pytest.mark.parametrize(
    ("hand", "up", "net"),
    [
        ("8S 8S", "8S", 100),
        ("9S JS", "TS", 40),
        ("8S 8S", "8H", 30),
        ("9S JH", "TS", 10),
        ("AS 2H", "3S", 10),
        ("QS KH", "AS", 10),
        ("KS AH", "2S", -1),
        ("KS AS", "2S", 5),
        ("8S 8S", "2S", 5),
        ("8S 8H", "9S", -1),
        ("5D 6D", "KS", -1),
    ],
)
def test_twenty_one_plus_three(hand, up, net):
    assert net_of("twenty_one_plus_three", hand, up) == net


@pytest.mark.parametrize(
    ("hand", "up", "net"),
    [
        ("7S 7S", "7S", 200),
        ("8H 6H", "7H", 100),
        ("7S 7S", "7H", 50),
        ("6S 7H", "8S", 30),
        ("KD 9D", "2D", 15),
        ("AS KH", "QS", 3),
        ("AS 5H", "5S", 3),
        ("AS AH", "8S", 2),
        ("KS 5S", "4S", 2),
        ("KS 5S", "3S", -1),
        ("KS QS", "2S", -1),
    ],
)
def test_lucky_lucky(hand, up, net):
    assert net_of("lucky_lucky", hand, up) == net


def test_one_deck_has_the_three_card_poker_counts():
    pays = USUAL_PAYS["twenty_one_plus_three"]
    won = Counter(multiple_won("twenty_one_plus_three", pays, *cards) for cards in combinations(DECK, 3))
    assert won == {40: 48, 30: 52, 10: 720, 5: 1096, 0: 3744 + 16440}


def test_a_pay_table_may_list_only_some_lines():
    assert net_of("perfect_pairs", "8S 8S", "2C", {"perfect_pairs": {"mixed": 7}}) == 7
    assert net_of("perfect_pairs", "8S 8D", "2C", {"perfect_pairs": {"perfect": 50}}) == -1
    assert net_of("twenty_one_plus_three", "9S JS", "TS", {"twenty_one_plus_three": {"flush": 9}}) == 9


def test_only_the_best_match_pays_though_a_lesser_one_pays_more():
    assert net_of("perfect_pairs", "8S 8S", "2C", {"perfect_pairs": {"perfect": 2, "mixed": 7}}) == 2


def test_a_winner_gets_the_stake_back_plus_the_multiple():
    ann = deal(hand="9S 9H", dealer="TD 8C", side=[side_bet()], side_bets=USUAL_PAYS).stand()
    assert ann.side_bets[0]["result"] == {"outcome": "win", "staked": 100, "returned": 1200, "net": 1100}
    assert ann.balance == FUNDS + 1100


def test_a_side_bet_is_shown_and_paid_only_at_settlement():
    ann = deal(hand="9S 9H", dealer="TD 8C", side=[side_bet()], side_bets=USUAL_PAYS)
    assert (ann.side_bets[0]["result"], ann.balance) == (None, FUNDS - 1100)


def test_the_first_two_cards_decide_whatever_is_split_later():
    rules = {"side": [side_bet("perfect_pairs")], "side_bets": USUAL_PAYS, "max_split_hands": 4}
    ann = deal(hand="8S 8C", dealer="TD 7C", draws="8H 8D 2S 3S 4S 5S", **rules)
    ann.split().split().stand().stand().split().stand().stand()
    assert (ann.cards, ann.side_nets) == ("8S 2S, 8H 3S, 8C 4S, 8D 5S", [1200])


def test_a_pair_made_by_a_split_wins_nothing():
    ann = deal(hand="KS QH", dealer="TD 7C", draws="KH QS", side=[side_bet()], side_bets=USUAL_PAYS)
    assert ann.split().stand().stand().side_nets == [-100]


def test_a_side_bet_outlives_a_bust_a_surrender_and_a_dealer_blackjack():
    bet = {"hand": "8S 8H", "side": [side_bet()], "side_bets": USUAL_PAYS, "surrender": "late"}
    assert deal(**bet, dealer="TD 7C", draws="KS").hit().side_nets == [1100]
    assert deal(**bet, dealer="TD 7C").surrender().side_nets == [1100]
    assert deal(**bet, dealer="AD KC").side_nets == [1100]


def test_only_the_box_named_counts():
    side = [side_bet(box=1), side_bet(box=2)]
    assert deal("8S 9H, 8C 8D", "AD KC", side=side, side_bets=USUAL_PAYS).side_nets == [-100, 1100]


def test_a_side_bet_on_another_player_is_decided_by_their_cards():
    table, ann, bob, cat = sit("ann bob cat")
    bob.open().bet(1000, side=[side_bet(), side_bet(on=cat)])
    table.deal(bob="8S 9H", cat="8C 8D", dealer="AD KC")
    assert (bob.side_nets, cat.net, ann.net) == ([-100, 1100], -1000, 1000)


def test_a_side_bet_on_a_box_that_stays_empty_is_returned():
    table, _, bob, cat = sit("ann bob cat")
    bob.open().bet(1000, side=[side_bet(on=cat)])
    table.deal(bob="8S 8H", dealer="AD KC")
    assert (bob.side_bets[0]["result"]["outcome"], bob.net) == ("refund", -1000)


def test_a_side_bet_on_a_player_who_leaves_before_the_deal_is_returned():
    table, _, bob, cat = sit("ann bob cat")
    cat.open().bet(1000)
    bob.bet(1000, side=[side_bet(on=cat)])
    cat.leave()
    table.deal(bob="8S 8H", dealer="AD KC")
    assert bob.side_nets == [0]


def test_a_side_bet_is_never_on_the_dealer_or_on_someone_with_no_seat():
    table, ann, bob = sit("ann bob")
    bob.open()
    for target in (ann, table.player("zoe")):
        with refused("validation_failed") as raised:
            bob.bet(1000, side=[side_bet(on=target)])
        assert raised.value.facts["errors"][0]["pointer"] == "/side_bets/0/on"


@pytest.mark.parametrize(
    ("bets", "side", "pointer"),
    [
        ([], [side_bet()], "/side_bets"),
        ([1000], [side_bet("perfect_pairs")], "/side_bets/0/type"),
        ([1000], [side_bet("insurance")], "/side_bets/0/type"),
        ([1000], [side_bet(box=2)], "/side_bets/0/box"),
        ([1000], [side_bet(), side_bet()], "/side_bets/1"),
    ],
    ids=["no main bet", "not offered", "insurance", "own empty box", "twice"],
)
def test_a_side_bet_that_does_not_fit_is_refused_by_name(bets, side, pointer):
    with refused("validation_failed") as raised:
        solo(side_bets={"pair": {"pair": 11}}).open().bet(*bets, side=side)
    assert [error["pointer"] for error in raised.value.facts["errors"]] == [pointer]
