"""Damage in Redis that the archiver cannot get past must not pass for being caught up."""

import re
import time
from contextlib import closing

import pytest

from blackjack.service.archiver import archiver
from blackjack.service.archiver.copying import following
from blackjack.service.archiver.status import status_of
from blackjack.store import keys
from blackjack.telemetry import metrics
from tests.archive.feed import feed_of
from tests.archive.site import BOOK
from tests.cli.terminal import blackjack

DAMAGE = {
    "garbled": lambda id, fields: [
        (id, [*fields[: fields.index(b"e") + 1], b"\xc1", *fields[fields.index(b"e") + 2 :]])
    ],
    "emptied": lambda id, fields: [(id, [b"x", b""])],
    "gone": lambda id, fields: [],
}


def gauge(name):
    return float(re.search(rf"^blackjack_{name} (.*)$", metrics.as_text().decode(), re.MULTILINE)[1])


def rewrite(redis, key, entries):
    redis.call("DEL", key)
    for id, fields in entries:
        redis.call("XADD", key, id, *fields)


@pytest.fixture
def work(site, monkeypatch):
    """A few turns of an archiver, and then its gauges."""
    monkeypatch.setattr(following, "LONGEST_SLEEP_SECONDS", 0)
    site.redis.call("DEL", BOOK.key(keys.ARCHIVE_LEASE))
    books = archiver.Archiver(site.stores)

    def turns():
        for _ in range(3):
            books._turn(BOOK)
        time.sleep(0.002)
        books.measure_lag()
        return gauge("archive_stopped_books"), gauge("archive_lag_seconds")

    with closing(books._subscriptions):
        books.find_books()
        yield turns


@pytest.mark.parametrize("stream", [keys.OUTBOX, keys.LEDGER])
def test_it_shows_in_the_status_and_the_metrics_until_it_is_mended(site, work, stream, caplog):
    key, transfers = BOOK.key(stream), []
    for kind, damage in DAMAGE.items():
        for later in (0, 1):
            for _ in range(1 + later):
                transfers.append(site.operator.transfer("ann", "in", 5).ok())
            whole = site.redis.call("XRANGE", key, "-", "+")
            at = len(whole) - 1 - later
            rewrite(site.redis, key, [*whole[:at], *damage(*whole[at]), *whole[at + 1 :]])
            caplog.clear()

            stopped, lag = work()
            assert (stopped, lag > 0) == (1, True), (kind, later)
            found = status_of(site.stores, BOOK).damage
            assert stream in found
            assert caplog.text.count(found) == 1

            rewrite(site.redis, key, whole)
            assert work() == (0, 0)
            status = status_of(site.stores, BOOK)
            assert (status.damage, status.left(status)) == ("", 0)
    assert [each["data"] for each in feed_of(site.operator)] == transfers


def test_the_commands_say_so_and_do_not_wait_for_it(site, tmp_path):
    site.operator.transfer("ann", "in", 5).ok()
    site.redis.call("DEL", BOOK.key(keys.LEDGER))
    env = {"REDIS_URL": site.setup.url, "BLACKJACK_DATABASE_URL": site.database_url}
    status = blackjack("archive", "status", "--wait", cwd=tmp_path, env=env)
    assert status.returncode == 1
    assert "stopped at damage in Redis: ledger row 1 is missing" in status.stdout
    accept = blackjack("archive", "accept", "--yes", cwd=tmp_path, env=env)
    assert (accept.returncode, "cannot mend" in accept.stderr) == (1, True)
