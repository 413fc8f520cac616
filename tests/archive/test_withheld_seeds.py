"""A replaced primary may still deal a round that its successor voided, so nothing may show that seed."""

from unittest.mock import PropertyMock, patch

import pytest

from blackjack.engine.round import Round
from blackjack.store import keys
from blackjack.store.snapshot import load
from tests.archive.feed import feed_of
from tests.support.hands_on import before_the_commit
from tests.tables.evening import bet, set_table


def seed_of(site, round):
    return load(site.redis, site.book, [keys.round(round["id"])]).round(round["id"]).seed.text


def restart(site):
    site.setup.kill_primary()
    site.setup.restart()


@pytest.mark.parametrize("stored_with_seed", [False, True], ids=["now", "by 1.1.0"])
def test_no_answer_has_the_seed_of_a_round_that_a_restart_voided(site, stored_with_seed):
    operator, ann = site.operator, site.operator.acting_for("ann")
    operator.post("rulesets", id="lasting", rules={"cut_card": 100}).ok()
    table = set_table(operator, ann, bank="house", ruleset="lasting")
    rounds = [ann.post("rounds", amount=100).ok(), bet(ann, table, amount=100).ok()]
    seeds = [seed_of(site, round) for round in rounds]
    restart(site)
    with patch.object(Round, "withholds_seed", PropertyMock(return_value=not stored_with_seed)):
        for round in rounds:
            assert ann.get(f"rounds/{round['id']}").ok()["end_reason"] == "restarted"
    assert [seed_of(site, round) in seeds for round in rounds] == [stored_with_seed] * 2

    def check_every_answer():
        paths = [f"rounds/{round['id']}{part}" for round in rounds for part in ("", "/events")]
        paths += ["rounds", "players/ann/export", f"tables/{table['id']}", f"tables/{table['id']}/events"]
        ended = feed_of(operator, types="round.ended")
        text = str([ended, *(operator.get(path).ok() for path in paths)])
        assert not any(seed in text for seed in seeds)
        assert {each["data"]["fairness"]["server_seed_hash"] for each in ended} == {
            round["fairness"]["server_seed_hash"] for round in rounds
        }

    site.archive()
    check_every_answer()
    operator.post(f"tables/{table['id']}/close").ok()
    site.archive()
    site.trim(after_days=4)
    assert not site.redis.call("EXISTS", site.book.key(keys.round(rounds[0]["id"])))
    check_every_answer()


@pytest.mark.parametrize("path", ["rounds/{}/void", "test/rounds/{}/timeout"], ids=["void", "timeout"])
def test_a_void_that_was_read_before_a_restart_does_not_show_the_seed_after_it(site, path):
    round = site.operator.acting_for("ann").post("rounds", amount=100).ok()

    def restart_and_reconnect():
        restart(site)
        site.operator.get("rulesets").ok()

    with before_the_commit(restart_and_reconnect) as accepted:
        answer = site.operator.post(
            path.format(round["id"]), **({"reason": "Test"} if "void" in path else {})
        )
    ended = answer.refused("wrong_phase")["round"]
    assert (accepted, ended["end_reason"], ended["fairness"]["server_seed"]) == ([False], "restarted", None)
