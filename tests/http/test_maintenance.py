"""A pause stops new rounds, and nothing else."""

import time

import pytest
from msgspec.structs import replace

from blackjack.engine.table.state import AWAY_MS, IDLE_MS
from blackjack.engine.views.times import rfc3339
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.saving import table_links
from blackjack.store.snapshot import load
from tests.support.hands_on import before_the_commit, local_worker
from tests.support.redis_process import wait_until
from tests.tables.evening import add_bot, round_when, set_table

LATER = "2999-01-01T00:00:00.000Z"


def test_a_pause_refuses_new_rounds_until_it_is_ended(operator, ann):
    table = set_table(operator, ann, bank="house")
    paused = operator.post("maintenance", message="<b>Back</b> soon", until=LATER).ok()
    assert (paused["paused"], paused["until"], paused["open_rounds"]) == (True, LATER, 0)
    for where in ({}, {"table": table["id"]}):
        problem = ann.post("rounds", amount=1000, **where).refused("paused")
        assert (problem["status"], problem["message"], problem["until"]) == (409, "<b>Back</b> soon", LATER)
    assert ann.balance() == (100_000, 0)
    for _ in range(2):
        ended = operator.delete("maintenance").ok()
        assert (ended["paused"], ended["message"], ended["until"]) == (False, None, None)
    for where in ({}, {"table": table["id"]}):
        ann.post("rounds", amount=1000, **where).ok(201)


def test_a_pause_is_of_one_book(operator, live_operator, other_operator):
    operator.post("maintenance").ok()
    assert not live_operator.get("maintenance").ok()["paused"]
    other_operator.acting_for("ann").post("rounds").ok()


def test_open_rounds_play_to_their_end_and_money_moves(operator, ann, bob):
    operator.stack("6S 5H", dealer="TD 7C", draws="KD", player="ann")
    open_solo = ann.with_key("before")
    dealt = open_solo.post("rounds", amount=1000, deal=True).ok()
    table = set_table(operator, ann, bob, bank="house")
    undealt = ann.post("rounds", table=table["id"], amount=1000).ok()
    assert operator.post("maintenance").ok()["open_rounds"] == 2

    assert open_solo.post("rounds", amount=1000, deal=True).ok(201)["id"] == dealt["id"]
    assert ann.act(dealt, "double").ok()["you"]["net"] == 2000
    operator.stack("TS 9H", "TC 9D", dealer="TD 7C", table=table["id"])
    bob.post("rounds", table=table["id"], amount=1000, deal=True).ok(200)
    ann.move(undealt, "deal").ok()
    ann.act(undealt, "stand").ok()
    assert bob.act(undealt, "stand").ok()["you"]["net"] == 1000
    operator.transfer("ann", "out", 500).ok()
    assert operator.get("maintenance").ok()["open_rounds"] == 0


def test_a_bot_plays_its_open_round_out(operator, ann):
    table = set_table(operator, ann, bank="house")
    add_bot(operator, table).ok()
    operator.stack("TS 9H", "TC 9D", dealer="TD 7C", table=table["id"])
    round = ann.post("rounds", table=table["id"], amount=1000).ok()
    operator.post("maintenance").ok()
    ann.move(round, "deal").ok()
    ann.act(round_when(ann, table, "playing"), "stand").ok()
    assert len(round_when(ann, table, "settled")["results"]) == 2
    ann.post("rounds", table=table["id"], repeat=True).refused("paused")


def test_a_player_sees_the_pause_but_not_the_count(operator, ann):
    operator.post("maintenance", message="Soon").ok()
    for player in (ann, operator.token_for("ann")):
        seen = player.get("maintenance").ok()
        assert (seen["paused"], seen["message"], "open_rounds" in seen) == (True, "Soon", False)
        player.post("maintenance").refused("forbidden")
        player.delete("maintenance").refused("forbidden")


def test_a_second_pause_replaces_the_terms_of_the_first(operator):
    first = operator.post("maintenance", message="Soon", until=LATER).ok()
    second = operator.post("maintenance", message="Later").ok()
    assert (second["since"], second["message"], second["until"]) == (first["since"], "Later", None)


def test_bad_terms_pause_nothing(operator):
    operator.post("maintenance", until="2001-01-01").invalid("/until")
    operator.post("maintenance", message="x" * 501).invalid("/message")
    assert not operator.get("maintenance").ok()["paused"]


def test_play_resumes_by_itself_at_until(operator, ann, redis, book):
    def pause_briefly():
        return operator.post("maintenance", until=rfc3339(int(time.time() * 1000) + 1000)).status == 200

    wait_until(pause_briefly, "a pause")
    wait_until(lambda: load(redis, book, []).pause.is_end_reported, "the sweeper")
    assert not ann.get("maintenance").ok()["paused"]
    ann.post("rounds").ok()
    assert redis.call("ZSCORE", book.key(keys.DEADLINES), keys.MAINTENANCE) is None


@pytest.mark.parametrize("at_a_table", [False, True])
def test_a_round_that_was_decided_before_the_pause_does_not_open_after_it(
    redis_setup, operator, ann, at_a_table
):
    table = set_table(operator, ann, bank="house")
    where = {"table": table["id"]} if at_a_table else {}
    with (
        local_worker(redis_setup.service_url, operator.secret) as local,
        before_the_commit(lambda: operator.post("maintenance").ok()),
    ):
        local.acting_for("ann").post("rounds", **where).refused("paused")
    assert operator.get("maintenance").ok()["open_rounds"] == 0


def rewrite(redis, book, name, record, links=()):
    redis.call("SET", book.key(name), codec.pack_document(record, links, redis.call("GET", book.key(name))))


def test_seats_outlast_a_long_pause_and_their_clocks_then_start_again(operator, ann, bob, redis, book):
    id = set_table(operator, ann, bob)["id"]
    operator.post("maintenance").ok()
    table = load(redis, book, [keys.table(id)]).table(id)
    table.idle_since = table.seats[1].away_since = table.idle_since - 10 * IDLE_MS
    rewrite(redis, book, keys.table(id), table, table_links(table))

    def seated():
        return [seat["player"] for seat in operator.get(f"tables/{id}").ok()["players"]]

    assert seated() == ["ann", "bob"]
    operator.delete("maintenance").ok()
    assert seated() == ["ann", "bob"]
    pause = load(redis, book, []).pause
    for ago, left in ((AWAY_MS, ["ann"]), (IDLE_MS, [])):
        rewrite(redis, book, keys.MAINTENANCE, replace(pause, until=pause.until - ago))
        assert seated() == left
