"""A player's allowance is one, whichever token they send and whichever worker they reach."""

import time

import pytest

from blackjack.store import keys
from tests.operations.rig import Rig, eventually
from tests.support.redis_servers import Standalone

# So slow to come back that no test sees it.
ALLOWANCE = 3


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with Rig(Standalone(tmp_path_factory.mktemp("redis")), rate_limit_per_minute=ALLOWANCE) as rig:
        yield rig


def spend_all(player):
    for _ in range(ALLOWANCE):
        player.get("me").ok()


def test_a_player_past_the_limit_is_told_when_to_come_back_and_nothing_happens(rig):
    ann = rig.operator.token_for("ann")
    spend_all(ann)
    answer = ann.post("rounds", amount=1000)
    assert "3 requests a minute" in answer.refused("rate_limited")["detail"]
    assert answer.status == 429
    assert 1 <= int(answer.headers["Retry-After"]) <= 21
    assert rig.operator.acting_for("ann").balance() == (100_000, 0)


def test_a_new_token_brings_no_new_allowance(rig):
    spend_all(rig.operator.token_for("bob"))
    rig.operator.token_for("bob").get("me").refused("rate_limited")


def test_others_are_not_held_up_nor_is_the_same_player_under_a_key(rig):
    spend_all(rig.operator.token_for("cat"))
    spend_all(rig.operator.token_for("dan"))
    spend_all(rig.new_operator()[0].token_for("cat"))
    for _ in range(3):
        spend_all(rig.operator.acting_for("cat"))


def test_another_server_learns_what_was_spent_here(rig):
    with rig.new_server() as other:
        eve = rig.operator.token_for("eve")
        spend_all(eve)
        bucket = rig.book.key(keys.rate_limit_bucket("eve"))
        eventually(lambda: rig.redis.call("PTTL", bucket) > 40_000, "the first server to tell Redis")
        eve.at(other.port).get("me").ok()
        eventually(lambda: rig.redis.call("PTTL", bucket) > 60_000, "the second server to ask Redis")
        other_answers = [eve.at(other.port).get("/readyz").status, eve.at(other.port).get("me").status]
        assert other_answers == [200, 429]


def test_waiting_as_told_is_enough_however_often_they_were_refused(tmp_path):
    with Rig(Standalone(tmp_path), rate_limit_per_minute=60) as rig:
        ann = rig.operator.token_for("ann")
        refusals = []
        while len(refusals) < 20:
            refusals.append(ann.get("me").headers["Retry-After"])
            refusals = refusals if refusals[-1] else []
        time.sleep(int(refusals[-1]) + 0.1)
        ann.get("me").ok()


def test_zero_turns_the_limit_off(tmp_path):
    with Rig(Standalone(tmp_path), rate_limit_per_minute=0) as rig:
        ann = rig.operator.token_for("ann")
        assert {ann.get("me").status for _ in range(100)} == {200}
        assert rig.redis.call("EXISTS", rig.book.key(keys.rate_limit_bucket("ann"))) == 0
