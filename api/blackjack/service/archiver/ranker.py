"""The archiver's job of keeping large books' stored leaderboards fresh.

It runs beside the copying, which it never holds up. Several archivers may run it, since a lock in SQL makes
them take turns.
"""

import logging
import time
from contextlib import suppress
from functools import partial

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.ranking import refreshing
from blackjack.redis_client import Unavailable
from blackjack.service.archiver.stores import Stores
from blackjack.store.keys import Book
from blackjack.store.snapshot import load

log = logging.getLogger(__name__)

PAUSE_SECONDS = 2.0
SQLITE_PAUSE_SECONDS = 0.12
"""SQLite has one writer at a time, and one that waits tries again every 0.1 s. This pause lets it in."""


class Ranker:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._newest_player = 0
        self._clock_offsets: dict[str, float] = {}
        """Redis's time less the monotonic clock, by book. With it an idle book costs Redis nothing."""
        self._failing: set[str] = set()

    def work(self) -> bool:
        """Takes one step for each book that has work due. True if there may be more."""
        # The archiver's main loop already logs that the database is away.
        with suppress(ArchiveUnavailable):
            self._find_large_books()
            next_steps = self._stores.database.ask(refreshing.next_steps)
            worked = [self._step(Book(id)) for id, at in next_steps.items() if self._is_due(id, at)]
            return any(worked)
        return False

    def _find_large_books(self) -> None:
        database, seen = self._stores.database, self._newest_player
        newest = database.ask(refreshing.newest_player)
        if newest != seen:
            # The number falls when the database is restored, and every book is then looked at again.
            after = seen if newest > seen else 0
            for book in database.ask(partial(refreshing.newly_large, after_player=after)):
                with database.writing() as connection:
                    refreshing.begin(connection, book)
            self._newest_player = newest

    def _is_due(self, book: str, at: int) -> bool:
        offset = self._clock_offsets.get(book)
        return offset is None or at <= time.monotonic() * 1000 + offset

    def _step(self, book: Book) -> bool:
        try:
            now = load(self._stores.redis, book, []).now
            self._clock_offsets[book.id] = now - time.monotonic() * 1000
            with self._stores.database.writing() as connection:
                worked = refreshing.step(connection, book.id, now)
        except Unavailable:
            return False
        except ArchiveUnavailable as error:
            if book.id not in self._failing:
                log.error("The leaderboards of book %s are not being kept fresh. %s", book.id, error)
            self._failing.add(book.id)
            return False
        self._failing.discard(book.id)
        if worked and self._stores.database.is_sqlite:
            time.sleep(SQLITE_PAUSE_SECONDS)
        return worked
