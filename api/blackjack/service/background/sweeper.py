"""Finding the deadlines that are due when no request comes. Every worker does so: there is no scheduler.

A deadline is written in the same commit as the move that sets it. A separate task queue could lose one.
"""

import logging
import time
from collections.abc import Mapping
from contextlib import suppress

from blackjack.pacing import BackOff
from blackjack.redis_client import Node, Redis, Unavailable
from blackjack.service.background.bot_turns import BotTurns
from blackjack.service.background.deadline_handlers import Handler, deadline_handlers
from blackjack.service.background.firing import Firing
from blackjack.service.funding.external.credit_sender import CreditSender
from blackjack.service.jobs.agenda import Agenda
from blackjack.service.jobs.runner import Job, JobRunner
from blackjack.service.jobs.subscriptions import Channel, Subscriptions
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.play import deadlines
from blackjack.store.registry.books import all_books, count_books

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 0.2
SHARE_OUT_SECONDS = 10.0
"""How often books are shared out among the primaries. If one moves in between, its old primary redirects."""
PAUSE_SECONDS = 0.05
BOOKS_AT_ONCE = 250
LEASED_AT_ONCE = 100
REST = BackOff(333, 90_000)
"""The wait between looks at a quiet book. With jitter, the longest is a little over a minute on average.

It stays well short of `deadlines.NEAR_MS`, to find an unannounced deadline in time.
"""


class Sweeper:
    """Gives each primary a sweeper of its own, so that one that hangs holds up no other."""

    def __init__(self, redis: Redis, bot_turns: BotTurns, credit_sender: CreditSender | None = None) -> None:
        self._redis = redis
        self._handlers = deadline_handlers(redis, bot_turns, credit_sender)
        self._books: list[Book] = []
        self._primaries: dict[Node, PrimarySweeper] = {}
        self._share_out_at = 0.0

    def sweep(self) -> None:
        nodes = set(self._redis.primaries())
        is_time = time.monotonic() >= self._share_out_at
        if is_time or nodes != self._primaries.keys():
            self._share_out(nodes)
        # While the list of books cannot be read, the books already known are still swept.
        with suppress(Unavailable):
            if is_time or count_books(self._redis) != len(self._books):
                self._books = all_books(self._redis)
                self._share_out(nodes)

    def stop(self) -> None:
        self._share_out(set())

    def _share_out(self, nodes: set[Node]) -> None:
        self._share_out_at = time.monotonic() + SHARE_OUT_SECONDS
        for node in self._primaries.keys() - nodes:
            self._primaries.pop(node).stop()
        for node in nodes - self._primaries.keys():
            self._primaries[node] = PrimarySweeper(self._redis, node, self._handlers)
            self._primaries[node].start()
        for node, sweeper in self._primaries.items():
            sweeper.set_books({book for book in self._books if self._redis.primary_of(book.prefix) == node})


class BookAgenda(Agenda[Book]):
    """When to look at each book: at its next deadline, and otherwise more rarely the longer it is quiet."""

    def __init__(self) -> None:
        super().__init__()
        self._looks: dict[Book, int] = {}
        """How often each book has been looked at since it may last have missed an announcement."""

    def remove(self, item: Book) -> None:
        super().remove(item)
        self._looks.pop(item, None)

    def look_often(self, book: Book) -> None:
        """Looks at the book now, and starts its back-off again."""
        self._looks.pop(book, None)
        self.due_within(book, 0)

    def take_due(self, most: int) -> list[Book]:
        """Sets each book's next look before this one is made, so no announcement is overwritten."""
        due = self.due()[:most]
        for book in due:
            looks = self._looks[book] = self._looks.get(book, 0) + 1
            self.put_off(book, REST.after(looks) / 1000)
        return due


class PrimarySweeper:
    """Sweeps the books of one primary, and keeps that primary's pulse."""

    def __init__(self, redis: Redis, node: Node, handlers: Mapping[str, Handler]) -> None:
        self._redis = redis
        self._node = node
        self._books: set[Book] = set()
        self._broken_books: set[Book] = set()
        self._agenda = BookAgenda()
        self._firing = Firing(redis, handlers)
        self._outages: list[bytes] = []
        self._beat_at = 0.0
        self._subscriptions = Subscriptions(redis, self._on_notice, node)
        self._runner = JobRunner([Job(PAUSE_SECONDS, self._turn)])

    def start(self) -> None:
        self._runner.start()

    def stop(self) -> None:
        self._runner.stop()
        self._subscriptions.close()

    def set_books(self, books: set[Book]) -> None:
        before, self._books = self._books, books
        for book in books - before:
            self._agenda.add(book)
            self._subscriptions.add(book.key(keys.DEADLINES), book)
        for book in before - books:
            self._subscriptions.remove(book.key(keys.DEADLINES), book)
            self._agenda.remove(book)

    def _on_notice(self, channel: Channel[Book], due_in_ms: bytes | None) -> None:
        """A commit announces each near deadline. None means that announcements may have been missed."""
        for book in channel.listeners:
            if due_in_ms is None:
                self._agenda.look_often(book)
            else:
                self._agenda.due_within(book, int(due_in_ms) / 1000)

    def _turn(self) -> bool:
        """Returns True if more is due than one turn takes."""
        self._agenda.wait(self._beat_at - time.monotonic())
        if time.monotonic() >= self._beat_at:
            self._beat()
        books = self._agenda.take_due(BOOKS_AT_ONCE)
        more_due = len(books) == BOOKS_AT_ONCE
        due: list[tuple[Book, str]] = []
        sweeps = deadlines.lease_due(self._redis, books, LEASED_AT_ONCE, self._outages)
        for book, sweep in zip(books, sweeps, strict=True):
            if isinstance(sweep, Exception):
                self._note_failure(book, sweep)
                continue
            self._broken_books.discard(book)
            if sweep.next_in_ms is not None:
                self._agenda.due_within(book, sweep.next_in_ms / 1000)
            more_due = more_due or len(sweep.due) == LEASED_AT_ONCE
            due += [(book, name) for name in sweep.due]
        self._firing.fire(due)
        return more_due

    def _beat(self) -> None:
        """Records the pulse. If that fails the turn ends, so nothing times out during an outage."""
        started = time.monotonic()
        before, self._outages = self._outages, deadlines.beat(self._redis, self._node)
        self._beat_at = started + deadlines.PULSE_MS / 1000
        if self._outages != before:
            for book in self._books:
                self._agenda.due_within(book, 0)

    def _note_failure(self, book: Book, error: Exception) -> None:
        """Logs a damaged book once. An outage is only retried, because requests report it."""
        if isinstance(error, Unavailable):
            self._agenda.due_within(book, INTERVAL_SECONDS)
        elif book not in self._broken_books:
            self._broken_books.add(book)
            log.error("The deadlines of book %s cannot be read: %s", book.id, error)
