"""Rebuilding one book: closing it, emptying it, running the steps, and opening it again."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from blackjack.archive.errors import PositionMoved
from blackjack.archive.rebuilding import branches
from blackjack.archive.writing import sources
from blackjack.engine.views.times import rfc3339
from blackjack.redis_client import Redis, Unavailable
from blackjack.service.archiver.consistency import reconciling
from blackjack.service.archiver.consistency.recording_rewinds import rewinding_transaction
from blackjack.service.archiver.stores import Stores
from blackjack.service.jobs.runner import Job, JobRunner
from blackjack.service.rebuild.assessing import Assessment, assess
from blackjack.service.rebuild.rebuild import NotRebuilt, Rebuild
from blackjack.service.rebuild.restoring.registry import restore_registry
from blackjack.service.rebuild.steps import STEPS
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.operations import leases
from blackjack.store.outbox import entries, feed_notices
from blackjack.store.rebuilding import fence, writing
from blackjack.store.registry import books
from blackjack.store.snapshot import begin_epoch

LEASE_MS = 10_000
RENEW_SECONDS = 1.0
ASK_AGAIN_SECONDS = 0.25


def served_elsewhere(stores: Stores, assessed: Sequence[Assessment]) -> set[Book]:
    """Those of these books that an archiver is still copying from another Redis.

    Rebuilding one here would stop that archiver, as when `REDIS_URL` names the wrong server.
    """
    redis, database = stores
    doubtful = [
        each.source
        for each in assessed
        if each.state != "interrupted"
        and redis.call("GET", each.book.key(keys.EPOCH)) != each.source.epoch.encode()
    ]
    if not doubtful:
        return set()
    with database.writing() as connection:
        for source in doubtful:
            sources.send_probe(connection, source)
    time.sleep(reconciling.PROBE_SECONDS)
    later = (
        each for source in doubtful for each in database.ask(partial(sources.sources_of, book=source.book))
    )
    return {
        each.book for each in later if not each.retired and each.probe and each.answered_probe == each.probe
    }


def rebuild_book(stores: Stores, book: Book, operator: str) -> Rebuild | Assessment:
    """Rebuilds the book. If it needs no rebuild, this returns the assessment that says why."""
    redis = stores.redis
    with _holding_lease(redis, book), fence.rebuilding(redis, book):
        while True:
            found = assess(stores, book, operator)
            if not found.needs_rebuild:
                return found
            token = found.seen.link.token if found.seen.link else b""
            if found.state == "interrupted" or fence.close(
                redis, book, fence.REBUILDING, token, found.seen.ledger_seq
            ):
                break
        writing.empty(redis, book)
        rebuild = _take_over_history(stores, book, operator)
        for step in STEPS:
            step(rebuild)
        _announce(rebuild)
        if not fence.open_again(redis, book, fence.REBUILDING, rebuild.source.epoch):
            raise NotRebuilt("Redis restarted or failed over meanwhile. Run this again.")
    entries.wake_archiver(redis, book)
    feed_notices.publish(redis, book, None)
    redis.call("PUBLISH", book.key(keys.DEADLINES), 0)
    return rebuild


def list_if_unlisted(stores: Stores, found: Assessment) -> bool:
    """Lists a book that Redis still has, if only the registry was lost, as it can be on a cluster."""
    link = found.seen.link
    if link is None or link.source != found.source.id or found.book in books.all_books(stores.redis):
        return False
    restore_registry(Rebuild(stores, found.source, found.operator, found.seen.now, found.last_commit_at))
    return True


@contextmanager
def _holding_lease(redis: Redis, book: Book) -> Iterator[None]:
    """Keeps a second rebuild out. If an earlier rebuild crashed, this waits for its lease to run out."""
    holder, give_up_at = leases.new_holder(), time.monotonic() + LEASE_MS / 1000 + RENEW_SECONDS

    def renew() -> None:
        leases.take(redis, book, keys.REBUILD_LEASE, holder, LEASE_MS)

    while not leases.take(redis, book, keys.REBUILD_LEASE, holder, LEASE_MS):
        if time.monotonic() > give_up_at:
            raise NotRebuilt("Another `blackjack recover` is rebuilding it.")
        time.sleep(ASK_AGAIN_SECONDS)
    renewing = JobRunner([Job(RENEW_SECONDS, renew)])
    renewing.start()
    try:
        yield
    finally:
        renewing.stop()
        with suppress(Unavailable):
            leases.give_up(redis, book, keys.REBUILD_LEASE, holder)


def _take_over_history(stores: Stores, book: Book, operator: str) -> Rebuild:
    """Begins a new epoch and gives it to the source, so a batch that an archiver has under way fails."""
    redis = stores.redis
    redis.call("DEL", book.key(keys.EPOCH))
    epoch = begin_epoch(redis, book)
    while True:
        found = assess(stores, book, operator)
        source, now = found.source, found.seen.now
        with suppress(PositionMoved):
            with rewinding_transaction(stores, book, now) as connection:
                source = sources.switch_redis(connection, source, epoch, redis.address)
                if found.latest.rewind is not None:
                    source = branches.bring_back(connection, source, found.latest, now)
            return Rebuild(stores, source, operator, now, found.last_commit_at)


def _announce(rebuild: Rebuild) -> None:
    with rebuild.commit([]) as commit:
        data = {
            "ledger_seq": rebuild.source.position.ledger_seq,
            "last_commit_at": rebuild.last_commit_at and rfc3339(rebuild.last_commit_at),
            "refunded_rounds": rebuild.refunded_rounds,
        }
        commit.add_feed_event(branches.REBUILT, data)
