"""Firing deadlines when no request comes. Every worker sweeps, so there is no other process to run."""

import logging
import math
import threading
import time
from contextlib import suppress

from blackjack.pacing import BackOff
from blackjack.redis_client import Node, Redis, Unavailable
from blackjack.service.background.bot_turns import BotTurns
from blackjack.service.background.firing import Firing
from blackjack.service.funding.external.credit_sender import CreditSender
from blackjack.service.jobs.runner import Job, JobRunner
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.play import deadlines
from blackjack.store.registry.books import all_books, count_books

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 0.2
SHARE_OUT_SECONDS = 10.0
"""For books that have moved. Until then, their old primary redirects."""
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
        self._credit_sender = credit_sender
        self._bot_turns = bot_turns
        self._books: list[Book] = []
        self._primaries: dict[Node, PrimarySweeper] = {}
        self._share_out_at = 0.0

    def sweep(self) -> None:
        nodes = set(self._redis.primaries())
        is_time = time.monotonic() >= self._share_out_at
        if is_time or nodes != self._primaries.keys():
            self._share_out(nodes)
        # While the registry is away, the books that are known are swept as ever.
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
            self._primaries[node] = PrimarySweeper(self._redis, node, self._bot_turns, self._credit_sender)
            self._primaries[node].start()
        for node, sweeper in self._primaries.items():
            sweeper.take({book for book in self._books if self._redis.primary_of(book.prefix) == node})


class Agenda:
    """When to look at each book: at its next deadline, and otherwise more rarely the longer it is quiet."""

    def __init__(self) -> None:
        self._look_at: dict[Book, float] = {}
        self._looks: dict[Book, int] = {}
        """At each book, since it was last stirred."""
        self._lock = threading.Lock()
        self._changed = threading.Event()

    def keep(self, books: set[Book]) -> None:
        with self._lock:
            self._look_at = {book: self._look_at.get(book, 0) for book in books}
            self._looks = {book: self._looks.get(book, 0) for book in books}
        self._changed.set()

    def look_within(self, book: Book, seconds: float) -> None:
        at = time.monotonic() + seconds
        with self._lock:
            if at < self._look_at.get(book, 0):
                self._look_at[book] = at
                self._changed.set()

    def stir(self, book: Book) -> None:
        """Looks now, and often for a while."""
        with self._lock:
            if book in self._looks:
                self._looks[book] = 0
        self.look_within(book, 0)

    def wait(self, until: float) -> None:
        """Until then at the latest, or until a look is due."""
        self._changed.clear()
        with self._lock:
            until = min(until, min(self._look_at.values(), default=math.inf))
        self._changed.wait(max(until - time.monotonic(), 0))

    def take_due(self, most: int) -> list[Book]:
        """Each is put down for its next look at once, so news that comes meanwhile can only hasten that."""
        now = time.monotonic()
        with self._lock:
            due = [book for book, at in self._look_at.items() if at <= now]
            due = sorted(due, key=self._look_at.__getitem__)[:most]
            for book in due:
                self._looks[book] += 1
                self._look_at[book] = now + REST.after(self._looks[book]) / 1000
        return due


class PrimarySweeper:
    def __init__(
        self, redis: Redis, node: Node, bot_turns: BotTurns, credit_sender: CreditSender | None
    ) -> None:
        self._redis = redis
        self._node = node
        self._books: dict[str, Book] = {}
        """By the channel on which their near deadlines are announced."""
        self._broken_books: set[Book] = set()
        self._agenda = Agenda()
        self._firing = Firing(redis, bot_turns, credit_sender)
        self._outages: list[bytes] = []
        self._beat_at = 0.0
        self._subscriber = redis.subscriber(self._on_deadline, self._on_subscribed, node)
        self._runner = JobRunner([Job(PAUSE_SECONDS, self._turn)])

    def start(self) -> None:
        self._runner.start()

    def stop(self) -> None:
        self._runner.stop()
        self._subscriber.close()

    def take(self, books: set[Book]) -> None:
        before, self._books = self._books, {book.key(keys.DEADLINES): book for book in books}
        self._agenda.keep(books)
        for channel in self._books.keys() - before.keys():
            self._subscriber.subscribe(channel)
        for channel in before.keys() - self._books.keys():
            self._subscriber.unsubscribe(channel)

    def _on_deadline(self, channel: str, in_ms: bytes) -> None:
        if book := self._books.get(channel):
            self._agenda.look_within(book, int(in_ms) / 1000)

    def _on_subscribed(self, channel: str) -> None:
        """Announcements may have been missed until now."""
        if book := self._books.get(channel):
            self._agenda.stir(book)

    def _turn(self) -> bool:
        """True if more is due than one turn takes."""
        self._agenda.wait(until=self._beat_at)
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
                self._agenda.look_within(book, sweep.next_in_ms / 1000)
            more_due = more_due or len(sweep.due) == LEASED_AT_ONCE
            due += [(book, name) for name in sweep.due]
        self._firing.fire(due)
        return more_due

    def _beat(self) -> None:
        """While it fails, nothing is swept."""
        started = time.monotonic()
        before, self._outages = self._outages, deadlines.beat(self._redis, self._node)
        self._beat_at = started + deadlines.PULSE_MS / 1000
        if self._outages != before:
            for book in self._books.values():
                self._agenda.look_within(book, 0)

    def _note_failure(self, book: Book, error: Exception) -> None:
        """An outage is for requests to report, and damage is reported once."""
        if isinstance(error, Unavailable):
            self._agenda.look_within(book, INTERVAL_SECONDS)
        elif book not in self._broken_books:
            self._broken_books.add(book)
            log.error("The deadlines of book %s cannot be read: %s", book.id, error)
