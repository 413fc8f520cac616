"""Idempotency keys, turns, and many requests at once on several workers."""

import json

import pytest

from tests.archive.history import names_in_redis
from tests.support.crowd import at_once


@pytest.fixture
def low_hand(operator, ann):
    operator.stack("2S 2H", dealer="TD 7C", draws="2D 2C 3S 3H 3D", player="ann")
    return ann.post("rounds", amount=1000, deal=True).ok()


def test_a_repeat_answers_with_the_round_as_it_stands_and_every_event_since(ann, low_hand):
    first = ann.with_key("k").act(low_hand, "hit")
    later = ann.act(low_hand, "hit").ok()
    repeat = ann.with_key('"k"').act(low_hand, "hit")

    assert (first.headers["Idempotent-Replayed"], repeat.headers["Idempotent-Replayed"]) == (None, "true")
    assert repeat.ok()["hands"] == later["hands"]
    assert repeat.body["events"] == first.body["events"] + later["events"]


def test_a_repeat_keeps_the_first_status(ann):
    first, repeat = (ann.with_key("k").post("rounds", amount=1000).ok(201) for _ in range(2))
    assert repeat["id"] == first["id"]
    assert ann.balance() == (99_000, 1000)


def test_a_repeat_is_recognised_however_its_body_is_written(ann):
    first = ann.with_key("k").post("rounds", amount=1000, client_seed="a").ok()
    body = json.dumps({"deal": None, "client_seed": "a", "amount": 1000.0}, indent=2).encode("utf-16")
    assert ann.with_key("k").send("POST", "rounds", body).ok()["id"] == first["id"]


def test_a_repeat_is_recognised_before_its_turn_is_stale(ann, low_hand):
    ann.with_key("k").act(low_hand, "stand", turn=3).ok()
    assert ann.with_key("k").act(low_hand, "stand", turn=3).ok()["status"] == "settled"


def test_a_key_cannot_serve_two_requests(ann, low_hand):
    ann.with_key("k").act(low_hand, "hit").ok()
    ann.with_key("k").act(low_hand, "stand").refused("idempotency_key_reused")
    ann.with_key("k").move(low_hand, "deal").refused("idempotency_key_reused")

    opened = ann.with_key("opening").post("rounds").ok()
    ann.with_key("opening").move(opened, "bet", amount=100).refused("idempotency_key_reused")
    ann.with_key("opening").post("rounds", amount=100).refused("idempotency_key_reused")
    ann.with_key("opening").post("tables").refused("idempotency_key_reused")


def test_a_moves_key_is_new_outside_its_round(ann, low_hand):
    ann.with_key("k").act(low_hand, "hit").ok()
    other = ann.post("rounds").ok()
    assert ann.with_key("k").move(other, "bet", amount=100).headers["Idempotent-Replayed"] is None
    assert ann.with_key("k").act(low_hand, "hit").headers["Idempotent-Replayed"] == "true"


def test_a_key_belongs_to_one_player_whatever_their_credentials(operator, live_operator, ann, bob):
    first = ann.with_key("k").post("rounds").ok()["id"]
    assert operator.token_for("ann").with_key("k").post("rounds").ok()["id"] == first
    for other in (bob, live_operator.acting_for("ann")):
        assert other.with_key("k").post("rounds").ok()["id"] != first


def test_a_refusal_is_not_stored(operator, ann):
    ann.with_key("k").post("rounds", currency="GOLD", amount=100).refused("insufficient_funds")
    operator.transfer("ann", "in", 100, currency="GOLD").ok()
    ann.with_key("k").post("rounds", currency="GOLD", amount=100).ok(201)


def test_a_replayed_operator_command_does_not_act_again(operator):
    operator.with_key("k").post("players/ann/suspend").ok()
    operator.delete("players/ann/suspend").ok()
    assert operator.with_key("k").post("players/ann/suspend").ok()["suspension"] is None


@pytest.mark.parametrize("key", ["", '""', "k" * 256])
def test_a_key_is_1_to_255_characters(ann, key):
    ann.with_key(key).post("rounds").refused("malformed_request")
    ann.with_key("k" * 255).post("rounds").ok()


def test_a_receipt_is_kept_for_a_day(redis, book, ann):
    ann.with_key("k").post("rounds").ok()
    ann.with_key("table").post("tables").ok()
    names = names_in_redis(redis, book, "receipt", "receipts")
    assert [86_000 < redis.call("TTL", book.key(name)) <= 86_400 for name in names] == [True, True]


def test_a_stale_turn_or_hand_is_refused_with_the_round(ann, low_hand):
    ann.act(low_hand, "hit", turn=3, hand="h1").ok()
    assert ann.act(low_hand, "hit", turn=3).refused("stale_turn")["round"]["you"]["turn"] == 4
    ann.act(low_hand, "hit", hand="h2").refused("stale_turn")


def test_eight_simultaneous_identical_requests_have_one_effect(ann, low_hand):
    answers = at_once(*[lambda: ann.with_key("k").act(low_hand, "hit")] * 8)
    assert [len(answer.ok()["hands"][0]["cards"]) for answer in answers] == [3] * 8
    assert sum(answer.headers["Idempotent-Replayed"] is None for answer in answers) == 1


def test_eight_simultaneous_first_requests_make_one_player_and_one_round(ann):
    answers = at_once(*[lambda: ann.with_key("k").post("rounds", amount=1000)] * 8)
    assert len({answer.ok(201)["id"] for answer in answers}) == 1
    assert ann.balance() == (99_000, 1000)


def test_a_double_tap_with_a_turn_plays_once(ann, low_hand):
    answers = at_once(*[lambda: ann.act(low_hand, "hit", turn=3)] * 8)
    assert sorted(answer.body.get("code", "") for answer in answers) == [""] + ["stale_turn"] * 7


def test_simultaneous_bets_cannot_overdraw_a_wallet(ann):
    rounds = [ann.post("rounds").ok() for _ in range(8)]
    answers = at_once(*[lambda round=round: ann.move(round, "bet", amount=30_000) for round in rounds])
    assert sorted(answer.body.get("code", "") for answer in answers) == [""] * 3 + ["insufficient_funds"] * 5
    assert ann.balance() == (10_000, 90_000)


def test_simultaneous_rounds_each_take_a_seed_of_their_own(ann):
    answers = at_once(*[lambda: ann.post("rounds")] * 24)
    opened = [answer.body for answer in answers if answer.status == 201]
    assert len({round["fairness"]["server_seed_hash"] for round in opened}) == len(opened) == 20
    assert {answer.body["code"] for answer in answers if answer.status != 201} == {"too_many_open_rounds"}


def test_the_seed_hash_and_not_the_turn_guards_create_and_deal_against_a_double_tap(ann):
    last = ann.play_out(ann.post("rounds", amount=1000, deal=True).ok())
    ann.post("rounds", amount=1000, deal=True, turn=last["you"]["turn"]).refused("stale_turn")
    on_show = last["fairness"]["next_server_seed_hash"]

    def tap():
        return ann.post("rounds", amount=1000, deal=True, server_seed_hash=on_show)

    first, *others = sorted(at_once(*[tap] * 4), key=lambda answer: answer.status)
    for answer in others:
        answer.refused("seed_changed")
    assert [round["id"] for round in ann.get("rounds").ok()["data"]] == [first.ok(201)["id"], last["id"]]
