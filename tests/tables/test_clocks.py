"""Deadlines fire with no request. These tests watch the store, since a look by HTTP would fire them."""

import os
import signal
from contextlib import closing

import pytest

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.play import deadlines
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.snapshot import load
from tests.support.client import Client
from tests.support.redis_process import wait_until
from tests.support.redis_servers import Standalone
from tests.support.server import Server
from tests.tables.evening import bet, set_table


@pytest.fixture(scope="module")
def own_redis(tmp_path_factory):
    """Of their own, since they kill workers and spoil data."""
    with Standalone(tmp_path_factory.mktemp("clocks")) as setup:
        yield setup


@pytest.fixture(scope="module")
def redis(own_redis):
    with closing(Redis(own_redis.url)) as client:
        yield client


@pytest.fixture(scope="module")
def server(own_redis):
    with Server(own_redis.url, workers=2) as server:
        yield server


def has_ended(redis, book, round):
    return not load(redis, book, [keys.round(round["id"])]).round(round["id"]).is_open


def due_at(redis, book, name):
    return float(redis.call("ZSCORE", book.key(keys.DEADLINES), name))


def open_empty_round(operator, seconds=1):
    ann = operator.acting_for("ann")
    return bet(ann, set_table(operator, ann, bank="house", bet_seconds=seconds)).ok()


def test_a_deadline_fires_after_every_worker_that_knew_of_it_is_killed(server, redis, book, operator):
    workers = server.worker_pids()
    round = open_empty_round(operator, seconds=2)
    for pid in workers:
        os.kill(pid, signal.SIGKILL)
    wait_until(lambda: has_ended(redis, book, round), "the deadline", seconds=60)


def test_a_deadline_that_a_dead_worker_had_taken_goes_to_another(server, redis, book, operator):
    round = open_empty_round(operator, seconds=2)
    os.killpg(server.pid, signal.SIGSTOP)
    try:
        wait_until(lambda: deadlines.sweep(redis, book, most=1).due, "a lease for the test to sit on")
    finally:
        os.killpg(server.pid, signal.SIGCONT)
    wait_until(lambda: has_ended(redis, book, round), "the deadline")


def test_a_spoilt_round_is_reported_and_put_off_and_blocks_no_other(server, redis, book, operator):
    spoilt = open_empty_round(operator, seconds=3600)
    name = keys.table(spoilt["table"])
    redis.call("SETRANGE", book.key(keys.round(spoilt["id"])), 40, "spoilt")
    redis.call("ZADD", book.key(keys.DEADLINES), 0, name)
    sound = open_empty_round(operator)
    wait_until(lambda: has_ended(redis, book, sound), "the sound round's deadline")
    wait_until(lambda: f"The deadline of {name}" in server.log(), "the report")
    wait_until(
        lambda: due_at(redis, book, name) > load(redis, book, [name]).now + deadlines.LEASE_MS,
        "a delay longer than a lease",
    )


def test_a_spoilt_book_is_reported_once_a_worker_and_blocks_no_other(server, redis):
    names = sorted(("north", "south"), key=lambda name: Book.of(name, live=False))
    _, operator = (Client(server.port, ApiKeys(redis).create(name, live=False)) for name in names)
    spoilt, sound = (Book.of(name, live=False) for name in names)
    redis.call("SET", spoilt.key(keys.DEADLINES), "no sorted set")
    round = open_empty_round(operator)
    wait_until(lambda: has_ended(redis, sound, round), "the sound book's deadline")
    assert server.log().count(f"The deadlines of book {spoilt.id}") in (1, 2)


def test_a_tables_last_deadline_is_the_hour_after_which_it_unseats_everyone(redis, book, operator):
    round = open_empty_round(operator)
    wait_until(lambda: has_ended(redis, book, round), "the deadline")
    name = keys.table(round["table"])
    ended_at = load(redis, book, [name]).round(round["id"]).ended_at
    assert due_at(redis, book, name) == ended_at + 3_600_000


def test_a_solo_round_that_is_looked_at_early_gets_its_real_deadline(redis, book, operator):
    ann = operator.acting_for("ann")
    operator.stack("TS 6H", dealer="TD 9C", player="ann")
    id = ann.post("rounds", amount=100).ok()["id"]
    name = keys.round(id)
    while_betting = due_at(redis, book, name)
    ann.post(f"rounds/{id}/deal").ok()
    deadline = load(redis, book, [name]).round(id).deadline
    assert due_at(redis, book, name) == while_betting < deadline

    redis.call("ZADD", book.key(keys.DEADLINES), 0, name)
    redis.call("PUBLISH", book.key(keys.DEADLINES), 0)
    wait_until(lambda: due_at(redis, book, name) == deadline, "the sweeper", seconds=60)
    assert not has_ended(redis, book, {"id": id})
