"""Sending the feed to one webhook, a page at a time."""

import logging
import threading
import time
from contextlib import AbstractContextManager, suppress
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from blackjack.archive.progress import Progress, progress_of
from blackjack.archive.queries import Archive
from blackjack.archive.writing import deliveries
from blackjack.outbound.client import Client
from blackjack.pacing import BackOff
from blackjack.redis_client import Redis
from blackjack.service.archiver.consistency.comparing import StoresDisagree, compare_stores
from blackjack.service.archiver.stores import Stores
from blackjack.service.background.webhooks.pages import MOST_BYTES, Page, next_page
from blackjack.service.history.events.feed import read_page
from blackjack.service.history.events.webhook_attempts import TIMEOUT_SECONDS, record_attempt, try_webhook
from blackjack.service.history.events.webhooks import Status, pause, status_of, webhooks_in
from blackjack.store import keys
from blackjack.store.format.records import Webhook
from blackjack.store.keys import Book
from blackjack.store.operations import leases
from blackjack.store.outbox.feed_notices import FeedNotice
from blackjack.store.snapshot import Snapshot, load
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

BACK_OFF = BackOff(1000, 5 * 60 * 1000, longest_asked_ms=60 * 60 * 1000)
GIVE_UP_MS = 3 * 24 * 60 * 60 * 1000
LEASE_MS = 12_000
"""A webhook's lease outlasts a delivery, so that no other archiver begins one meanwhile."""
RIVAL_SECONDS = 1.0
"""How long to wait when another archiver holds the lease."""
IDLE_SECONDS = 30.0
"""How long an idle sender sleeps. A notice wakes it sooner, unless the notice is lost."""
SMALL_PAGES_SECONDS = 60 * 60
"""How long pages stay small after a 413. Then full ones are tried, since the receiver may have changed."""


class SenderResources(NamedTuple):
    """What all the senders of a process share."""

    redis: Redis
    archive: Archive
    client: Client
    reading: AbstractContextManager[object]
    """Held while a page is read, which takes the processor from archiving."""
    saving: AbstractContextManager[object]
    """Held while progress is written, which takes a connection, and with SQLite the only lock."""

    def for_one_book(self) -> "SenderResources":
        """A book's senders first queue among themselves, so a book with ten webhooks gets no larger share."""
        own = threading.Lock()
        return self._replace(reading=_BothLocks(own, self.reading), saving=_BothLocks(own, self.saving))


class _BothLocks(NamedTuple):
    """Takes a book's own lock, and then the limit that all books share."""

    own: AbstractContextManager[object]
    shared: AbstractContextManager[object]

    def __enter__(self) -> None:
        self.own.__enter__()
        self.shared.__enter__()

    def __exit__(self, *exception: object) -> None:
        self.shared.__exit__(None, None, None)
        self.own.__exit__(None, None, None)


class Failure(NamedTuple):
    reason: str
    status: int | None = None
    """None if there was no answer."""
    retry_after_ms: int = 0


class Sender:
    def __init__(self, resources: SenderResources, book: Book, id: str) -> None:
        self.status: Status = "active"
        """The webhook's status at the latest turn."""
        self._is_waiting = False
        """True while no new event could be delivered any sooner."""
        self._types: frozenset[str] = frozenset()
        self._small_page_bytes = MOST_BYTES
        self._small_pages_until = 0.0
        self._resources = resources
        self._book = book
        self._id = id
        self._holder = leases.new_holder()

    def wants(self, added: FeedNotice) -> bool:
        return not self._is_waiting and not (self._types and self._types.isdisjoint(added.types))

    def turn(self) -> float | None:
        """At most one delivery. Returns the seconds until the next turn, or None if the webhook is gone."""
        self._is_waiting = False
        leased_at = time.monotonic()
        if not self._take_lease():
            return RIVAL_SECONDS
        try:
            return self._turn(leased_at)
        finally:
            leases.give_up(self._resources.redis, self._book, keys.webhook_lease(self._id), self._holder)

    def _turn(self, leased_at: float) -> float | None:
        redis, archive, _, reading, _ = self._resources
        snapshot = load(redis, self._book, [keys.WEBHOOKS])
        webhook = webhooks_in(snapshot).get(self._id)
        if webhook is None:
            self._forget()
            return None
        self._types = frozenset(webhook.types)
        with reading:
            progress = progress_of(webhook, archive.deliveries(self._book).get(self._id))
            self.status = status_of(webhook, progress)
            is_paused = self.status == "paused"
            if is_paused or (progress.next_try_at or 0) > snapshot.now:
                self._is_waiting = True
                return IDLE_SECONDS if is_paused else ((progress.next_try_at or 0) - snapshot.now) / 1000
            page = self._read(webhook, progress)
        if page.entries:
            # If the lease has lapsed, another archiver may have delivered this page and later ones.
            if not (now := self._take_lease()) or time.monotonic() - leased_at > LEASE_MS / 1000:
                return RIVAL_SECONDS
            started = time.monotonic()
            if failure := self._deliver(snapshot, webhook, page, now):
                now += int(1000 * (time.monotonic() - started))
                self._plan_retry(webhook, progress, page, failure, now)
                return 0
        if (reached := Progress(page.next_after, progress.resumed_us)) != progress:
            self._save(reached)
            self.status = "active"
        return IDLE_SECONDS if page.is_at_end else 0

    def _read(self, webhook: Webhook, progress: Progress) -> Page:
        read = partial(read_page, self._resources.redis, self._resources.archive, self._book)
        # A page that failed is sent again as it was, whichever archiver sent it first.
        is_small = not progress.batch and time.monotonic() < self._small_pages_until
        most_bytes = self._small_page_bytes if is_small else MOST_BYTES
        most_events = min(progress.batch or webhook.max_batch, webhook.max_batch)
        return next_page(read, webhook, progress.after, most_events, most_bytes)

    def _deliver(self, snapshot: Snapshot, webhook: Webhook, page: Page, now: int) -> Failure | None:
        client, seqs = self._resources.client, [entry.seq for entry in page.entries]
        with metrics.WEBHOOK_SECONDS.time():
            attempt, retry_after_ms = try_webhook(client, webhook, page.body, now, seqs, TIMEOUT_SECONDS)
        record_attempt(self._resources.redis, snapshot, webhook.id, attempt)
        if attempt.error is None:
            metrics.WEBHOOK_DELIVERIES.labels("accepted").inc()
            return None
        metrics.WEBHOOK_DELIVERIES.labels("refused" if attempt.status else "unanswered").inc()
        return Failure(attempt.error, attempt.status, retry_after_ms)

    def _plan_retry(
        self, webhook: Webhook, progress: Progress, page: Page, failure: Failure, now: int
    ) -> None:
        entries = page.entries
        can_halve = failure.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE and len(entries) > 1
        if can_halve:
            entries = entries[: len(entries) // 2]
            self._small_page_bytes = len(page.body) // 2
            self._small_pages_until = time.monotonic() + SMALL_PAGES_SECONDS
        progress = progress._replace(batch=entries[-1].read)
        if can_halve and not failure.retry_after_ms:
            # The receiver is working, so the smaller page goes at once.
            self._save(progress)
        else:
            self._note_failure(webhook, progress, failure, now)

    def _note_failure(self, webhook: Webhook, before: Progress, failure: Failure, now: int) -> None:
        failures, since = before.failures + 1, before.failing_since or now
        progress = before._replace(
            failures=failures,
            failing_since=since,
            next_try_at=now + BACK_OFF.after(failures, failure.retry_after_ms),
            last_error=failure.reason,
        )
        self._save(progress)
        gives_up = failure.status == HTTPStatus.GONE or now - since >= GIVE_UP_MS
        if gives_up and pause(self._resources.redis, self._book, webhook, {self._id: progress}):
            log.warning("Webhook %s of book %s is paused. %s", self._id, self._book.id, failure.reason)
        elif failures == 1:
            log.warning("Webhook %s of book %s is failing. %s", self._id, self._book.id, failure.reason)

    def _save(self, progress: Progress) -> None:
        with self._resources.saving, self._resources.archive.database.writing() as connection:
            deliveries.save(connection, self._book, self._id, progress)

    def _forget(self) -> None:
        """Deletes the progress of a webhook that is gone, but only if Redis and the archive agree.

        A copy of Redis, or one that is behind, also lacks webhooks that were never deleted.
        """
        database = self._resources.archive.database
        with self._resources.saving, suppress(StoresDisagree):
            if compare_stores(Stores(self._resources.redis, database), self._book).in_sync:
                with database.writing() as connection:
                    deliveries.forget(connection, self._book, self._id)

    def _take_lease(self) -> int | None:
        name = keys.webhook_lease(self._id)
        return leases.take(self._resources.redis, self._book, name, self._holder, LEASE_MS)
