"""Giving each webhook a sender, in a thread of its own so that none waits for another's endpoint."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Set
from contextlib import suppress
from typing import NamedTuple, get_args

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.queries import Archive
from blackjack.outbound.client import Client
from blackjack.pacing import BackOff
from blackjack.redis_client import Node, Redis, ResponseError, Unavailable
from blackjack.service.background.webhooks.sender import Depot, Sender
from blackjack.service.history.webhooks import CHANGED, Status, webhooks_in
from blackjack.store import keys
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book
from blackjack.store.outbox.feed_notices import stretch_in
from blackjack.store.registry.books import all_books
from blackjack.store.snapshot import load
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

LIST_BOOKS_SECONDS = 0.5
LOOK_SECONDS = 0.1
LOOK_ANYWAY_SECONDS = 60
"""For a new webhook whose notice was lost."""
SILENT_SHARD_SECONDS = 5
READING_AT_ONCE = 2
SAVING_AT_ONCE = 2
OWN_TROUBLE = BackOff(500, 5000)


class Run(NamedTuple):
    sender: Sender
    woken: threading.Event


class Dispatcher:
    def __init__(self, redis: Redis, archive: Archive, client: Client) -> None:
        self._redis = redis
        self._depot = Depot(
            redis, archive, client, threading.Semaphore(READING_AT_ONCE), threading.Semaphore(SAVING_AT_ONCE)
        )
        self._depots: dict[Book, Depot] = {}
        self._runs: dict[Book, dict[str, Run]] = {}
        self._look_at: dict[Book, float] = {}
        self._silent_until: dict[Node, float] = {}
        self._subscriber = redis.subscriber(self._hear, self._hear)

    def find_books(self) -> None:
        for book in all_books(self._redis):
            if book not in self._runs:
                self._depots[book] = self._depot.for_one_book()
                self._runs[book], self._look_at[book] = {}, 0
                self._subscriber.subscribe(book.key(keys.FEED))
        counts = Counter(run.sender.status for runs in self._runs.values() for run in runs.copy().values())
        for status in get_args(Status):
            metrics.WEBHOOKS.labels(status).set(counts[status])

    def find_webhooks(self) -> None:
        now = time.monotonic()
        for book in [book for book, due_at in self._look_at.copy().items() if due_at <= now]:
            node = self._redis.primary_of(book.prefix)
            if self._silent_until.get(node, 0) > now:
                continue
            # First, since a notice that comes meanwhile sets it to 0.
            self._look_at[book] = now + LOOK_ANYWAY_SECONDS
            try:
                self._start_senders(book)
            except Unavailable:
                # On a cluster, its books must not each wait out a timeout.
                self._look_at[book], self._silent_until[node] = 0, time.monotonic() + SILENT_SHARD_SECONDS
            except (Unreadable, ResponseError) as error:
                log.error("The webhooks of book %s cannot be read: %s", book.id, error)

    def _start_senders(self, book: Book) -> None:
        snapshot = load(self._redis, book, [keys.WEBHOOKS])
        self._start(book, webhooks_in(snapshot).keys())
        if snapshot.stored[keys.WEBHOOKS]:
            # One that was deleted while no archiver ran has left its progress, which its sender forgets.
            with suppress(ArchiveUnavailable):
                self._start(book, self._depot.archive.deliveries(book).keys())

    def _start(self, book: Book, ids: Set[str]) -> None:
        runs = self._runs[book]
        for id in ids - runs.copy().keys():
            runs[id] = Run(Sender(self._depots[book], book, id), threading.Event())
            threading.Thread(target=self._run, args=(book, id), daemon=True).start()

    def _run(self, book: Book, id: str) -> None:
        sender, woken = self._runs[book][id]
        troubles = 0
        while True:
            woken.clear()
            try:
                seconds, troubles = sender.turn(), 0
            except Exception as error:
                troubles += 1
                # The archiver reports an outage of either store.
                if troubles == 1 and not isinstance(error, Unavailable | ArchiveUnavailable):
                    metrics.JOB_FAILURES.inc()
                    log.exception("Delivering to webhook %s of book %s failed", id, book.id)
                time.sleep(OWN_TROUBLE.after(troubles) / 1000)
                continue
            if seconds is None:
                del self._runs[book][id]
                return
            woken.wait(seconds)

    def _hear(self, channel: str, message: bytes = b"") -> None:
        """With no message, anything may have been missed."""
        book, stretch = keys.book_of(channel), stretch_in(message)
        has_changed = stretch is None or CHANGED in stretch.types
        if has_changed:
            self._look_at[book] = 0
        for sender, woken in self._runs[book].copy().values():
            if has_changed or (stretch and sender.wants(stretch)):
                woken.set()
