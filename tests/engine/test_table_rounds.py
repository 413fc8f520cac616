"""Seats, opening a round, waiting for the deal, and the banker's turn."""

import pytest

from blackjack.engine.commands import Close, Deal, Open, PlaceBets
from blackjack.engine.rules import CLASSIC
from tests.engine.games import FUNDS
from tests.engine.notation import refused, sit


def test_a_newcomer_takes_the_lowest_free_seat():
    table, _, bob, _, dan = sit("ann bob cat dan")
    dan.leave()
    bob.leave()
    table.player("eve").join()
    assert table.seats == {1: "ann", 2: "eve", 3: "cat"}


def test_a_full_table_refuses_a_newcomer_but_not_its_own_players():
    table, ann, _ = sit("ann bob", seats=2)
    with refused("table_full"):
        table.player("cat").join()
    assert ann.join().seat["seat"] == 1


def test_a_new_name_shows_from_the_next_round():
    table, ann, bob = sit("ann bob")
    assert bob.join(display_name="Bob").seat["display_name"] == "Bob"
    assert bob.open().join(display_name="Robert").seat["display_name"] == "Bob"
    table.play_a_round(bob)
    assert (bob.seat["display_name"], ann.seat["display_name"]) == ("Robert", None)


def test_play_runs_clockwise_from_the_seat_after_the_bankers_box_by_box():
    table, ann, bob, cat, dan = sit("ann bob cat dan", CLASSIC)
    table.play_a_round(bob, cat)
    bob.open().bet(100)
    ann.bet(100, 100)
    dan.bet(100)
    table.deal(dan="TS 9H", ann="TS 8H, TS 7H", bob="TS 6H", dealer="TD 7C")
    assert table.banker == "cat"
    for player, hand in ((dan, "TS 9H"), (ann, "TS 8H"), (ann, "TS 7H"), (bob, "TS 6H")):
        (active,) = [each for each in player.hands if each["status"] == "active"]
        assert active["cards"] == hand.split()
        player.stand()


def test_play_runs_from_seat_one_when_the_house_banks():
    table, *players = sit("ann bob cat dan eve fay gus", CLASSIC, bank="house", seats=7)
    for player in reversed(players):
        player.open().bet(100)
    assert [hand["player"] for hand in table.view()["hands"]] == [player.name for player in players]
    assert (table.banker, table.view()["dealer"]["player"]) == (None, None)


def test_insurance_is_answered_by_everyone_at_the_same_time():
    table, ann, bob, cat, _ = sit("ann bob cat dan")
    table.deal(bob="TS 9H", cat="TC 8H", dealer="KD AC")
    assert (table.waiting_on, ann.actions) == (["bob", "cat"], [])
    cat.insure()
    assert (table.waiting_on, cat.actions) == (["bob"], [])
    bob.decline()
    assert table.nets == {"bob": -1000, "cat": 0, "ann": 1000}


@pytest.mark.parametrize("opener", ["ann", "bob"])
def test_any_seated_player_opens_a_round(opener):
    table, *_ = sit("ann bob")
    assert table.view() is None
    with refused("not_seated"):
        table.player("zoe").open()
    assert table.player(opener).open().view["status"] == "betting"


def test_opening_joins_the_round_that_is_taking_bets_and_is_refused_during_play():
    table, _, bob, cat = sit("ann bob cat")
    assert bob.open().view["id"] == cat.open().view["id"]
    table.deal(bob="TS 9H", dealer="TD 7C")
    with refused("wrong_phase"):
        cat.open()


def test_opening_with_a_bet_is_all_or_nothing():
    table, *_ = sit("ann bob")
    with refused("action_not_allowed"):
        table.run(Open("ann"), PlaceBets("ann", amount=1000), Deal("ann"))
    assert table.view() is None


def test_cards_come_when_everyone_but_the_banker_has_asked_with_or_without_a_bet():
    table, _, bob, cat = sit("ann bob cat")
    bob.open().bet(1000).deal()
    assert (table.status, table.waiting_on) == ("betting", ["cat"])
    cat.deal()
    assert len(bob.hands[0]["cards"]) == 2


def test_the_banker_may_ask_for_the_deal_but_does_not_hasten_it():
    table, ann, bob = sit("ann bob")
    bob.open().bet(1000)
    assert ann.actions == ["deal"]
    ann.deal()
    assert table.waiting_on == ["bob"]


def test_the_deal_does_not_wait_for_someone_who_has_left():
    table, _, bob, cat = sit("ann bob cat")
    bob.open().bet(1000).deal()
    cat.leave()
    assert table.status != "betting"


def test_nor_for_someone_who_left_and_came_back():
    table, _, bob, cat = sit("ann bob cat")
    bob.open()
    cat.leave().join().bet(1000)
    assert table.waiting_on == ["bob"]


def test_changing_a_bet_takes_back_readiness():
    table, _, bob, cat = sit("ann bob cat")
    bob.open().bet(1000).deal().bet(2000)
    cat.deal()
    assert (table.status, table.waiting_on) == ("betting", ["bob"])


def test_a_latecomer_may_bet_but_is_not_waited_for():
    table, _, bob = sit("ann bob")
    bob.open()
    cat = table.player("cat").join().bet(1000)
    bob.deal()
    assert len(cat.hands[0]["cards"]) == 2


def test_a_latecomer_plays_in_the_order_of_their_seat():
    table, _, bob, cat = sit("ann bob cat")
    bob.leave()
    cat.open().bet(1000)
    table.player("dan").join().bet(1000)
    assert [hand["player"] for hand in table.view()["hands"]] == ["dan", "cat"]


def test_with_no_bet_the_round_is_void():
    table, _, bob = sit("ann bob")
    bob.open().bet(1000).bet().deal()
    assert (table.status, table.view()["end_reason"], table.pot) == ("voided", "no_bets", 0)


def test_the_banker_may_stand_on_any_total_under_21():
    table, ann, bob = sit("ann bob")
    table.deal(bob="2S 3H", dealer="2D 4C")
    bob.stand()
    assert (ann.actions, ann.you["hand"]) == (["hit", "stand"], "dealer")
    assert (ann.stand().net, table.dealer) == (1000, "2D 4C")


@pytest.mark.parametrize(("draw", "net"), [("AS", 1000), ("2S", -1000)])
def test_the_banker_may_hit_20_and_stops_at_21_or_over(draw, net):
    table, ann, bob = sit("ann bob")
    table.deal(bob="TS KH", dealer="TD KC", draws=draw)
    bob.stand()
    assert ann.hit().net == net


def test_the_banker_has_no_turn_when_no_hand_awaits_a_comparison():
    table, _, bob, _ = sit("ann bob cat")
    table.deal(bob="TS 6H", cat="AS KH", dealer="2D 4C", draws="KS")
    bob.hit()
    assert (table.status, table.dealer) == ("settled", "2D 4C")
    assert table.nets == {"bob": -1000, "cat": 1500, "ann": -500}


def test_the_house_pays_and_collects_at_its_own_table():
    table, ann, bob = sit("ann bob", bank="house")
    table.deal(ann="AS KH", bob="TS 6H", dealer="TD 7C")
    bob.stand()
    assert (ann.balance, bob.balance, table.house) == (FUNDS + 1500, FUNDS - 1000, -500)


def test_closing_between_rounds_unseats_everyone():
    table, ann, _ = sit("ann bob")
    table.run(Close())
    assert (table.table_view()["status"], table.seats, table.banker) == ("closed", {}, None)
    with refused("table_closed"):
        ann.join()
    assert table.run(Close()).events() == []


def test_a_closing_table_stays_open_until_its_round_ends_but_seats_nobody():
    table, ann, bob = sit("ann bob")
    table.deal(bob="TS 9H", dealer="TD 7C").run(Close())
    assert (table.table_view()["status"], bob.seat["leaving"]) == ("open", True)
    with refused("table_closed"):
        table.player("cat").join()
    bob.stand()
    ann.stand()
    assert (bob.net, table.seats, table.events()[-1]["type"]) == (1000, {}, "table.closed")
