"""Tournaments with many entrants, on servers of the tests' own."""

import itertools
import multiprocessing
import os
import signal
from contextlib import closing

import pytest

from blackjack.redis_client import Redis
from blackjack.service.promotions.tournaments.settlement import ENTRIES_A_PAGE, take_turn
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys
from tests.books.play import faults
from tests.support.client import Client
from tests.support.hands_on import local_worker
from tests.support.redis_servers import Standalone
from tests.support.server import Server
from tests.tournaments.crowd import enter
from tests.tournaments.cup import await_over, create, entry_rows, house_net, play

BOOK = Book.of("acme", live=False)


@pytest.fixture
def store(tmp_path):
    with Standalone(tmp_path) as store, closing(Redis(store.url, timeout_seconds=20)) as redis:
        yield store.url, redis, ApiKeys(redis).create("acme", live=False)


def work_of(redis, request):
    """The least that a request costs in Redis, as commands run and bytes sent back."""

    def totals():
        lines = redis.call("INFO", "stats").decode().splitlines()
        stats = dict(line.split(":") for line in lines if ":" in line)
        return int(stats["total_commands_processed"]), int(stats["total_net_output_bytes"])

    costs = []
    for _ in range(3):
        before = totals()
        request()
        costs.append([after - earlier for after, earlier in zip(totals(), before, strict=True)])
    return [min(each) for each in zip(*costs, strict=True)]


def test_a_move_and_a_page_cost_the_same_with_twenty_times_the_entrants(store):
    url, redis, secret = store
    with local_worker(url, secret) as operator:
        create(operator, "ann", rounds=10, stack=100_000)
        requests = (
            lambda: play(operator, "ann", 100),
            lambda: operator.get("tournaments/cup/standings", around="ann", limit=10).ok(),
            lambda: operator.acting_for("ann").get("tournaments").ok(),
        )
        costs = []
        for numbers in (range(20), range(20, 400)):
            for number in numbers:
                enter(redis, BOOK, f"p{number:03}", bet=100 + 100 * number)
            costs.append([cost for request in requests for cost in work_of(redis, request)])
    assert costs[1] == pytest.approx(costs[0], rel=0.1)


def settle_until_killed(url, commits):
    """Takes turns as a worker would, and is killed before it hears that its last commit has landed."""
    send, sent = Commit.send, itertools.count(1)

    def send_and_die(*args, **options):
        landed = send(*args, **options)
        if next(sent) == commits:
            os.kill(os.getpid(), signal.SIGKILL)
        return landed

    Commit.send = send_and_die
    redis = Redis(url, timeout_seconds=20)
    for _ in range(commits):
        take_turn(redis, BOOK, keys.tournament("cup"))


def test_workers_that_are_killed_in_mid_settlement_leave_each_prize_paid_once(store):
    url, redis, secret = store
    count = 3 * ENTRIES_A_PAGE
    with local_worker(url, secret) as operator:
        create(operator, stack=100_000, prizes=[{"amount": 1000 + count - place} for place in range(count)])
        for number in range(count):
            enter(redis, BOOK, f"p{number}", bet=100 + 100 * number)
        operator.post("test/tournaments/cup/end").ok()
        for commits in (10, ENTRIES_A_PAGE):
            worker = multiprocessing.get_context("spawn").Process(
                target=settle_until_killed, args=(url, commits)
            )
            worker.start()
            worker.join()
            assert worker.exitcode == -signal.SIGKILL
        assert 0 < sum(row["kind"] == "payout" for row in entry_rows(operator)) < count
    with Server(url, workers=2, env={"BLACKJACK_REDIS_TIMEOUT_MS": "20000"}) as server:
        operator = Client(server.port, secret)
        over, rows = await_over(operator), entry_rows(operator)
    payouts = [(row["player"], row["amount"]) for row in rows if row["kind"] == "payout"]
    assert payouts == [(f"p{number}", 1001 + number) for number in reversed(range(count))]
    assert house_net(rows) == over["pool"] - over["prizes_paid"]
    assert faults(redis, BOOK) == []
