"""Giving each webhook a sender, in a thread of its own so that none waits for another's endpoint."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Set
from contextlib import suppress
from functools import partial
from typing import NamedTuple, get_args

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.queries import Archive
from blackjack.outbound.client import Client
from blackjack.pacing import BackOff
from blackjack.redis_client import Node, Redis, ResponseError, Unavailable
from blackjack.service.background.webhooks.sender import Sender, SenderResources
from blackjack.service.history.events.webhooks import CHANGED, Status, webhooks_in
from blackjack.service.jobs.agenda import Agenda
from blackjack.service.jobs.pool import start_job
from blackjack.service.jobs.subscriptions import Channel, Subscriptions
from blackjack.store import keys
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book
from blackjack.store.outbox.feed_notices import notice_in
from blackjack.store.registry.books import all_books
from blackjack.store.snapshot import load
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

LIST_BOOKS_SECONDS = 0.5
LOOK_SECONDS = 0.1
LOOK_ANYWAY_SECONDS = 60
"""How often a book's webhooks are read with no notice, in case the notice of a new one was lost."""
SILENT_SHARD_SECONDS = 5
READING_AT_ONCE = 2
SAVING_AT_ONCE = 2
FAULT_BACK_OFF = BackOff(500, 5000)
"""For faults of the service itself. `sender.BACK_OFF` is for those of the endpoint."""


class Run(NamedTuple):
    sender: Sender
    woken: threading.Event


class Dispatcher:
    def __init__(self, redis: Redis, archive: Archive, client: Client) -> None:
        self._redis = redis
        self._resources = SenderResources(
            redis, archive, client, threading.Semaphore(READING_AT_ONCE), threading.Semaphore(SAVING_AT_ONCE)
        )
        self._resources_by_book: dict[Book, SenderResources] = {}
        self._runs: dict[Book, dict[str, Run]] = {}
        self._agenda: Agenda[Book] = Agenda()
        """When to read each book's list of webhooks again."""
        self._silent_until: dict[Node, float] = {}
        self._subscriptions = Subscriptions(redis, self._on_notice)

    def find_books(self) -> None:
        for book in all_books(self._redis):
            if book not in self._runs:
                self._resources_by_book[book] = self._resources.for_one_book()
                self._runs[book] = {}
                self._agenda.add(book)
                self._subscriptions.add(book.key(keys.FEED), book)
        counts = Counter(run.sender.status for runs in self._runs.values() for run in runs.copy().values())
        for status in get_args(Status):
            metrics.WEBHOOKS.labels(status).set(counts[status])

    def find_webhooks(self) -> None:
        now = time.monotonic()
        for book in self._agenda.due():
            node = self._redis.primary_of(book.prefix)
            if self._silent_until.get(node, 0) > now:
                continue
            self._agenda.put_off(book, LOOK_ANYWAY_SECONDS)
            try:
                self._start_senders(book)
            except Unavailable:
                self._agenda.due_within(book, 0)
                # Skip this primary for a while, or each of its books would wait out a timeout.
                self._silent_until[node] = time.monotonic() + SILENT_SHARD_SECONDS
            except (Unreadable, ResponseError) as error:
                log.error("The webhooks of book %s cannot be read: %s", book.id, error)

    def _start_senders(self, book: Book) -> None:
        snapshot = load(self._redis, book, [keys.WEBHOOKS])
        self._start(book, webhooks_in(snapshot).keys())
        if snapshot.stored[keys.WEBHOOKS]:
            # A webhook deleted while no archiver ran has left its progress in SQL. A sender deletes that.
            with suppress(ArchiveUnavailable):
                self._start(book, self._resources.archive.deliveries(book).keys())

    def _start(self, book: Book, ids: Set[str]) -> None:
        runs = self._runs[book]
        for id in ids - runs.copy().keys():
            runs[id] = Run(Sender(self._resources_by_book[book], book, id), threading.Event())
            start_job(partial(self._run, book, id), f"Delivering to webhook {id} of book {book.id}")

    def _run(self, book: Book, id: str) -> None:
        sender, woken = self._runs[book][id]
        faults = 0
        while True:
            woken.clear()
            try:
                seconds, faults = sender.turn(), 0
            except Exception as error:
                faults += 1
                # The archiver reports an outage of either store.
                if faults == 1 and not isinstance(error, Unavailable | ArchiveUnavailable):
                    metrics.JOB_FAILURES.inc()
                    log.exception("Delivering to webhook %s of book %s failed", id, book.id)
                time.sleep(FAULT_BACK_OFF.after(faults) / 1000)
                continue
            if seconds is None:
                del self._runs[book][id]
                return
            woken.wait(seconds)

    def _on_notice(self, channel: Channel[Book], message: bytes | None) -> None:
        """Wakes the senders that want the new events, or all of them if a webhook may have changed."""
        added = notice_in(message or b"")
        has_changed = added is None or CHANGED in added.types
        for book in channel.listeners:
            if has_changed:
                self._agenda.due_within(book, 0)
            for sender, woken in self._runs[book].copy().values():
                if has_changed or (added and sender.wants(added)):
                    woken.set()
