"""A table's rounds, played with the same five verbs."""

from functools import partial

import pytest

from tests.support.crowd import at_once
from tests.support.stream import Stream
from tests.tables.evening import bet, deal, join, leave, look_at, nets, set_table, time_out, types


@pytest.fixture
def table(operator, ann, bob, cat):
    return set_table(operator, ann, bob, cat)


def test_a_round_of_friends_from_the_bets_to_the_passing_of_the_bank(operator, table, ann, bob, cat):
    operator.stack("8S 8H", "TS 9H", dealer="9D 7C", draws="TH 3C 9C 2D", table=table["id"])
    pair_on_bob = [{"type": "pair", "amount": 100, "on": "bob"}]
    round = bet(bob, table, amount=1000, deal=True).ok(201)
    assert round["waiting_on"] == [{"player": "cat", "hand": None}]
    assert bet(cat, table, amount=500, side_bets=pair_on_bob).ok(200)["id"] == round["id"]
    assert ann.balance() == (95_900, 2 * 1500 + 11 * 100)

    assert cat.move(round, "deal").ok()["fairness"]["algorithm"] == "stacked"
    assert "double" not in bob.act(round, "split").ok()["you"]["actions"]
    assert (bob.balance(), cat.balance()) == ((98_000, 2000), (99_400, 600))
    for player, action in ((bob, "stand"), (bob, "hit"), (bob, "stand"), (cat, "stand"), (ann, "hit")):
        round = player.act(round, action).ok()
    assert (round["status"], round["dealer"]["total"]) == ("banker", 18)

    round = ann.act(round, "stand").ok()
    assert nets(round) == {"ann": -2600, "bob": 1000, "cat": 1600}
    assert [player.balance() for player in (ann, bob, cat)] == [(97_400, 0), (101_000, 0), (101_600, 0)]
    assert look_at(bob, table)["banker"] == "cat"


def test_everyone_answers_insurance_at_once(operator, table, ann, bob, cat):
    round = deal(operator, table, [(bob, "TS 9H"), (cat, "9S 9D")], dealer="KD AC")
    assert [waiting["player"] for waiting in round["waiting_on"]] == ["bob", "cat"]
    answers = at_once(
        partial(bob.move, round, "insure", accept=True), partial(cat.move, round, "insure", accept=False)
    )
    assert sorted(answer.ok()["status"] for answer in answers) == ["insurance", "settled"]
    assert nets(look_at(ann, table)["round"]) == {"ann": 1000, "bob": 0, "cat": -1000}


def test_a_spectator_sees_no_first_card_and_cannot_play(operator, table, ann, bob, cat):
    round = deal(operator, table, [(bob, "TS 6H"), (cat, "9S 3H")], dealer="KD 8C")
    passer_by = operator.token_for("dan")
    for viewer in (operator, passer_by, ann):
        seen = viewer.get(f"rounds/{round['id']}").ok()
        assert [hand["cards"] for hand in seen["hands"]] == [[None, "6H"], [None, "3H"]]
        assert seen["dealer"]["cards"] == [None, "8C"]
        assert (seen["you"] is None) == (viewer is not ann)
    assert [hand["cards"] for hand in round["hands"]] == [[None, "6H"], ["9S", "3H"]]
    assert passer_by.act(round, "stand").refused("not_seated")["round"]["you"] is None


def test_each_refusal_while_betting_has_its_code_and_changes_nothing(operator, table, ann, bob, cat):
    bet(operator.acting_for("dan"), table).refused("not_seated")
    bet(bob, table, repeat=True).refused("nothing_to_repeat")
    bet(bob, table, server_seed_hash="0" * 64).refused("seed_changed")
    bet(bob, table, ruleset="classic").refused("validation_failed")
    assert look_at(bob, table) == table

    round = bet(bob, table, server_seed_hash=table["next_server_seed_hash"]).ok(201)
    ann.move(round, "bet", amount=1000).refused("action_not_allowed")
    bob.act(round, "hit").refused("wrong_phase")
    bob.move(round, "bet", amount=1000, turn=9).refused("stale_turn")
    bob.move(round, "bet", amount=150).invalid("/amount")
    bob.move(round, "bet", amount=100, side_bets=[{"type": "pair", "amount": 100, "on": "ann"}]).invalid(
        "/side_bets/0/on"
    )
    assert bob.move(round, "bet", amount=50_100).refused("bank_cannot_cover")["max_amount"] == 50_000
    operator.transfer("cat", "out", 99_500).ok()
    cat.move(round, "bet", amount=600).refused("insufficient_funds")
    assert look_at(bob, table)["round"]["version"] == round["version"]
    assert ann.balance() == bob.balance() == (100_000, 0)


def test_each_refusal_in_play_has_its_code_and_changes_nothing(operator, table, ann, bob, cat):
    round = deal(operator, table, [(bob, "TS 6H"), (cat, "9S 3H")], dealer="KD 8C")
    cat.act(round, "hit").refused("not_your_turn")
    ann.act(round, "hit").refused("not_your_turn")
    bob.act(round, "split").refused("action_not_allowed")
    bob.act(round, "hit", hand="h2").refused("stale_turn")
    bob.move(round, "bet", amount=2000).refused("wrong_phase")
    assert bet(bob, table).refused("wrong_phase")["round"]["id"] == round["id"]
    assert look_at(bob, table)["round"]["version"] == round["version"]


def test_a_round_needs_a_banker_and_one_more(operator, ann, bob):
    table = set_table(operator)
    join(ann, table, bank_limit=0).ok()
    bet(ann, table).refused("not_enough_players")
    join(bob, table, bank_limit=0).ok()
    bet(ann, table).refused("not_enough_players")
    join(bob, table, bank_limit=200).ok()
    assert bet(ann, table, amount=100).ok()["dealer"]["player"] == "bob"


def test_a_move_on_an_old_round_leaves_the_new_one_alone(operator, table, bob):
    old = bet(bob, table).ok()
    operator.post(f"rounds/{old['id']}/void").ok()
    new = bet(bob, table, amount=300).ok(201)
    assert bob.move(old, "bet", amount=500).refused("wrong_phase")["round"]["id"] == old["id"]
    operator.post(f"test/rounds/{old['id']}/timeout").refused("wrong_phase")
    assert look_at(bob, table)["round"]["hands"] == new["hands"]


def test_seven_simultaneous_bets_all_succeed_in_one_round(operator):
    players = [operator.acting_for(f"player-{number}") for number in range(7)]
    table = set_table(operator, *players, ruleset="classic", bank="house", seats=7)
    operator.stack(*["TS 9H"] * 6, "TD 9D", dealer="TC 7C", table=table["id"])
    answers = at_once(*(partial(bet, player, table, amount=1000, deal=True) for player in players))
    assert sorted(answer.status for answer in answers) == [200] * 6 + [201]
    round = look_at(operator, table)["round"]
    assert [hand["player"] for hand in round["hands"]] == [player.player for player in players]
    for player in players:
        player.act(round, "stand").ok()
    assert {player.balance() for player in players} == {(101_000, 0)}


def test_one_wallet_cannot_cover_two_tables_twice_over(operator, ann, bob, cat):
    bets = [partial(bet, player, set_table(operator, ann, player), amount=30_000) for player in (bob, cat)]
    won, lost = sorted(at_once(*bets), key=lambda answer: answer.status)
    won.ok(201)
    assert lost.refused("bank_cannot_cover")["max_amount"] == 20_000
    assert ann.balance() == (40_000, 60_000)


def test_repeat_places_the_last_bets_at_this_table_less_those_on_players_who_left(operator, ann, bob, cat):
    table = set_table(operator, ann, bob, cat, bank="house")
    pairs = [{"type": "pair", "amount": 100, "on": on} for on in ("bob", "cat")]
    operator.stack("TS 9H", dealer="TC 7C", table=table["id"])
    round = bet(bob, table, amount=700, side_bets=pairs).ok()
    operator.post(f"rounds/{round['id']}/finish").ok()
    bob.post("rounds", ruleset="friends", amount=200, deal=True).ok()
    leave(cat, table).ok()
    again = bet(bob, table, repeat=True).ok(201)
    assert [hand["bet"] for hand in again["hands"]] == [700]
    assert [side_bet["on"] for side_bet in again["side_bets"]] == ["bob"]


def test_forced_timeouts_deal_stand_and_finish_the_bankers_hand(operator, table, bob):
    operator.stack("TS 9H", dealer="9D 7C", draws="2D", table=table["id"])
    round = time_out(operator, bet(bob, table, amount=1000).ok())
    assert (round["status"], round["hands"][0]["cards"]) == ("playing", [None, "9H"])
    assert time_out(operator, round)["status"] == "banker"
    round = time_out(operator, round)
    assert nets(round) == {"ann": -1000, "bob": 1000}
    assert {event["by"] for event in round["events"] if event["type"] == "hand.acted"} == {"timeout"}


def test_a_table_of_silent_players_plays_its_round_out(operator, ann, bob, cat):
    """It is watched by stream, since any other look would itself fire what is due."""
    table = set_table(operator, ann, bob, cat, bet_seconds=1, turn_seconds=1)
    operator.stack("TS 9H", dealer="9D 7C", draws="2D", table=table["id"])
    with Stream(operator, table) as stream:
        bet(bob, table, amount=1000).ok()
        round = stream.table(lambda table: table["round"] and table["round"]["ended_at"])["round"]
    assert nets(round) == {"ann": -1000, "bob": 1000}
    timeouts = [
        event.get("hand") or event["player"] for event in stream.events if event.get("by") == "timeout"
    ]
    assert timeouts == ["cat", "h1", "dealer", "dealer"]


def test_a_player_who_times_out_twice_is_away_until_they_join(operator, table, bob, cat):
    for _ in range(2):
        assert time_out(operator, bet(bob, table, deal=True).ok())["end_reason"] == "no_bets"
    assert [seat["away"] for seat in look_at(bob, table)["players"]] == [False, False, True]
    assert bet(bob, table, deal=True).ok()["status"] == "voided"
    assert not join(cat, table).ok()["players"][2]["away"]


def test_at_a_strict_table_a_timeout_is_quitting(operator, ann, bob):
    table = set_table(operator, ann, bob, on_timeout="quit")
    round = time_out(operator, deal(operator, table, [(bob, "TS QH")], dealer="TD 8C"))
    assert nets(round) == {"ann": 1000, "bob": -1000}
    assert "player.left" in types(round["events"])


def test_a_tables_rounds_are_listed_for_those_in_them_and_for_whoever_has_its_id(
    operator, table, ann, bob, cat
):
    def listed(viewer, **query):
        return [round["id"] for round in viewer.get("rounds", **query).ok()["data"]]

    first = bet(bob, table, amount=1000).ok()["id"]
    operator.post(f"rounds/{first}/finish").ok()
    second = bet(cat, table, amount=100).ok()["id"]
    solo = cat.post("rounds").ok()["id"]
    passer_by = operator.acting_for("dan")
    assert listed(passer_by) == []
    assert listed(passer_by, table=table["id"]) == listed(operator, table=table["id"]) == [second, first]
    assert listed(bob, table=table["id"], status="open") == [second]
    assert listed(bob, table=table["id"], status="ended") == listed(ann, status="ended") == [first]
    assert listed(cat, status="open") == [solo, second]
    assert listed(bob) == listed(operator, player="bob") == [second, first]
