"""What the sweeper costs, and how it hears of deadlines. The sweepers here run in the test's own process."""

import time
from contextlib import ExitStack, closing
from functools import partial
from uuid import uuid4

import pytest

from blackjack.app import create_app
from blackjack.engine.views.times import rfc3339
from blackjack.pacing import BackOff
from blackjack.redis_client import Redis
from blackjack.service.background import sweeper
from blackjack.service.background.bot_turns import BotTurns
from blackjack.service.core.caller import Request
from blackjack.service.jobs import agenda
from blackjack.service.jobs.runner import Job, JobRunner
from blackjack.service.play.odds_processes import OddsProcesses
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.play import deadlines
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.registry.books import open_book
from blackjack.store.snapshot import load
from tests.operations.rig import eventually
from tests.support.redis_servers import Standalone


class Studio:
    """Its requests go to an app that does not sweep, as if each worker died once it had answered."""

    def __init__(self, setup, redis, app):
        self.setup, self.redis, name = setup, redis, uuid4().hex
        self.book, self._client = Book.of(name, False), app.test_client()
        self._headers = {"Authorization": f"Bearer {ApiKeys(redis).create(name, False)}", "Player-Id": "ann"}

    def send(self, method, path, **body):
        headers = self._headers | {"Idempotency-Key": uuid4().hex}
        answer = self._client.open(f"/v1/{path}", method=method, json=body or None, headers=headers)
        assert answer.status_code < 300, answer.json
        return answer.json

    def open_at_table(self, seconds):
        table = self.send("POST", "tables", ruleset="classic", bank="house", bet_seconds=seconds)
        self.send("POST", f"tables/{table['id']}/join")
        return self.send("POST", "rounds", table=table["id"])["id"]

    def stored(self, id):
        return load(self.redis, self.book, [keys.round(id)]).round(id)

    def calls(self, *commands):
        stats = self.setup.primary().info("commandstats")
        return sum(int(stats.get(f"cmdstat_{name}", "=0").split(",")[0].split("=")[1]) for name in commands)

    def await_sweeper(self):
        channel = self.book.key(keys.DEADLINES)
        eventually(lambda: self.setup.primary().call("PUBSUB", "NUMSUB", channel)[1], "the book's sweeper")
        self.await_beats(2)

    def await_beats(self, times):
        for _ in range(times):
            last = self.redis.call("GET", PULSE)
            eventually(lambda last=last: self.redis.call("GET", PULSE) != last, "a pulse")


PULSE = keys.primary_prefix(0) + keys.PULSE


@pytest.fixture
def studio(tmp_path):
    with Standalone(tmp_path) as setup, closing(Redis(setup.url)) as redis:
        app = create_app(Settings(redis_url=setup.url, log_requests=False), chores=False)
        yield Studio(setup, redis, app)
        app.extensions["blackjack"].runtime.redis.close()


@pytest.fixture
def start_sweeper(studio, monkeypatch):
    """One whose books have all been quiet for long, so that it finds nothing by chance."""
    monkeypatch.setattr(sweeper, "REST", BackOff(600_000, 600_000))

    def start():
        redis = stack.enter_context(closing(Redis(studio.setup.url)))
        clocks = sweeper.Sweeper(redis, BotTurns(partial(Request, redis), OddsProcesses()))
        runner = JobRunner([Job(0.05, clocks.sweep, clocks.stop)])
        stack.callback(runner.stop)
        runner.start()
        studio.await_sweeper()

    with ExitStack() as stack:
        yield start


def test_idle_books_cost_nothing_between_looks(studio, start_sweeper):
    for number in range(1000):
        book = open_book(studio.redis, f"idle {number}", live=False)
        if number % 2:
            studio.redis.call("ZADD", book.key(keys.DEADLINES), 2**42, "round:abandoned")
    start_sweeper()

    def is_quiet():
        before = studio.calls("zrange")
        studio.await_beats(3)
        return studio.calls("zrange") == before >= 1000

    eventually(is_quiet, "every book to have been looked at, and then left alone")


def test_a_quiet_book_is_looked_at_ever_more_rarely_but_in_time_for_any_deadline_not_announced(monkeypatch):
    now, looks = 0.0, []
    monkeypatch.setattr(agenda, "time", type("Clock", (), {"monotonic": lambda: now}))
    books = sweeper.BookAgenda()
    books.add(Book("quiet"))
    while now < 3600:
        looks += [now] * len(books.take_due(1))
        now += 0.25
    assert len(looks) < 70
    assert looks[-1] - looks[-2] < deadlines.NEAR_MS / 1000 / 2


def test_a_sweeper_hears_of_a_near_deadline_that_another_worker_set(studio, start_sweeper):
    studio.open_at_table(seconds=3600)
    start_sweeper()
    id = studio.open_at_table(seconds=1)
    eventually(lambda: studio.stored(id).ended_at, "the deadline")


def test_a_deadline_whose_announcement_was_missed_still_fires(studio, start_sweeper):
    start_sweeper()
    node = studio.setup.primary()
    node.call("ACL", "SETUSER", "default", "-subscribe")
    node.call("CLIENT", "KILL", "TYPE", "pubsub")
    id = studio.open_at_table(seconds=1)
    node.call("ACL", "SETUSER", "default", "+subscribe")
    eventually(lambda: studio.stored(id).ended_at, "the deadline")


def test_the_pulse_waits_for_replicas_without_info(tmp_path):
    with Standalone(tmp_path, replicas=1) as setup:
        setup.primary().call("ACL", "SETUSER", "default", "-info")
        with closing(Redis(setup.url, replicas=1, replica_timeout_ms=20_000)) as redis:
            book = Book.of("studio", False)
            redis.call("ZADD", book.key(keys.DEADLINES), 0, "table:due")
            assert deadlines.sweep(redis, book, most=1).due == ["table:due"]
            assert redis.call("GET", PULSE)


def pretend_outage(studio, ids, seconds):
    """Rounds and the pulse are left as an outage of this length would leave them. Returns the deadlines."""
    deadlines_before = [studio.stored(id).deadline for id in ids]
    studio.redis.call("SET", PULSE, load(studio.redis, studio.book, [keys.PULSE]).now)
    time.sleep(seconds)
    return deadlines_before


def test_after_a_short_outage_every_clock_shows_the_time_that_is_really_left(studio, start_sweeper):
    near, far = studio.open_at_table(seconds=120), studio.send("POST", "rounds", amount=100)["id"]
    before = pretend_outage(studio, [near, far], seconds=2)
    start_sweeper()
    # With no request, so that those who follow the table are told.
    eventually(lambda: studio.stored(near).deadline >= before[0] + 2000, "the table's clock to move on")
    assert studio.send("GET", f"rounds/{far}")["deadline"]["at"] >= rfc3339(before[1] + 2000)
    (outage, *_) = deadlines.sweep(studio.redis, studio.book, most=0).outages
    assert outage[1] - outage[0] >= 2000


def test_the_time_that_an_upgrade_from_1_0_took_is_given_back(studio, start_sweeper):
    id = studio.open_at_table(seconds=120)
    (before,) = pretend_outage(studio, [id], seconds=2)
    studio.redis.call("RENAME", PULSE, studio.book.key(keys.PULSE))
    start_sweeper()
    eventually(lambda: studio.stored(id).deadline >= before + 2000, "the table's clock to move on")
    assert not studio.redis.call("EXISTS", studio.book.key(keys.PULSE))


def test_listing_tables_after_a_restart_costs_in_proportion(studio):
    def reads_to_list(count):
        studio.setup.kill_primary()
        studio.setup.restart()
        assert len(studio.send("GET", f"tables?limit={count}")["data"]) == count
        return studio.calls("get")

    studio.redis.call("CONFIG", "SET", "appendfsync", "always")
    for _ in range(100):
        studio.send("POST", "tables", ruleset="classic", listed=True)
    assert reads_to_list(100) <= 11 * reads_to_list(10)
