"""What the banker must put up: enough for the luckiest bettor, and not a unit more."""

from itertools import combinations_with_replacement, product

import pytest

from blackjack.engine.bets.side_bets import best_multiple, multiple_won
from blackjack.engine.cards import DECK
from blackjack.engine.commands import Finish
from blackjack.engine.rules import CLASSIC, FRIENDS
from tests.engine.games import FUNDS
from tests.engine.notation import USUAL_PAYS, deal, house_rules, refused, side_bet, sit


def cover_for(rules, *bets, side=()):
    _, ann, bob = sit("ann bob", rules, seats=2)
    bob.open().bet(*bets, side=side)
    return FUNDS - ann.balance


def test_friends_holds_twice_the_main_bet_and_eleven_times_a_pair_bet():
    assert cover_for(FRIENDS, 1000, side=[side_bet(amount=300)]) == 2000 + 3300


def test_each_is_told_what_the_round_holds_of_theirs():
    table, ann, bob, cat = sit("ann bob cat", FRIENDS)
    bob.open().bet(1000, side=[side_bet(amount=300)])
    assert [player.you["in_play"] for player in (ann, bob, cat)] == [2000 + 3300, 1300, 0]
    bob.leave()
    assert (table.status, ann.you["in_play"], ann.balance) == ("betting", 0, FUNDS)


def test_every_box_is_covered():
    assert cover_for(CLASSIC, 1000, 200) == 4 * 1200


def luckiest_wins(rules):
    """Bob's net from each way of winning the most. Fives split and double under every rule that can."""

    def play(hand, dealer, *liked):
        table, ann, bob = sit("ann bob", rules, seats=2)
        table.deal(bob=hand, dealer=dealer, draws="5C " * 12)
        while table.status == "playing":
            bob.act(next(action for action in (*liked, "stand") if action in bob.actions))
        if table.status == "insurance":
            bob.insure()
        if table.status == "banker":
            ann.hit()
        return bob.net

    yield play("AS KH", "TD 7C")
    yield play("AS KH", "KD AC")
    yield play("5S 5H", "TD 7C", "double")
    yield play("5S 5H", "TD 7C", "split", "double")


@pytest.mark.parametrize("max_split_hands", [1, 2, 3, 4])
@pytest.mark.parametrize("double_on", ["any", "9-11", "10-11", "none"])
def test_the_cover_is_the_most_that_the_bet_can_win(double_on, max_split_hands):
    for double_after_split, blackjack_pays, insurance_pays in product(
        (False, True), ((1, 1), (3, 2), (5, 1)), (None, (2, 1), (7, 1))
    ):
        rules = house_rules(
            FRIENDS,
            double_on=double_on,
            max_split_hands=max_split_hands,
            double_after_split=double_after_split,
            blackjack_pays=blackjack_pays,
            insurance_pays=insurance_pays,
        )
        assert cover_for(rules, 1000) == max(luckiest_wins(rules)), rules


@pytest.mark.parametrize("decks", [1, 2, 3])
@pytest.mark.parametrize("type", USUAL_PAYS)
def test_a_side_bet_is_covered_for_the_best_line_that_the_shoe_can_deal(type, decks):
    cards = [rank + suit for rank in "23456789" for suit in "SHDC"]
    deals = [three for three in combinations_with_replacement(cards, 3) if three.count(three[1]) <= decks]
    usual = USUAL_PAYS[type]
    for pays in (usual, *({line: usual[line]} for line in usual), *({**usual, line: 500} for line in usual)):
        assert best_multiple(type, pays, decks) == max(multiple_won(type, pays, *three) for three in deals)


def test_the_luckiest_round_takes_the_whole_cover_and_no_more():
    table, ann, bob = sit("ann bob")
    ann.balance = 3100
    bob.open().bet(1000, side=[side_bet()])
    table.deal(bob="9S 9H", dealer="TD 7C", draws="KS KH")
    bob.split().stand().stand()
    assert (ann.stand().balance, bob.net, table.pot) == (0, 3100, 0)


def test_the_cover_follows_a_bet_up_and_down():
    _, ann, bob = sit("ann bob")
    bob.open()
    for bets, cover in (([1000], 2000), ([3000], 6000), ([100], 200), ([], 0)):
        bob.bet(*bets)
        assert ann.balance == FUNDS - cover


@pytest.mark.parametrize("bound", ["wallet", "bank_limit"])
def test_a_bet_that_the_bank_cannot_cover_is_told_the_most_that_it_can(bound):
    _, ann, bob, cat = sit("ann bob cat")
    if bound == "wallet":
        ann.balance = 5100
    else:
        ann.join(bank_limit=5100)
    cat.open().bet(1000)
    bob.bet(500)
    with refused("bank_cannot_cover") as raised:
        bob.bet(1600)
    assert raised.value.facts == {"max_amount": 1500}
    assert bob.bet(1500).hands[0]["bet"] == 1500


@pytest.mark.parametrize(("pair", "max_amount"), [(100, 900), (200, 400), (300, 0)])
def test_max_amount_allows_for_the_requests_side_bets(pair, max_amount):
    _, ann, bob = sit("ann bob")
    ann.balance = 3000
    with refused("bank_cannot_cover") as raised:
        bob.open().bet(1000, side=[side_bet(amount=pair)])
    assert raised.value.facts == {"max_amount": max_amount}


def test_max_amount_is_zero_below_the_least_bet():
    _, ann, bob, cat = sit("ann bob cat", house_rules(FRIENDS, min_bet=500))
    ann.balance = 1800
    cat.open().bet(500)
    with refused("bank_cannot_cover") as raised:
        bob.bet(500)
    assert raised.value.facts == {"max_amount": 0}


def test_a_new_bank_limit_counts_from_the_next_round():
    table, ann, bob = sit("ann bob")
    bob.open()
    ann.join(bank_limit=200)
    bob.bet(1000).bet().deal()
    assert table.status == "voided"
    with refused("bank_cannot_cover"):
        bob.open().bet(200)


def test_a_banker_suspended_in_mid_round_covers_nothing_more():
    table, _, bob = sit("ann bob")
    bob.open().bet(1000)
    table.suspended.add("ann")
    with refused("bank_cannot_cover"):
        bob.bet(1100)
    assert bob.bet(900).hands[0]["bet"] == 900


def test_the_house_needs_no_cover():
    table, ann = sit("ann", bank="house")
    ann.open().bet(FUNDS)
    assert table.pot == FUNDS


@pytest.mark.parametrize(
    ("decks", "type", "hand", "up", "by_banker", "by_house"),
    [
        (1, "perfect_pairs", "9S 9S", "7C", 12, 25),
        (2, "perfect_pairs", "9S 9S", "7C", 25, 25),
        (2, "twenty_one_plus_three", "9S 9S", "9S", 30, 100),
        (2, "lucky_lucky", "7S 7S", "7S", 50, 200),
    ],
)
def test_a_stack_cannot_win_from_a_banker_a_line_that_the_decks_lack(
    decks, type, hand, up, by_banker, by_house
):
    rules = house_rules(FRIENDS, decks=decks, side_bets=USUAL_PAYS)
    for bank, multiple in (("players", by_banker), ("house", by_house)):
        table, ann, bob = sit("ann bob", rules, bank=bank)
        bob.open().bet(100, side=[side_bet(type, 500)])
        cover = FUNDS - ann.balance
        table.deal(bob=hand, dealer=f"TD {up}")
        if bank == "players":
            assert -ann.you["net_if_quit"]["least"] <= cover
        table.run(Finish())
        assert bob.side_nets == [500 * multiple]


def test_a_stack_cannot_win_from_the_house_more_than_a_wallet_holds():
    rules = {
        "decks": 1,
        "max_side_bet": 10**12,
        "side_bets": {"perfect_pairs": {"perfect": 10_000, "mixed": 6}},
    }
    ann = deal("9S 9S", "TD 7C", side=[side_bet("perfect_pairs", 10**12)], funds=2 * 10**12, **rules)
    assert ann.stand().side_nets == [6 * 10**12]


def test_a_stack_that_uses_up_one_deck_cannot_outrun_the_cover_with_the_next():
    table, ann, bob = sit(
        "ann bob", house_rules(FRIENDS, decks=1, side_bets={"perfect_pairs": {"perfect": 25}})
    )
    bob.open().bet(100, side=[side_bet("perfect_pairs")])
    # Each card is taken out of two shoes, but the nine of spades, which is all that they have left.
    others = " ".join([card for card in DECK if card != "9S"] * 2)
    table.deal(bob="", dealer="TD 7C", draws=others)
    assert bob.cards == "9S 9S"
    ann.quit()
    assert (bob.side_nets, ann.balance) == ([-100], FUNDS)
