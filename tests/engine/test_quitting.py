"""Leaving in peace, and the runaway penalty."""

import pytest

from blackjack.engine.rules import FRIENDS
from tests.engine.games import FUNDS
from tests.engine.notation import house_rules, refused, side_bet, sit

WITH_SURRENDER = house_rules(FRIENDS, surrender="late")


def test_a_quitter_forfeits_their_bet_to_the_bank_and_the_round_goes_on():
    table, ann, bob, cat = sit("ann bob cat")
    table.deal(bob="TS KH", cat="TC 9C", dealer="TD 7C")
    bob.quit()
    assert (bob.seat, bob.statuses, table.waiting_on) == (None, ["forfeited"], ["cat"])
    cat.stand()
    ann.stand()
    assert (bob.outcomes, table.nets) == (["forfeit"], {"bob": -1000, "cat": 1000, "ann": 0})


@pytest.mark.parametrize(
    ("hand", "action", "draws", "outcomes", "net"),
    [
        ("5S 6H", "double", "KS", ["forfeit"], -2000),
        ("9S 9H", "split", "KS KH", ["forfeit", "forfeit"], -2000),
        ("TS KH", "stand", "", ["forfeit"], -1000),
        ("AS KH", None, "", ["forfeit"], -1000),
        ("TS 6H", "hit", "KS", ["bust"], -1000),
        ("TS 6H", "surrender", "", ["surrender"], -500),
    ],
)
def test_doubles_splits_and_a_blackjack_are_forfeited_but_a_bust_or_surrender_stays(
    hand, action, draws, outcomes, net
):
    table, ann, bob, cat = sit("ann bob cat", WITH_SURRENDER)
    table.deal(bob=hand, cat="TC 7H", dealer="TD 7C", draws=draws)
    if action:
        bob.act(action)
    bob.quit()
    cat.stand()
    ann.stand()
    assert (bob.outcomes, bob.net, ann.net) == (outcomes, net, -net)


def test_a_quitters_side_bets_and_insurance_settle_as_usual():
    table, _, bob, cat = sit("ann bob cat")
    bob.open().bet(1000, side=[side_bet()])
    cat.bet(1000, side=[side_bet(on=bob)])
    table.deal(bob="8S 8H", cat="TC 9C", dealer="KD AC")
    bob.insure().quit()
    cat.decline()
    assert (bob.side_nets, bob.net, cat.side_nets) == ([1100, 1000], 1100, [1100])


def test_insurance_stops_waiting_for_a_quitter():
    table, _, bob, cat = sit("ann bob cat")
    table.deal(bob="TS 9H", cat="TC 9C", dealer="7D AC")
    cat.decline()
    bob.quit()
    assert (table.status, table.waiting_on) == ("playing", ["cat"])


def test_quitting_out_of_turn_leaves_the_turn_and_its_clock_alone():
    table, _, _, cat = sit("ann bob cat")
    table.deal(bob="TS 9H", cat="TC 9C", dealer="TD 7C")
    deadline = table.view()["deadline"]["at"]
    table.now += 5000
    cat.quit()
    assert (table.waiting_on, table.view()["deadline"]["at"]) == (["bob"], deadline)


@pytest.mark.parametrize("stands_first", [False, True])
def test_the_round_ends_when_the_last_live_hand_is_forfeited(stands_first):
    table, ann, bob = sit("ann bob")
    table.deal(bob="TS 9H", dealer="2D 3C")
    if stands_first:
        bob.stand()
    bob.quit()
    assert (table.view()["end_reason"], table.dealer, ann.net) == ("played", "2D 3C", 1000)


def test_a_banker_who_quits_pays_the_sum_of_the_initial_bets():
    table, ann, bob, cat = sit("ann bob cat")
    bob.open().bet(700)
    cat.bet(2000)
    table.deal(bob="TS 6H", cat="2C 3H", dealer="TD KC")
    ann.quit()
    assert (table.view()["end_reason"], table.nets) == (
        "banker_quit",
        {"bob": 700, "cat": 2000, "ann": -2700},
    )
    assert (ann.balance, ann.seat, table.banker) == (FUNDS - 2700, None, "cat")


def test_a_banker_who_quits_pays_busts_doubles_splits_and_a_blackjack_at_its_own_rate():
    table, ann, bob, cat, _, eve = sit("ann bob cat dan eve")
    table.deal(bob="TS 6H", cat="5C 6C", dan="AS KH", eve="8S 8H", dealer="TD 9C", draws="KS 2S 3S 4S")
    bob.hit()
    cat.double()
    eve.split()
    ann.quit()
    assert table.nets == {"bob": 1000, "cat": 2000, "dan": 1500, "eve": 2000, "ann": -6500}


def test_a_banker_who_quits_gains_nothing_from_a_blackjack_in_the_hole():
    table, ann, bob, cat = sit("ann bob cat")
    table.deal(bob="AS KH", cat="TC 9C", dealer="KD AC")
    ann.quit()
    assert (bob.net, cat.net) == (1500, 1000)


def test_hands_already_forfeited_or_surrendered_stay_so():
    table, ann, bob, cat, _ = sit("ann bob cat dan", WITH_SURRENDER)
    table.deal(bob="TS 6H", cat="TC KC", dan="2S 3S", dealer="TD 9C")
    bob.surrender()
    cat.quit()
    ann.quit()
    assert table.nets == {"bob": -500, "cat": -1000, "dan": 1000, "ann": 500}


def test_side_bets_settle_on_the_cards_dealt_when_the_banker_quits():
    table, ann, bob, cat = sit("ann bob cat")
    bob.open().bet(1000, side=[side_bet(), side_bet(on=cat)])
    table.deal(bob="8S 8H", cat="TC 9C", dealer="TD 9C")
    ann.quit()
    assert bob.side_nets == [1100, -100]


@pytest.mark.parametrize("hole", ["KD", "7D"])
def test_insurance_is_returned_if_the_banker_quits_before_looking(hole):
    table, ann, bob, _ = sit("ann bob cat")
    table.deal(bob="TS 9H", cat="TC 9C", dealer=f"{hole} AC")
    bob.insure()
    ann.quit()
    assert (bob.side_bets[0]["result"]["outcome"], bob.net) == ("refund", 1000)


@pytest.mark.parametrize(
    ("peeks", "stands", "net"), [(True, False, -500), (False, False, 0), (False, True, -500)]
)
def test_insurance_is_lost_once_the_dealer_has_peeked_or_turned_the_hole_card(peeks, stands, net):
    table, ann, bob = sit("ann bob", house_rules(FRIENDS, dealer_peeks=peeks))
    table.deal(bob="TS 9H", dealer="7D AC")
    bob.insure()
    if stands:
        bob.stand()
    ann.quit()
    assert bob.side_nets == [net]


@pytest.mark.parametrize("way", ["leave", "quit"])
def test_leaving_before_the_deal_is_free(way):
    table, ann, bob, _ = sit("ann bob cat")
    bob.open().bet(1000, side=[side_bet()])
    getattr(bob, way)()
    assert (bob.balance, ann.balance, bob.seat, table.status) == (FUNDS, FUNDS, None, "betting")
    assert bob.join().seat["seat"] == 2


def test_a_bankers_leaving_before_the_deal_voids_the_round():
    table, ann, bob, _ = sit("ann bob cat")
    bob.open().bet(1000)
    ann.leave()
    assert (table.view()["end_reason"], bob.outcomes) == ("banker_left", ["refund"])
    assert (bob.balance, ann.balance, table.banker) == (FUNDS, FUNDS, "cat")


def test_whoever_quit_cannot_sit_down_again_until_that_round_has_ended():
    table, ann, bob, cat = sit("ann bob cat")
    table.deal(bob="TS 9H", cat="TC 9C", dealer="TD 7C")
    bob.quit()
    with refused("wrong_phase"):
        bob.join()
    cat.stand()
    ann.stand()
    assert bob.join().seat["seat"] == 2


def test_leaving_after_the_round_plays_it_out_first():
    table, ann, bob = sit("ann bob")
    table.deal(bob="TS 9H", dealer="TD 7C")
    assert bob.leave().seat["leaving"]
    ann.leave()
    bob.stand()
    ann.stand()
    assert (bob.net, table.seats) == (1000, {})


def test_joining_again_takes_back_a_wish_to_leave():
    table, ann, bob = sit("ann bob")
    table.deal(bob="TS 9H", dealer="TD 7C")
    bob.leave().join().stand()
    ann.stand()
    assert bob.seat["leaving"] is False


@pytest.mark.parametrize("way", ["leave", "quit"])
def test_with_no_stake_in_a_dealt_round_leaving_is_at_once_and_no_bar_to_coming_back(way):
    table, _, _, cat = sit("ann bob cat")
    table.deal(bob="TS 9H", dealer="TD 7C")
    assert getattr(cat, way)().seat is None
    assert cat.join().seat["seat"] == 3
