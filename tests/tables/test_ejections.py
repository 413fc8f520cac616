"""`eject` on a suspension or an exclusion, over HTTP."""

from unittest.mock import patch

import pytest

from blackjack.service.money import ejection, protection
from blackjack.store import keys
from tests.books.play import faults
from tests.support.hands_on import local_worker
from tests.support.redis_process import wait_until
from tests.tables.evening import bet, deal, join, look_at, nets, seated, set_table


@pytest.fixture
def dying_worker(redis_setup, operator):
    """It suspends the player, and never gets to the kicks."""
    with (
        local_worker(redis_setup.service_url, operator.secret) as client,
        patch.object(ejection, "finish"),
    ):
        yield client


def is_under_way(redis, book, player):
    return redis.call("ZMSCORE", book.key(keys.DEADLINES), keys.ejection(player)) != [None]


@pytest.mark.parametrize(("verb", "terms"), [("suspend", {}), ("exclude", {"forever": True})])
def test_the_player_loses_their_tokens_and_seats_and_gets_undealt_bets_back(
    redis, book, operator, ann, bob, verb, terms
):
    token = operator.token_for("bob")
    betting, idle = set_table(operator, ann, bob), set_table(operator, bob)
    bet(bob, betting, amount=1000).ok()
    player = operator.post(f"players/bob/{verb}", eject=True, **terms).ok()
    assert player["balances"]["PLAY"] == {"available": 100_000, "in_play": 0}
    assert [seated(look_at(operator, table)) for table in (betting, idle)] == [["ann"], []]
    token.get("me").refused("unauthorized")
    join(bob, idle).refused("player_suspended")
    assert not is_under_way(redis, book, "bob")
    assert faults(redis, book) == []


def test_without_eject_they_keep_both(operator, bob):
    token, table = operator.token_for("bob"), set_table(operator, bob)
    operator.post("players/bob/suspend", eject="yes").invalid("/eject")
    assert token.get("me").ok()["suspension"] is None
    operator.post("players/bob/suspend", eject=False).ok()
    assert seated(look_at(token, table)) == ["bob"]


def test_a_dealt_hand_is_stood_for_them_and_can_still_win(redis, book, operator, ann, bob):
    table = set_table(operator, ann, bob, on_timeout="quit")
    round = deal(operator, table, [(bob, "TS 9H")], dealer="TD 7C")
    operator.post("players/bob/suspend", eject=True).ok()
    assert nets(ann.act(round, "stand").ok()) == {"ann": -1000, "bob": 1000}
    assert seated(look_at(operator, table)) == ["ann"]
    assert faults(redis, book) == []


def test_a_banker_pays_no_penalty(operator, ann, bob):
    table = set_table(operator, ann, bob, on_timeout="quit")
    round = deal(operator, table, [(bob, "TS 6H")], dealer="TD 7C")
    operator.post("players/ann/suspend", eject=True).ok()
    assert nets(bob.act(round, "stand").ok()) == {"ann": 1000, "bob": -1000}
    assert seated(look_at(operator, table)) == ["bob"]


def test_a_bot_is_ejected_too(redis, book, operator, ann):
    table = set_table(operator, ann, bank="house")
    [_, bot] = seated(operator.post(f"tables/{table['id']}/bots").ok())
    operator.post(f"players/{bot}/suspend", eject=True).ok()
    assert seated(look_at(operator, table)) == ["ann"]
    assert faults(redis, book) == []


def test_a_sweeper_sees_to_the_tables_that_the_request_leaves(redis, redis_setup, book, operator, bob):
    tables = [set_table(operator, bob) for _ in range(20)]
    with (
        local_worker(redis_setup.service_url, operator.secret) as worker,
        patch.object(protection, "TABLES_KICKED_FROM", 2),
    ):
        worker.post("players/bob/suspend", eject=True).ok()
    wait_until(lambda: not is_under_way(redis, book, "bob"), "the ejection to end")
    assert [seated(look_at(operator, table)) for table in tables] == [[]] * 20


def test_a_sweeper_finishes_what_a_dead_worker_began_unless_the_player_is_reinstated(
    redis, book, operator, dying_worker, ann, bob
):
    table = set_table(operator, ann, bob)
    dying_worker.post("players/bob/suspend", eject=True).ok()
    dying_worker.post("players/ann/suspend", eject=True).ok()
    operator.delete("players/ann/suspend").ok()
    join(ann, table).ok()
    wait_until(lambda: not any(is_under_way(redis, book, each) for each in ("ann", "bob")), "both to end")
    assert seated(look_at(operator, table)) == ["ann"]


def test_a_repeat_ejects_nobody_who_has_since_come_back(operator, bob):
    table, once = set_table(operator, bob), operator.with_key("eject-1")
    once.post("players/bob/suspend", eject=True).ok()
    operator.delete("players/bob/suspend").ok()
    join(bob, table).ok()
    token = operator.token_for("bob")
    once.post("players/bob/suspend", eject=True).ok()
    assert seated(look_at(token, table)) == ["bob"]


def test_a_damaged_table_stops_no_other_kick(redis, book, operator, bob):
    damaged, sound = set_table(operator, bob), set_table(operator, bob)
    key = book.key(keys.table(damaged["id"]))
    whole = redis.call("GET", key)
    redis.call("SET", key, whole[:-1])
    operator.post("players/bob/suspend", eject=True).ok()
    assert seated(look_at(operator, sound)) == []
    assert is_under_way(redis, book, "bob")
    redis.call("SET", key, whole)
