"""A webhook's sender driven by hand, for what would take days or a race to meet on a server."""

import re
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from blackjack.archive.queries import Archive
from blackjack.archive.writing import deliveries
from blackjack.outbound.client import Client
from blackjack.service.background.webhooks import sender
from blackjack.service.background.webhooks.dispatcher import Dispatcher
from blackjack.service.background.webhooks.sender import Sender, SenderResources
from blackjack.settings import networks
from blackjack.store.outbox import entries
from blackjack.store.outbox.feed_notices import FeedNotice
from blackjack.telemetry import metrics
from tests.archive.site import BOOK, Site
from tests.support.endpoint import Endpoint
from tests.support.redis_process import wait_until
from tests.support.server import BLACKJACK, clean_environment

DAY_MS = 24 * 60 * 60 * 1000


class Rig:
    def __init__(self, site, endpoint, client):
        self.site, self.endpoint, self.operator = site, endpoint, site.operator
        self.resources = SenderResources(
            site.redis, Archive(site.database), client, *(threading.Semaphore(2) for _ in range(2))
        )

    def register(self, **terms):
        made = self.operator.post("webhooks", url=self.endpoint.url, types=["transfer.created"], **terms)
        self.id = made.ok()["id"]

    def deposit(self, *amounts):
        for amount in amounts:
            self.operator.transfer("ann", "in", amount).ok()
        self.site.archive()

    def turn(self):
        """By a new sender each time, as after a restart."""
        return Sender(self.resources, BOOK, self.id).turn()

    def drain(self):
        while self.turn() == 0:
            pass

    def pages(self):
        return [[event["data"]["amount"] for event in call.json["data"]] for call in self.endpoint.calls]

    def read(self):
        return self.operator.get(f"webhooks/{self.id}").ok()

    def now(self):
        return entries.read(self.site.redis, BOOK, 0).now

    @property
    def progress(self):
        return self.resources.archive.deliveries(BOOK)[self.id]

    def alter(self, **changes):
        progress = self.progress._replace(**changes)
        with self.site.database.writing() as connection:
            deliveries.save(connection, BOOK, self.id, progress)


@pytest.fixture
def rig(tmp_path, new_database, monkeypatch):
    # So that a busy machine is taken for neither a hung endpoint nor a lost lease.
    monkeypatch.setattr(sender, "TIMEOUT_SECONDS", 100)
    monkeypatch.setattr(sender, "LEASE_MS", 120_000)
    with (
        Site(tmp_path, new_database()) as site,
        Endpoint() as endpoint,
        closing(Client(networks("127.0.0.1"))) as client,
    ):
        yield Rig(site, endpoint, client)


def test_the_wait_doubles_up_to_five_minutes_and_three_days_pause_it(rig):
    rig.register()
    rig.deposit(1)
    rig.endpoint.answer = lambda call: 302
    for seconds in (1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300):
        before = rig.now()
        rig.turn()
        assert before + 500 * seconds <= rig.progress.next_try_at <= rig.now() + 1000 * seconds
        rig.alter(next_try_at=0)

    rig.alter(next_try_at=rig.now() + DAY_MS)
    assert rig.turn() > 300
    assert len(rig.pages()) == 11
    for failing_ms, status in ((3 * DAY_MS - 600_000, "failing"), (3 * DAY_MS, "paused")):
        rig.alter(next_try_at=0, failing_since=rig.now() - failing_ms)
        rig.turn()
        assert rig.read()["status"] == status
    assert rig.read()["last_error"] == "The endpoint answered 302. Redirects are not followed."
    rig.alter(next_try_at=0)
    rig.turn()
    assert len(rig.pages()) == 13

    rig.operator.post(f"webhooks/{rig.id}/resume").ok()
    rig.turn()
    assert (len(rig.pages()), rig.progress.failures, rig.read()["status"]) == (14, 1, "failing")


def test_another_archiver_begins_no_delivery_while_one_is_under_way(rig):
    rig.register(max_batch=1)
    rig.deposit(1, 2)
    rivals = []
    rig.endpoint.answer = lambda call: rivals.append(rig.turn()) or 204
    rig.drain()
    assert (rig.pages(), rivals) == ([[1], [2]], [sender.RIVAL_SECONDS] * 2)


def test_a_sender_that_stalled_past_its_lease_does_not_send_its_stale_page(rig, monkeypatch):
    @contextmanager
    def stalling():
        yield
        time.sleep(0.01)

    rig.register()
    rig.deposit(1)
    monkeypatch.setattr(sender, "LEASE_MS", 5)
    rig.resources = rig.resources._replace(reading=stalling())
    assert (rig.turn(), rig.pages()) == (sender.RIVAL_SECONDS, [])


@pytest.mark.parametrize("status", [204, 410])
def test_a_resume_outlasts_the_delivery_that_was_under_way(rig, status):
    rig.register()
    rig.deposit(1)
    rig.endpoint.answer = lambda call: rig.operator.post(f"webhooks/{rig.id}/resume", after=0).ok() and status
    rig.turn()
    assert (rig.read()["status"], rig.read()["after"]) == ("active", 0)
    rig.endpoint.answer = lambda call: 204
    rig.drain()
    assert rig.pages() == [[1], [1]]


def test_earlier_history_that_reaches_the_feed_late_is_not_sent(rig):
    rig.operator.transfer("ann", "in", 1).ok()
    then = rig.now()
    while rig.now() == then:
        pass
    rig.register()
    rig.deposit(2)
    rig.drain()
    assert rig.pages() == [[2]]


def test_a_restored_database_repeats_events_and_drops_none(rig):
    rig.register()
    rig.deposit(1)
    rig.drain()
    backup = rig.site.back_up_database()
    rig.deposit(2)
    rig.drain()
    rig.site.restore_database(backup)
    rig.deposit(3)
    rig.drain()
    assert rig.pages() == [[1], [2], [2, 3]]
    assert len({event["id"] for call in rig.endpoint.calls for event in call.json["data"]}) == 3


def test_one_that_was_deleted_while_no_archiver_ran_leaves_no_row(rig):
    rig.register()
    rig.deposit(1)
    rig.drain()
    rig.operator.delete(f"webhooks/{rig.id}").ok()
    redis, archive, client, *_ = rig.resources
    assert [*archive.deliveries(BOOK)] == [rig.id]
    dispatcher = Dispatcher(redis, archive, client)
    dispatcher.find_books()
    dispatcher.find_webhooks()
    wait_until(lambda: not (archive.deliveries(BOOK) or dispatcher._runs[BOOK]), "it to be forgotten", 60)
    assert rig.pages() == [[1]]


def test_a_redis_that_is_behind_leaves_the_progress_of_a_webhook_that_it_never_had(rig):
    rig.register()
    rig.deposit(1)
    earlier = rig.site.back_up_redis()
    rig.register()
    rig.deposit(2)
    rig.drain()
    latest = rig.site.back_up_redis()
    rig.site.restore_redis(earlier)
    assert rig.turn() is None
    rig.site.restore_redis(latest)
    rig.deposit(3)
    rig.drain()
    assert rig.pages() == [[2], [3]]


def test_a_backlog_comes_a_page_at_a_time(rig):
    rig.register(max_batch=3)
    rig.deposit(*range(1, 31))
    rig.drain()
    assert rig.pages() == [[n, n + 1, n + 2] for n in range(1, 31, 3)]


@pytest.mark.parametrize(("module", "slow"), [(sender, "read_page"), (deliveries, "save")])
def test_one_books_backlogs_take_one_place_at_the_database(rig, monkeypatch, module, slow):
    ids = []
    for _ in range(4):
        rig.site.archive()
        rig.register()
        ids.append(rig.id)
    rig.deposit(1)
    inside, release, real = [], threading.Event(), getattr(module, slow)

    def held_up(*args):
        inside.append(args)
        release.wait(90)
        return real(*args)

    monkeypatch.setattr(module, slow, held_up)
    busy, other = rig.resources.for_one_book(), rig.resources.for_one_book()
    with ThreadPoolExecutor() as pool:
        turns = [pool.submit(Sender(busy, BOOK, id).turn) for id in ids]
        wait_until(lambda: inside, "one to be held up", 60)
        with other.reading:
            pass
        with other.saving:
            held = len(inside)
        release.set()
    assert (held, len(rig.pages()), all(turn.result() for turn in turns)) == (1, 4, True)


def test_events_of_other_types_do_not_wake_it(rig):
    def is_woken_by(*types):
        return sending.wants(FeedNotice(0, 1, frozenset(types), frozenset()))

    rig.register()
    sending = Sender(rig.resources, BOOK, rig.id)
    assert is_woken_by("round.ended")
    sending.turn()
    assert (is_woken_by("round.ended"), is_woken_by("round.ended", "transfer.created")) == (False, True)


def test_an_address_that_is_no_longer_allowed_is_not_called(rig):
    rig.register()
    rig.deposit(1)
    rig.resources = rig.resources._replace(client=Client(()))
    rig.turn()
    assert "BLACKJACK_OUTBOUND_ALLOW" in rig.read()["last_error"]
    assert rig.endpoint.connections == []


def test_a_staging_copy_calls_no_live_receiver(rig):
    rig.register()
    env = clean_environment({"REDIS_URL": rig.site.setup.url})
    said = subprocess.check_output([*BLACKJACK, "archive", "detach", "--yes"], env=env, text=True)
    assert "Webhooks paused: 1" in said
    assert rig.read()["status"] == "paused"


def test_each_delivery_is_counted_by_its_outcome(rig):
    def counts():
        found = re.findall(r'webhook_deliveries_total{outcome="(\w+)"} (\d+)', metrics.as_text().decode())
        return Counter({outcome: int(count) for outcome, count in found})

    rig.register()
    rig.deposit(1)
    before = counts()
    for answer in (500, [], 404, 200):
        rig.endpoint.answer = lambda call, answer=answer: answer
        rig.turn()
        rig.alter(next_try_at=0)
    assert counts() - before == {"refused": 2, "unanswered": 1, "accepted": 1}
