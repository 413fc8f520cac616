"""Who holds the bank, and how it passes."""

import pytest

from blackjack.engine.commands import Void
from tests.engine.notation import refused, sit


def test_the_bank_goes_first_to_the_first_who_sat_down():
    table, _, _, cat = sit("ann bob cat")
    assert table.banker == cat.open().view["dealer"]["player"] == "ann"


def test_at_a_table_that_emptied_it_goes_to_the_first_who_sits_again():
    table, ann, bob = sit("ann bob")
    table.play_a_round(bob)
    ann.leave()
    bob.leave()
    assert table.banker is None
    table.player("cat").join()
    bob.join()
    assert table.banker == "cat"


def test_the_bank_passes_counterclockwise_and_wraps_round():
    table, *players = sit("ann bob cat dan")
    bankers = []
    for _ in range(5):
        bankers.append(table.banker)
        table.play_a_round(*(player for player in players if player.name != table.banker))
    assert bankers == ["ann", "dan", "cat", "bob", "ann"]


def test_it_passes_over_those_who_did_not_bet():
    table, _, bob, cat, _ = sit("ann bob cat dan")
    assert table.play_a_round(bob, cat).banker == "cat"


def test_each_change_of_banker_is_announced_once():
    table, _, bob = sit("ann bob")
    table.play_a_round(bob)
    bob.open().leave()
    assert [event["player"] for event in table.history(type="bank.passed")] == ["ann", "bob", "ann"]


def test_a_void_round_does_not_move_it():
    table, _, bob = sit("ann bob")
    bob.open().deal()
    assert (table.status, table.banker) == ("voided", "ann")
    table.deal(bob="TS 9H", dealer="TD 7C").run(Void(force=True))
    assert (table.status, table.banker) == ("voided", "ann")


def test_it_passes_on_from_a_player_who_has_left_and_not_to_whoever_took_their_seat():
    table, ann, bob, cat, dan = sit("ann bob cat dan")
    table.play_a_round(bob, dan)
    dan.leave()
    table.player("eve").join()
    assert table.seats[4] == "eve"
    assert ann.open().view["dealer"]["player"] == cat.name


def test_it_passes_on_from_a_player_who_is_away():
    table, ann, bob, cat = sit("ann bob cat")
    table.deal(bob="TS 9H", cat="TC 9C", dealer="7D AC")
    bob.decline()
    table.time_out()
    bob.stand()
    table.time_out()
    ann.stand()
    assert cat.seat["away"]
    assert ann.open().view["dealer"]["player"] == "bob"


@pytest.mark.parametrize(("funds", "banker"), [(199, "cat"), (200, "ann")])
def test_it_passes_on_from_a_player_who_cannot_cover_one_minimum_bet(funds, banker):
    table, ann, bob, _ = sit("ann bob cat")
    ann.balance = funds
    bob.open()
    assert table.banker == table.view()["dealer"]["player"] == banker


@pytest.mark.parametrize(("limit", "banker"), [(0, "cat"), (199, "cat"), (200, "ann")])
def test_it_passes_on_from_a_player_whose_bank_limit_is_too_low(limit, banker):
    table, ann, bob, _ = sit("ann bob cat")
    ann.join(bank_limit=limit)
    assert table.banker == bob.open().view["dealer"]["player"] == banker


def test_it_passes_on_from_a_suspended_player():
    table, _, bob, _ = sit("ann bob cat")
    table.suspended.add("ann")
    assert bob.open().view["dealer"]["player"] == "cat"


def test_it_goes_on_to_the_first_who_can_whether_or_not_they_bet():
    table, ann, _, cat, dan = sit("ann bob cat dan")
    table.play_a_round(dan)
    dan.balance = cat.balance = 0
    assert ann.open().view["dealer"]["player"] == "bob"


def test_funds_count_when_the_round_opens():
    table, ann, bob = sit("ann bob")
    table.deal(bob="TS 6H", dealer="TD 7C")
    bob.balance = 0
    bob.stand()
    ann.stand()
    bob.balance = 200
    assert ann.open().view["dealer"]["player"] == "bob"


def test_a_round_needs_someone_able_to_bank():
    _, ann, bob = sit("ann bob")
    ann.balance = bob.balance = 199
    with refused("not_enough_players"):
        ann.open()


def test_a_round_needs_a_banker_and_one_other_player_who_is_not_away():
    table, ann = sit("ann")
    with refused("not_enough_players"):
        ann.open()
    bob = table.player("bob").join()
    for _ in range(2):
        ann.open().game.time_out()
    with refused("not_enough_players"):
        ann.open()
    assert bob.open().view["status"] == "betting"


def test_one_player_is_enough_where_the_house_banks():
    table, ann = sit("ann", bank="house")
    table.play_a_round(ann)
    assert (table.banker, table.history(type="bank.passed")) == (None, [])


def test_the_banker_places_no_bets():
    _, ann, _ = sit("ann bob")
    with refused("action_not_allowed"):
        ann.open().bet(1000)
