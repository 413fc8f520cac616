"""The archiver's main loop. Every server runs one, and a lease gives each book to one archiver at a time."""

import logging
import time
from contextlib import suppress

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.migrations import migrate
from blackjack.archive.writing import sources
from blackjack.pacing import with_jitter
from blackjack.redis_client import Node, ResponseError, Unavailable
from blackjack.service.archiver.consistency.comparing import StoresDisagree
from blackjack.service.archiver.consistency.lost_books import close_if_empty, close_lost_books
from blackjack.service.archiver.consistency.reconciling import answer_probes
from blackjack.service.archiver.copying.following import BookFollower
from blackjack.service.archiver.status import lag_seconds
from blackjack.service.archiver.stores import Stores
from blackjack.service.jobs.agenda import Agenda
from blackjack.service.jobs.subscriptions import Subscriptions
from blackjack.store import keys
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book
from blackjack.store.registry.books import all_books, attach_new_books
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

LIST_BOOKS_SECONDS = 0.5
RETRY_SECONDS = 1.0
UNREACHABLE_SHARD_SECONDS = 5.0
MEASURE_SECONDS = 1.0


class Archiver:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._followers: dict[Book, BookFollower] = {}
        self._agenda: Agenda[Book] = Agenda()
        self._current_book: Book | None = None
        self._unreachable_until: dict[Node, float] = {}
        self._problems: dict[Book | None, str] = {}
        self._stopped_at: dict[Book, float] = {}
        self._is_migrated = False
        self._identity_to_register = ""
        self._progress = 0
        self._missing: set[Book] | None = None
        """The books that Redis no longer listed, when the database was last asked for lost ones."""
        self._subscriptions = Subscriptions(stores.redis, self._agenda.on_notice)

    def find_books(self) -> None:
        if identity := self._identity_to_register:
            attach_new_books(self._stores.redis, identity)
            self._identity_to_register = ""
        listed = all_books(self._stores.redis)
        if self._is_migrated and (missing := self._followers.keys() - set(listed)) != self._missing:
            # Redis may have been emptied, before this archiver began or since.
            with suppress(ArchiveUnavailable):
                close_lost_books(self._stores)
                self._missing = missing
        for book in listed:
            if book not in self._followers:
                self._followers[book] = BookFollower(self._stores, book)
                self._agenda.add(book)
                self._subscriptions.add(book.key(keys.OUTBOX), book)

    def work(self) -> bool:
        """Waits until a book is due, then gives each due book one turn."""
        self._agenda.wait(RETRY_SECONDS)
        try:
            if not self._is_migrated:
                self._identity_to_register = migrate(self._stores.database)
                self._is_migrated = True
            for book in self._agenda.due():
                self._turn(book)
        except ArchiveUnavailable as error:
            self._is_migrated = False
            self._report(None, f"Archiving waits, and nothing is trimmed. {error}")
            time.sleep(with_jitter(RETRY_SECONDS))
        return True

    def watch_database(self) -> None:
        """Polls the database for what publishes no notice: a restore, or another archiver's probe."""
        with suppress(ArchiveUnavailable):
            progress = self._stores.database.ask(sources.progress)
            if progress < self._progress:
                for book in self._followers.copy():
                    self._agenda.due_within(book, 0)
            self._progress = progress
            answer_probes(self._stores, set(self._followers.copy()))

    def measure_lag(self) -> None:
        """Sets the lag metrics from Redis alone, since they matter most when the database is down."""
        metrics.ARCHIVERS.set(1)
        stopped_at = self._stopped_at.copy().values()
        metrics.ARCHIVE_STOPPED.set(len(stopped_at))
        # An unreadable entry has no time, so a stopped book's lag counts from when it stopped.
        lags = [0.0, *(time.monotonic() - each for each in stopped_at)]
        busy = {*self._agenda.due(), self._current_book}
        for book, follower in self._followers.copy().items():
            if not follower.is_asleep or book in busy:
                with suppress(Unavailable, Unreadable, ResponseError):
                    lags.append(lag_seconds(self._stores.redis, book))
        metrics.ARCHIVE_LAG.set(max(lags))

    def _turn(self, book: Book) -> None:
        self._current_book = book
        self._agenda.put_off(book)
        started, seconds = time.monotonic(), with_jitter(RETRY_SECONDS)
        node = None
        try:
            node = self._stores.redis.primary_of(book.prefix)
            if self._unreachable_until.get(node, 0) <= time.monotonic():
                seconds = self._followers[book].turn()
                damage = self._followers[book].ledger_damage
                self._report(book, damage and f"The ledger of book {book.id} cannot be archived: {damage}")
                self._report(None, "")
        except Unavailable:
            # Requests already log the outage. Skip the shard for a while, or each of its books would wait for
            # a timeout.
            if node and time.monotonic() - started > RETRY_SECONDS:
                self._unreachable_until[node] = time.monotonic() + UNREACHABLE_SHARD_SECONDS
        except (StoresDisagree, Unreadable, ResponseError) as error:
            if isinstance(error, StoresDisagree) and book not in self._stopped_at:
                close_if_empty(self._stores.redis, book)
            self._report(book, f"Archiving and trimming have stopped for book {book.id}. {error}")
        except ArchiveUnavailable as error:
            # The error may concern only this book, so the other books go first next time.
            seconds = 2 * RETRY_SECONDS
            self._agenda.put_off(book, seconds)
            raise error
        except Exception:
            metrics.JOB_FAILURES.inc()
            log.exception("Archiving book %s failed", book.id)
            seconds = UNREACHABLE_SHARD_SECONDS
        finally:
            self._agenda.due_within(book, seconds)
            self._current_book = None

    def _report(self, book: Book | None, problem: str) -> None:
        """Logs a problem once when it begins and once when it ends. A database problem has no book."""
        if problem != self._problems.get(book, ""):
            self._problems[book] = problem
            if book and problem:
                self._stopped_at.setdefault(book, time.monotonic())
            elif book:
                del self._stopped_at[book]
            if problem:
                log.error("%s", problem)
            else:
                log.warning("Archiving goes on%s", f" for book {book.id}" if book else "")
