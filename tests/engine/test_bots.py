"""Bots: how they bet and play, when they move, and when they go."""

from itertools import product

import pytest

from blackjack.engine.commands import Act, PlaceBets, SeatBot
from blackjack.engine.refusal import Refusal
from blackjack.engine.rules import CLASSIC, FRIENDS
from blackjack.engine.table.bot_strategy import BASIC_STRATEGY, bot_chart
from blackjack.engine.table.bots import next_move
from blackjack.odds.analysis import analyse
from blackjack.odds.hints import hint
from blackjack.odds.situation import situation_of
from tests.engine.bots import by_the_chart, move_bot, move_bots
from tests.engine.games import FUNDS, MINUTE, SECOND
from tests.engine.notation import house_rules, refused, shoe, sit

CASINO = {"rules": CLASSIC, "bank": "house"}


def with_bots(people, bots, amount=None, **settings):
    """A table, its people and then its bots."""
    table, *players = sit(people, **settings)
    for name in bots.split():
        players.append(table.run(SeatBot(name, amount=amount)).player(name))
    return table, *players


def deal_to_bots(table, opener, *hands, dealer, draws=""):
    """The opener banks or sits out."""
    table.stack(shoe(hands, dealer, draws))
    opener.open()
    if opener.name in table.waiting_on:
        opener.deal()
    while table.status == "betting":
        move_bot(table)
    return table


def moves(table):
    return [event["action"] for event in table.history(type="hand.acted")]


def left(table):
    return {event["player"]: event["reason"] for event in table.history(type="player.left")}


def refusing(table, code, unwanted):
    """As an external wallet may refuse a stake that its last known balance covered."""

    def make(*commands):
        if unwanted(commands[0]):
            raise Refusal(code, "No.")
        table.run(*commands)

    return make


def test_its_seat_says_that_it_is_one_from_first_to_last():
    table, ann, rob = with_bots("ann", "rob")
    assert (ann.seat["bot"], rob.seat["bot"]) == (False, True)
    table.run(SeatBot("rob", "Robin"))
    ann.leave()
    events = [(event["type"], event["bot"]) for event in table.history() if event.get("player") == "rob"]
    assert events == [("player.joined", True), ("player.updated", True), ("player.left", True)]


@pytest.mark.parametrize(("amount", "bet"), [(None, 100), (2500, 2500)])
def test_it_bets_its_amount_and_is_ready(amount, bet):
    table, ann, rob = with_bots("ann", "rob", amount, **CASINO)
    move_bots(ann.open().game)
    assert ([hand["bet"] for hand in rob.hands], table.waiting_on) == ([bet], ["ann"])


@pytest.mark.parametrize("amount", [50, 150, 100_100])
def test_an_amount_that_is_no_legal_bet_is_refused(amount):
    with refused("validation_failed"):
        with_bots("ann", "rob", amount)


def test_seating_it_again_changes_only_what_is_given():
    table, _, _ = with_bots("ann", "rob", 500)
    assert table.run(SeatBot("rob", bank_limit=0)).host.seat("rob").bot_bet == 500
    assert table.run(SeatBot("rob", amount=200)).host.seat("rob").bot_bet == 200


@pytest.mark.parametrize(("seconds", "pause_ms"), [(30, 1000), (2, 1000), (1, 500)])
def test_it_moves_a_second_after_it_is_awaited_and_before_its_time_is_up(seconds, pause_ms):
    table, ann, _ = with_bots("ann", "rob", bet_seconds=seconds, turn_seconds=seconds)
    assert next_move(table.host, table.round) is None
    table.stack(shoe(["2S 3H"], "TD 7C", "2D"))
    ann.open()
    for _ in ("bet", "hit", "hit"):
        assert next_move(table.host, table.round)[1] == table.now + pause_ms
        move_bot(table.wait(pause_ms))


def test_one_that_is_seated_during_betting_waits_for_the_next_round():
    table, ann = sit("ann", **CASINO)
    ann.open().game.run(SeatBot("rob"))
    assert (table.waiting_on, next_move(table.host, table.round)) == (["ann"], None)


def test_it_declines_insurance_and_even_money():
    table, ann, rob, _ = with_bots("ann", "rob sam", **CASINO)
    move_bots(deal_to_bots(table, ann, "AS KH", "TS QH", dealer="7D AC"))
    assert (len(table.history(type="insurance.answered")), table.view()["side_bets"]) == (2, [])
    assert rob.outcomes == ["blackjack"]


@pytest.mark.parametrize(
    ("hand", "dealer", "draws", "played"),
    [
        ("TS 3H", "TD 6C", "9S", "stand"),
        ("TS 3H", "TD 9C", "5S", "hit stand"),
        ("6S 5H", "TD 6C", "9S 9H", "double"),
        ("8S 8H", "TD 7C", "TS TH", "split stand stand"),
        ("2S 3H", "TD KC", "2D 9S 2H", "hit hit hit stand"),
        ("AS 2H", "TD 4C", "5S 9S", "hit stand"),
        ("8S 8H", "TD TC", "8D TS 4H", "split hit stand stand"),
    ],
)
def test_it_plays_the_chart(hand, dealer, draws, played):
    table, ann, _ = with_bots("ann", "rob", **CASINO)
    move_bots(deal_to_bots(table, ann, hand, dealer=dealer, draws=draws))
    assert moves(table) == played.split()


def test_a_split_ace_that_may_neither_hit_nor_afford_another_split_stands():
    table, ann, _ = with_bots(
        "ann", "rob", bank="house", rules=house_rules(CLASSIC, resplit_aces=True, max_split_hands=3)
    )
    move_bot(deal_to_bots(table, ann, "AS AH", dealer="TD 7C", draws="AD 9S"))
    make = refusing(table, "wallet_refused", lambda move: move.action == "split")
    assert moves(move_bots(table, make=make)) == ["split", "stand"]


def test_the_basic_strategy_is_the_chart_of_classic():
    assert bot_chart(analyse(CLASSIC)["strategy"]) == BASIC_STRATEGY


@pytest.mark.parametrize("hide_first_card", [True, False])
def test_as_banker_it_gives_up_next_to_nothing_against_the_hint(hide_first_card):
    rules = house_rules(FRIENDS, hide_first_card=hide_first_card)
    for rival, own in product(
        ("TS 3H", "TS 7H", "9S TH", "5S 4H"), ("2D 3C", "TD 2C", "TD 6C", "TD 8C", "AD 6C")
    ):
        table, _, bob = sit("ann bob", rules=rules)
        table.deal(bob=rival, dealer=own)
        view = bob.stand().game.view("ann")
        values, (action,) = hint(rules, situation_of(view)), by_the_chart(view)
        assert values[action] > max(values.values()) - 0.02, (rival, own)


def test_it_banks_in_its_turn_and_plays_against_the_cards_on_show():
    """The fixed rule would stand on 17, which loses to the two tens that are on show."""
    table, ann, rob = with_bots("ann", "rob", rules=house_rules(FRIENDS, hide_first_card=False))
    deal_to_bots(table, ann, "AS KH", dealer="AD KC")
    table.deal(ann="TS QH", dealer="TD 7C", draws="4S")
    move_bots(ann.stand().game)
    assert (table.view()["dealer"]["player"], moves(table), rob.net) == ("rob", ["stand", "hit"], 1000)


def first_move(own, hidden, hole, next_card):
    table, ann, _, _ = with_bots("ann", "rob sam")
    deal_to_bots(table, ann, own, f"{hidden} 9H", dealer=f"{hole} TC", draws=next_card)
    return moves(move_bot(table))[0]


@pytest.mark.parametrize(("own", "move"), [("TS 6H", "hit"), ("TS 7H", "stand"), ("6S 5H", "double")])
def test_rounds_that_differ_only_in_cards_hidden_from_it_give_the_same_move(own, move):
    """A neighbour's first card, the hole card and the next card, each of which would change the best move."""
    assert {first_move(own, *cards) for cards in product(("2D", "TD"), ("6C", "QC"), ("4S", "KS"))} == {move}


def test_as_banker_it_is_not_swayed_by_a_players_face_down_card():
    def move_against(hidden):
        table, ann, _ = with_bots("ann", "rob")
        deal_to_bots(table, ann, "AS KH", dealer="AD KC").deal(ann=f"{hidden} TH", dealer="TD 5C")
        return moves(move_bot(ann.stand().game))[1]

    assert len({move_against(hidden) for hidden in ("2S", "4S", "7S", "KS")}) == 1


def test_timing_out_makes_it_neither_quit_nor_go_away():
    table, ann, rob = with_bots("ann", "rob", on_timeout="quit", **CASINO)
    for _ in range(3):
        deal_to_bots(table, ann, "TS 9H", dealer="TD 7C").time_out()
    assert (rob.balance, rob.seat["away"]) == (FUNDS + 300, False)


def test_when_a_double_is_refused_it_plays_the_next_best():
    table, ann, _ = with_bots("ann", "rob", **CASINO)
    deal_to_bots(table, ann, "6S 5H", dealer="TD 6C", draws="9S 9H")
    make = refusing(table, "wallet_refused", lambda move: move == Act("rob", move.turn, "double"))
    assert moves(move_bots(table, make=make)) == ["hit", "stand"]


@pytest.mark.parametrize("phase", ["betting", "playing"])
def test_a_move_that_is_made_twice_counts_once(phase):
    table, ann, _ = with_bots("ann", "rob", **CASINO)
    ann.open() if phase == "betting" else deal_to_bots(table, ann, "2S 3H", dealer="TD 7C", draws="2D")
    after_the_first = []

    def rival_first(*commands):
        if not after_the_first:
            after_the_first.append(move_bot(table).round)
        table.run(*commands)

    with refused("stale_turn"):
        move_bot(table, make=rival_first)
    assert [table.round] == after_the_first


def test_it_bets_what_the_bank_can_cover_or_sits_the_round_out():
    table, ann, rob, sam = with_bots("ann", "rob sam", 1000)
    deal_to_bots(table, ann.join(bank_limit=700), "TS 9H", dealer="TD 7C")
    assert ([hand["bet"] for hand in rob.hands], sam.hands, left(table)) == ([300], [], {})


def test_it_sits_the_round_out_when_its_wallet_does_not_answer():
    table, ann, rob = with_bots("ann", "rob", **CASINO)
    move_bots(ann.open().game, make=refusing(table, "unavailable", lambda move: type(move) is PlaceBets))
    assert (rob.hands, table.waiting_on, left(table)) == ([], ["ann"], {})


@pytest.mark.parametrize(("funds", "stays"), [(1999, False), (2000, True)])
def test_it_leaves_with_the_round_that_takes_its_last_bet(funds, stays):
    table, ann, rob = with_bots("ann", "rob", 1000, **CASINO)
    rob.balance = funds
    move_bots(deal_to_bots(table, ann, "TS 8H", dealer="TD 9C"))
    assert (rob.net, bool(rob.seat)) == (-1000, stays)


def test_all_in_and_winning_it_stays():
    table, ann, rob = with_bots("ann", "rob", 1000, **CASINO)
    rob.balance = 1000
    move_bots(deal_to_bots(table, ann, "TS QH", dealer="TD 9C"))
    assert (rob.balance, left(table)) == (2000, {})


@pytest.mark.parametrize("short_of", ["funds", "remaining_limit"])
def test_it_leaves_when_its_bet_is_refused(short_of):
    table, ann, rob = with_bots("ann", "rob", 1000, **CASINO)
    if short_of == "funds":
        rob.balance = 900
    else:
        table.limit("rob", day=900)
    move_bots(ann.open().game)
    assert (left(table), table.waiting_on) == ({"rob": "left"}, ["ann"])


def test_suspended_it_gets_its_bet_back_and_leaves():
    table, ann, rob = with_bots("ann", "rob", **CASINO)
    move_bots(ann.open().game).suspended.add("rob")
    assert (left(table.wait(0)), rob.balance) == ({"rob": "left"}, FUNDS)


def test_suspended_it_finishes_a_dealt_round_first():
    table, ann, rob = with_bots("ann", "rob", **CASINO)
    deal_to_bots(table, ann, "TS QH", dealer="TD 9C").suspended.add("rob")
    assert left(table.wait(0)) == {}
    assert (left(move_bots(table)), rob.net) == ({"rob": "left"}, 100)


def test_bots_leave_with_the_last_person():
    table, ann, bob, _, _ = with_bots("ann bob", "rob sam")
    assert list(ann.leave().game.seats.values()) == ["bob", "rob", "sam"]
    assert (bob.leave().game.seats, table.banker, table.last.deadline) == ({}, None, None)


def test_no_round_is_dealt_to_bots_alone():
    table, ann, rob, sam = with_bots("ann", "rob sam", **CASINO)
    move_bots(ann.open().game)
    ann.leave()
    assert (table.status, table.seats, rob.balance, sam.balance) == ("voided", {}, FUNDS, FUNDS)


def test_deserted_they_finish_a_dealt_round():
    table, ann, rob = with_bots("ann", "rob", **CASINO)
    deal_to_bots(table, ann, "TS QH", dealer="TD 9C")
    assert ann.leave().game.seats == {2: "rob"}
    assert (move_bots(table).seats, rob.balance) == ({}, FUNDS + 100)


def test_at_an_empty_table_it_waits_a_minute_for_someone():
    table, _ = with_bots("", "rob")
    assert table.wait(MINUTE - SECOND).last.deadline == table.now + SECOND
    assert left(table.wait(SECOND)) == {"rob": "idle"}
    table.run(SeatBot("rob")).wait(MINUTE - SECOND).player("ann").join()
    assert list(table.wait(59 * MINUTE).seats.values()) == ["rob", "ann"]


def test_a_person_at_a_full_table_replaces_a_bot_whose_bet_comes_back():
    table, ann, _, sam = with_bots("ann", "rob sam", seats=3, **CASINO)
    move_bots(ann.open().game).player("bob").join()
    assert (left(table), table.seats[3], sam.balance) == ({"sam": "replaced"}, "bob", FUNDS)


def test_a_bot_that_banks_is_the_last_to_be_replaced():
    table, ann, _, _ = with_bots("ann", "rob sam", seats=3)
    deal_to_bots(table, ann, "AS KH", "AH KS", dealer="AD KC")
    assert ann.open().game.banker == "sam"
    assert (left(table.player("bob").join().game), table.status) == ({"rob": "replaced"}, "betting")


def test_a_bot_with_a_stake_in_a_dealt_round_keeps_its_seat():
    table, ann, _ = with_bots("ann", "rob", seats=2)
    deal_to_bots(table, ann, "TS QH", dealer="TD 9C")
    with refused("table_full"):
        table.player("bob").join()


def test_a_bot_that_sat_a_dealt_round_out_is_replaced():
    table, ann, _, _ = with_bots("ann", "rob sam", 1000, seats=3)
    deal_to_bots(table, ann.join(bank_limit=200), "TS QH", dealer="TD 9C")
    assert left(table.player("bob").join().game) == {"sam": "replaced"}


def test_a_bot_replaces_nobody():
    with refused("table_full"):
        with_bots("ann", "rob sam", seats=2)


def test_a_round_records_who_played_it_as_a_bot_when_one_id_was_both():
    table, ann, rob = with_bots("ann", "rob", **CASINO)
    assert move_bots(ann.open().game).round.party("rob").bot
    rob.leave().join().bet(100)
    assert not table.round.party("rob").bot
