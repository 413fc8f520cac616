"""A round in which three players each change their bet as often as they may."""

import re
from contextlib import closing
from typing import NamedTuple

import pytest

from blackjack.engine.commands import PlaceBets
from blackjack.engine.play.legal import MOST_TURNS_BETTING
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Caller, Request
from blackjack.service.history.ledger import LedgerFilter, read_ledger
from blackjack.service.play.rounds import command_round, round_events
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys
from tests.books.play import faults, seat
from tests.books.test_trimming import kinds_stored, trim
from tests.support.client import Client
from tests.support.redis_process import RedisProcess
from tests.support.redis_servers import Standalone
from tests.support.server import Server

BETTORS = ("bob", "cat", "dan")
AMOUNTS = [100 + 100 * (change % 2) for change in range(MOST_TURNS_BETTING)]
BOOK = Book.of("long", live=False)
KIB = 1024


class Evening(NamedTuple):
    node: RedisProcess
    redis: Redis
    operator: Client
    round: dict
    written: dict
    """By bettor, the bytes that their changes added to the append-only file."""


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    patient = {"BLACKJACK_REDIS_TIMEOUT_MS": "20000"}
    with (
        Standalone(tmp_path_factory.mktemp("long")) as store,
        closing(Redis(store.url, timeout_seconds=20)) as redis,
        Server(store.url, workers=1, env=patient) as server,
    ):
        node, operator = store.primary(), Client(server.port, ApiKeys(redis).create("long", live=False))
        node.call("CONFIG", "SET", "auto-aof-rewrite-percentage", "0")
        table = seat(operator, "ann", *BETTORS)
        round = operator.acting_for("bob").post("rounds", table=table["id"]).ok()
        written = {}
        for player in BETTORS:
            before = figure(node, "aof_current_size")
            for change in range(len(AMOUNTS)):
                change_bet(redis, round, player, change)
            written[player] = figure(node, "aof_current_size") - before
        yield Evening(node, redis, operator, round, written)


def change_bet(redis, round, player, change):
    """Beneath HTTP, like the long reads below: checking thousands of answers against the contract is slow."""
    request = Request(redis, Caller(BOOK, player), idempotency_key=f"change-{change}", fingerprint=bytes(8))
    return command_round(request, round["id"], PlaceBets(player, amount=AMOUNTS[change]))


def ledger_rows(redis, **filters):
    rows = []
    request = Request(redis, Caller(BOOK))
    while page := read_ledger(request, LedgerFilter(rows[-1]["seq"] if rows else 0, 1000, **filters))["data"]:
        rows += page
    return rows


def figure(node, name):
    return int(re.search(rf"{name}:(\d+)", node.call("INFO").decode())[1])


def test_each_change_writes_about_the_same_however_many_came_before(evening):
    assert KIB < evening.written["bob"] / len(AMOUNTS) < 12 * KIB
    assert evening.written["dan"] < 1.25 * evening.written["bob"]


def test_a_read_takes_little_from_redis(evening):
    """What Redis holds for simultaneous reads is their replies."""
    node, bob, reads = evening.node, evening.operator.acting_for("bob"), 10
    for path in (f"rounds/{evening.round['id']}", f"tables/{evening.round['table']}", "rounds"):
        before = figure(node, "total_net_output_bytes")
        for _ in range(reads):
            bob.get(path).ok()
        assert (figure(node, "total_net_output_bytes") - before) / reads < 12 * KIB


def test_its_events_replays_ledger_and_audit_are_whole_and_trimming_takes_all_of_it(evening):
    _, redis, operator, round, _ = evening
    bob, request = operator.acting_for("bob"), Request(redis, Caller(BOOK, "bob"))
    bob.move(round, "bet", amount=300).refused("action_not_allowed")
    assert faults(redis, BOOK) == []
    operator.stack("TS 9H", "TH 9S", "TC 9D", dealer="TD 7C", table=round["table"])
    assert operator.move(round, "finish").ok()["results"][0]["net"] == AMOUNTS[-1]

    events = round_events(request, round["id"], 0).body["data"]
    bets = [(each["player"], each["bets"][0]["amount"]) for each in events if each["type"] == "bets.placed"]
    assert bets == [(player, amount) for player in BETTORS for amount in AMOUNTS]
    assert [event["seq"] - events[0]["seq"] for event in events] == list(range(len(events)))
    assert round_events(request, round["id"], events[1499]["seq"]).body["data"] == events[1500:]
    replay = change_bet(redis, round, "bob", 0)
    assert replay.replayed
    assert [event for event in replay.body["events"] if event["round"]] == events[1:]

    rows = ledger_rows(redis, round=round["id"])
    # Each change moves the stake and the banker's cover, and the end pays all four.
    assert len(rows) == 2 * len(bets) + 4
    assert rows == [row for row in ledger_rows(redis) if row["round"]]
    assert faults(redis, BOOK) == []

    operator.move(bob.post("rounds", table=round["table"]).ok(), "void").ok()
    assert "round-log" in kinds_stored(redis, BOOK)
    trim(redis, BOOK)
    assert "round-log" not in kinds_stored(redis, BOOK)
    assert faults(redis, BOOK) == []
