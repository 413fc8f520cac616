"""Waiting for more of a feed. A waiter asks the database only when a notice says that it may find something.

`flask run` and the archiver have real threads, so whatever others change is copied before it is gone through.
"""

import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.redis_client import Redis
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.history.feed import FeedFilter, FeedPage, read_page
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.outbox.feed_notices import Stretch, stretch_in

if TYPE_CHECKING:
    from blackjack.archive.queries import Archive

MOST_WAITERS = 500
"""For one book, in one process."""
MISSED_NOTICE_SECONDS = 3.0


class _Waiter:
    def __init__(self, wanted: FeedFilter) -> None:
        self.wanted = wanted
        self.after = wanted.after
        """Nothing for them is at or below it."""
        self.woken = threading.Event()

    def hear(self, stretch: Stretch) -> None:
        types, player = self.wanted.types, self.wanted.player
        passes_by = (types and types.isdisjoint(stretch.types)) or (player and player not in stretch.players)
        if passes_by and stretch.after <= self.after:
            self.after = max(self.after, stretch.last)
        elif stretch.last > self.after:
            self.woken.set()


class FeedWaiters:
    """One serves a whole process."""

    def __init__(self, redis: Redis, archive: "Archive") -> None:
        self._redis = redis
        self._archive = archive
        self._waiters: dict[Book, set[_Waiter]] = {}
        self._reads: dict[tuple[Book, FeedFilter, int], Future[FeedPage]] = {}
        self._alarms = 0
        """How often waiters have had news. A read that began at this count is up to date."""
        self._changing = threading.Lock()
        self._looked_at = 0.0
        self._closed = False
        self._subscriber = redis.subscriber(self._hear, self._hear_that_subscribed)

    @property
    def count(self) -> int:
        return sum(map(len, self._waiters.copy().values()))

    def next_page(self, book: Book, wanted: FeedFilter, seconds: float) -> FeedPage:
        """The first that has events, or an empty one when the time is up or the process stops."""
        if not seconds:
            return read_page(self._redis, self._archive, book, wanted)
        # Before the first read, so that nothing can come between the two.
        waiter, give_up_at = self._enter(book, wanted), time.monotonic() + seconds
        try:
            page = self._read_for(waiter, book)
            while not page.events and not self._closed and (left := give_up_at - time.monotonic()) > 0:
                if waiter.woken.wait(min(left, MISSED_NOTICE_SECONDS)):
                    page = self._read_for(waiter, book)
                else:
                    self._look_for_missed_notices()
            return page if page.events else page._replace(next_after=waiter.after)
        finally:
            self._leave(book, waiter)

    def close(self) -> None:
        """Ends every wait, so that none holds up a graceful stop."""
        self._closed = True
        for waiters in self._waiters.copy().values():
            for waiter in tuple(waiters):
                waiter.woken.set()
        self._subscriber.close()

    def _enter(self, book: Book, wanted: FeedFilter) -> _Waiter:
        with self._changing:
            if book not in self._waiters:
                self._waiters[book] = set()
                if not self._closed:
                    self._subscriber.subscribe(book.key(keys.FEED))
            if len(self._waiters[book]) >= MOST_WAITERS:
                detail = f"{MOST_WAITERS} requests are waiting on this feed. Let one follow it for them all."
                raise ServiceRefusal("rate_limited", detail)
            waiter = _Waiter(wanted)
            self._waiters[book].add(waiter)
        return waiter

    def _leave(self, book: Book, waiter: _Waiter) -> None:
        with self._changing:
            self._waiters[book].remove(waiter)
            if not self._waiters[book]:
                del self._waiters[book]
                self._subscriber.unsubscribe(book.key(keys.FEED))

    def _read_for(self, waiter: _Waiter, book: Book) -> FeedPage:
        """Those who want the same share one read."""
        waiter.woken.clear()
        wanted, own = waiter.wanted._replace(after=waiter.after), Future[FeedPage]()
        asked = (book, wanted, self._alarms)
        read = self._reads.setdefault(asked, own)
        if read is own:
            try:
                own.set_result(read_page(self._redis, self._archive, book, wanted))
            except BaseException as error:
                own.set_exception(error)
            finally:
                del self._reads[asked]
        page = read.result()
        waiter.after = max(waiter.after, page.next_after)
        if not page.is_at_end:
            waiter.woken.set()
        return page

    def _hear(self, channel: str, message: bytes) -> None:
        stretch = stretch_in(message)
        self._alarms += 1
        for waiter in tuple(self._waiters.get(keys.book_of(channel), ())):
            if stretch:
                waiter.hear(stretch)
            else:
                waiter.woken.set()

    def _hear_that_subscribed(self, channel: str) -> None:
        """Whatever was said before has been missed."""
        self._hear(channel, b"")

    def _look_for_missed_notices(self) -> None:
        """An archiver can die between its write and its notice. One query serves every waiter."""
        from blackjack.archive.queries.feed import heads  # It is slow to load.

        if time.monotonic() - self._looked_at < MISSED_NOTICE_SECONDS:
            return
        self._looked_at, waiting = time.monotonic(), self._waiters.copy()
        with suppress(ArchiveUnavailable):
            last = self._archive.database.ask(partial(heads, books=[book.id for book in waiting]))
            self._alarms += 1
            for book, waiters in waiting.items():
                for waiter in tuple(waiters):
                    if waiter.after < last.get(book.id, 0):
                        waiter.woken.set()
