"""Giving each book its turn. Every server runs an archiver, and a lease gives each book to one of them."""

import logging
import time
from contextlib import suppress

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.migrations import migrate
from blackjack.archive.writing import sources
from blackjack.pacing import with_jitter
from blackjack.redis_client import Node, ResponseError, Unavailable
from blackjack.service.archiver.comparing import Halt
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
SILENT_SHARD_SECONDS = 5.0
MEASURE_SECONDS = 1.0


class Archiver:
    def __init__(self, stores: Stores, hot_seconds: int) -> None:
        self._stores = stores
        self._hot_seconds = hot_seconds
        self._followers: dict[Book, BookFollower] = {}
        self._agenda: Agenda[Book] = Agenda()
        self._current_book: Book | None = None
        self._silent_until: dict[Node, float] = {}
        self._troubles: dict[Book | None, str] = {}
        self._stopped_at: dict[Book, float] = {}
        self._is_migrated = False
        self._identity_to_register = ""
        self._progress = 0
        self._subscriptions = Subscriptions(stores.redis, self._agenda.on_notice)

    def find_books(self) -> None:
        if identity := self._identity_to_register:
            attach_new_books(self._stores.redis, identity)
            self._identity_to_register = ""
        for book in all_books(self._stores.redis):
            if book not in self._followers:
                self._followers[book] = BookFollower(self._stores, book, self._hot_seconds)
                self._agenda.add(book)
                self._subscriptions.add(book.key(keys.OUTBOX), book)

    def work(self) -> bool:
        """One turn for each book that is due, after waiting until one is."""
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
        """For what no commit will announce: another Redis's challenge, and a restore."""
        with suppress(ArchiveUnavailable):
            progress = self._stores.database.ask(sources.progress)
            if progress < self._progress:
                for book in self._followers.copy():
                    self._agenda.due_within(book, 0)
            self._progress = progress
            answer_probes(self._stores, set(self._followers.copy()))

    def measure_lag(self) -> None:
        """From Redis alone, since it matters most when the database is down."""
        stopped_at = self._stopped_at.copy().values()
        metrics.ARCHIVE_STOPPED.set(len(stopped_at))
        # What cannot be read has no age of its own.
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
            if self._silent_until.get(node, 0) <= time.monotonic():
                seconds = self._followers[book].turn()
                damage = self._followers[book].ledger_damage
                self._report(book, damage and f"The ledger of book {book.id} cannot be archived: {damage}")
                self._report(None, "")
        except Unavailable:
            # Requests report the outage. On a cluster, its books must not each wait out a timeout.
            if node and time.monotonic() - started > RETRY_SECONDS:
                self._silent_until[node] = time.monotonic() + SILENT_SHARD_SECONDS
        except (Halt, Unreadable, ResponseError) as error:
            self._report(book, f"Archiving and trimming have stopped for book {book.id}. {error}")
        except ArchiveUnavailable as error:
            # It may be this book's trouble alone, so the others go first next time.
            seconds = 2 * RETRY_SECONDS
            self._agenda.put_off(book, seconds)
            raise error
        except Exception:
            metrics.JOB_FAILURES.inc()
            log.exception("Archiving book %s failed", book.id)
            seconds = SILENT_SHARD_SECONDS
        finally:
            self._agenda.due_within(book, seconds)
            self._current_book = None

    def _report(self, book: Book | None, trouble: str) -> None:
        """Once when it begins, and once when it ends."""
        if trouble != self._troubles.get(book, ""):
            self._troubles[book] = trouble
            if book and trouble:
                self._stopped_at.setdefault(book, time.monotonic())
            elif book:
                del self._stopped_at[book]
            if trouble:
                log.error("%s", trouble)
            else:
                log.warning("Archiving goes on%s", f" for book {book.id}" if book else "")
