"""Finish, void and suspend."""

import time
from datetime import UTC, datetime, timedelta

import pytest


@pytest.fixture
def dealt(operator, ann):
    operator.stack("8S 8H", dealer="TD 9C", draws="TS 3H", player="ann")
    return ann.post("rounds", amount=1000, deal=True).ok()


def test_finish_plays_a_round_out_as_timeouts(operator, ann, dealt):
    ann.move(dealt, "finish").refused("forbidden")
    ended = operator.move(dealt, "finish").ok()
    result = {"player": "ann", "net": -1000, "initial_bet": 1000, "staked": 1000, "returned": 0, "rake": 0}
    assert (ended["status"], ended["results"]) == ("settled", [result])
    assert (ended["events"][0]["action"], ended["events"][0]["by"]) == ("stand", "operator")
    operator.move(dealt, "finish").refused("wrong_phase")


def test_void_returns_the_bets_of_an_undealt_round(operator, ann):
    ended = operator.move(ann.post("rounds", amount=1000).ok(), "void", reason="Wrong stake").ok()
    assert (ended["status"], ended["end_reason"], ended["void_reason"]) == (
        "voided",
        "operator",
        "Wrong stake",
    )
    assert ann.balance() == (100_000, 0)


def test_voiding_a_dealt_round_takes_force_and_returns_every_stake(operator, ann, dealt):
    ann.act(dealt, "split").ok()
    operator.move(dealt, "void").refused("wrong_phase")
    ended = operator.move(dealt, "void", force=True).ok()
    assert [hand["result"]["outcome"] for hand in ended["hands"]] == ["refund", "refund"]
    assert ann.balance() == (100_000, 0)
    operator.move(dealt, "void", force=True).refused("wrong_phase")


def test_a_suspended_player_finishes_dealt_rounds_and_takes_their_money_but_bets_no_more(
    operator, ann, dealt
):
    undealt = ann.post("rounds", amount=500).ok()
    assert operator.post("players/ann/suspend").ok()["suspension"]["until"] is None

    ann.post("rounds").refused("player_suspended")
    ann.move(undealt, "bet", amount=600).refused("player_suspended")
    ann.move(undealt, "deal").refused("player_suspended")
    assert ann.move(undealt, "bet", bets=[]).ok()["you"]["actions"] == []
    assert ann.play_out(dealt)["status"] == "settled"
    assert operator.transfer("ann", "out", 1000).ok()["balance_after"] == 98_000

    assert operator.delete("players/ann/suspend").ok()["suspension"] is None
    ann.move(undealt, "bet", amount=600).ok()


def test_a_suspension_ends_by_itself(operator, ann):
    until = datetime.now(UTC) + timedelta(seconds=2)
    assert operator.post("players/ann/suspend", until=until.isoformat()).ok()["suspension"]["until"]
    time.sleep(max((until - datetime.now(UTC)).total_seconds(), 0))
    assert ann.get("me").ok()["suspension"] is None
    ann.post("rounds", amount=100).ok()


def test_a_suspension_cannot_end_in_the_past(operator):
    operator.post("players/ann/suspend", until="2020-01-01T00:00:00Z").invalid("/until")
