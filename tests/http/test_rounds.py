"""The five verbs, solo."""

import hashlib
from itertools import islice

import pytest

from blackjack.engine.shoe.shuffle import shuffled


def test_a_round_by_the_five_verbs(operator, ann):
    operator.stack("TS 9H", dealer="7D AC", player="ann")
    round = ann.post("rounds").ok(201)
    assert (round["status"], round["version"], round["you"]["actions"]) == ("betting", 1, ["bet"])

    round = ann.move(round, "bet", amount=1000).ok()
    assert (round["you"]["actions"], round["you"]["balance"]) == (["bet", "deal"], 99_000)

    round = ann.move(round, "deal").ok()
    assert round["dealer"] == {"player": None, "cards": [None, "AC"], "total": 11, "hard_total": 1}
    assert (round["you"]["actions"], round["you"]["costs"]) == (["insure"], {"insure": 500})
    assert (round["version"], round["you"]["turn"], round["events"][1]["seq"]) == (3, 3, 4)

    round = ann.move(round, "insure", accept=True).ok()
    assert round["you"]["actions"] == ["hit", "stand", "double"]
    assert round["you"]["unavailable"] == {"split": "not_a_pair"}
    assert ann.balance() == (98_500, 1500)

    round = ann.act(round, "stand").ok()
    assert (round["status"], round["end_reason"], round["deadline"]) == ("settled", "played", None)
    assert round["results"] == [
        {"player": "ann", "net": 500, "initial_bet": 1000, "staked": 1500, "returned": 2000, "rake": 0}
    ]
    assert ann.balance() == (100_500, 0)


def test_bets_are_raised_lowered_and_cleared(ann):
    round = ann.post("rounds", bets=[{"amount": 1000}, {"amount": 500, "box": 3}]).ok()
    assert [(hand["id"], hand["box"]) for hand in round["hands"]] == [("h1", 1), ("h2", 3)]

    round = ann.move(round, "bet", bets=[{"amount": 200, "box": 2}, {"amount": 3000, "box": 3}]).ok()
    assert [(hand["id"], hand["bet"]) for hand in round["hands"]] == [("h3", 200), ("h2", 3000)]
    assert ann.balance() == (96_800, 3200)

    assert ann.move(round, "bet", bets=[]).ok()["hands"] == []
    assert ann.balance() == (100_000, 0)
    ann.move(round, "deal").refused("no_bets")


def test_a_raise_needs_only_the_difference(ann):
    round = ann.post("rounds", amount=60_000).ok()
    assert ann.move(round, "bet", amount=100_000).ok()["you"]["balance"] == 0


def test_repeat_places_the_initial_bets_of_the_last_dealt_round(operator, ann):
    ann.post("rounds", repeat=True).refused("nothing_to_repeat")
    operator.stack("6S 5H", "TS TH", dealer="TD 7C", player="ann")
    round = ann.post("rounds", bets=[{"amount": 1000}, {"amount": 200}], deal=True).ok()
    ann.play_out(ann.act(round, "double").ok())
    ann.post("rounds", amount=700).ok()

    assert [hand["bet"] for hand in ann.post("rounds", repeat=True).ok()["hands"]] == [1000, 200]
    ann.post("rounds", repeat=True, ruleset="friends").refused("nothing_to_repeat")


def test_the_one_request_form_happens_whole_or_not_at_all(ann):
    before = ann.get("me").ok()
    ann.post("rounds", bets=[{"amount": 100_000}, {"amount": 100}], deal=True).refused("insufficient_funds")
    ann.post("rounds", deal=True).refused("no_bets")
    assert ann.get("me").ok() == before
    assert ann.get("rounds").ok()["data"] == []


def test_a_double_that_would_win_still_needs_its_stake(operator, ann):
    operator.stack("6S 5H", dealer="TD 7C", draws="TS", player="ann")
    round = ann.post("rounds", amount=100_000, deal=True).ok()
    assert round["you"]["unavailable"]["double"] == "insufficient_funds"
    ann.act(round, "double").refused("insufficient_funds")


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ({"amount": 50}, "/amount"),
        ({"amount": 150}, "/amount"),
        ({"amount": 100_100}, "/amount"),
        ({"bets": [{"amount": 100}, {"amount": 100, "box": 1}]}, "/bets/1/box"),
        ({"amount": 100, "side_bets": [{"type": "pair", "amount": 100}]}, "/side_bets/0/type"),
        ({"amount": 100, "repeat": True}, "/repeat"),
        ({"client_seed": "abc"}, "/amount"),
    ],
)
def test_a_bet_outside_the_rules_changes_nothing(ann, body, pointer):
    round = ann.post("rounds", amount=1000).ok()
    ann.move(round, "bet", **body).invalid(pointer)
    assert ann.get(f"rounds/{round['id']}").ok()["version"] == round["version"]
    assert ann.balance() == (99_000, 1000)


def test_the_hash_comes_before_and_the_seed_after(ann):
    promised = ann.get("me").ok()["next_server_seed_hash"]
    round = ann.post("rounds", amount=100, server_seed_hash=promised, client_seed="first").ok()
    assert (round["fairness"]["server_seed_hash"], round["fairness"]["server_seed"]) == (promised, None)
    assert (
        round["fairness"]["next_server_seed_hash"] == ann.get("me").ok()["next_server_seed_hash"] != promised
    )

    round = ann.play_out(ann.move(round, "deal", client_seed="lucky-7").ok())
    seed = round["fairness"]["server_seed"]
    assert hashlib.sha256(seed.encode()).hexdigest() == promised
    assert round["fairness"]["client_seeds"] == [{"player": "ann", "seed": "lucky-7"}]
    (first, second), (hole, *rest) = round["hands"][0]["cards"], round["dealer"]["cards"]
    assert [first, hole, second, *rest] == list(islice(shuffled(seed, ["lucky-7"], 6), 3 + len(rest)))

    ann.post("rounds", server_seed_hash=promised).refused("seed_changed")
    assert ann.post("rounds").ok()["fairness"]["client_seeds"] == []


def test_the_operator_sees_no_hole_card_either(operator, ann):
    operator.stack("TS 6H", dealer="4D 9C", player="ann")
    id = ann.post("rounds", amount=100, deal=True).ok()["id"]
    seen = [operator.get(path).ok() for path in (f"rounds/{id}", f"rounds/{id}/events", "rounds")]
    assert seen[0]["you"] is None
    assert "4D" not in str(seen)


def test_the_events_of_a_round_are_those_that_its_requests_caused(operator, ann):
    operator.stack("TS 6H", dealer="TD 9C", draws="4S", player="ann")
    dealt = ann.post("rounds", amount=100, deal=True).ok()
    answers = [dealt, ann.act(dealt, "hit").ok(), ann.act(dealt, "stand").ok()]
    caused = [event for answer in answers for event in answer["events"]]

    assert [event["seq"] for event in caused] == list(range(1, len(caused) + 1))
    assert ann.get(f"rounds/{dealt['id']}/events").ok()["data"] == caused
    assert ann.get(f"rounds/{dealt['id']}/events", after=5).ok()["data"] == caused[5:]
    assert ann.get(f"rounds/{dealt['id']}/events", after=999).ok()["data"] == []
    assert ann.get(f"rounds/{dealt['id']}").ok()["events"] == []


def test_a_stack_serves_one_deal_and_the_shuffle_fills_its_gaps(operator, ann):
    operator.post("test/shoes", player="ann", hands=[[None, "5H"]], dealer=["2D"]).ok(201)
    round = ann.play_out(ann.post("rounds", amount=100, deal=True).ok())
    assert (round["hands"][0]["cards"][1], round["dealer"]["cards"][0]) == ("5H", "2D")
    assert round["fairness"]["algorithm"] == "stacked"
    assert ann.post("rounds", amount=100, deal=True).ok()["fairness"]["algorithm"] == "hmac-sha256-v1"


def test_a_player_has_at_most_twenty_open_rounds(operator, ann):
    rounds = [ann.post("rounds").ok() for _ in range(20)]
    ann.post("rounds").refused("too_many_open_rounds")
    operator.move(rounds[0], "void").ok()
    ann.post("rounds").ok(201)


def test_an_unknown_rule_set_is_not_found(ann):
    ann.post("rounds", ruleset="vegas").refused("not_found")
