"""Long polls of the feed. Each asks the database only when a notice says that it may find something."""

import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.redis_client import Redis
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.history.events.feed import FeedFilter, FeedPage, read_page
from blackjack.service.jobs.subscriptions import Channel, Subscriptions
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.outbox.feed_notices import FeedNotice, notice_in

if TYPE_CHECKING:
    from blackjack.archive.queries import Archive

MOST_WAITERS = 500
"""How many long polls may wait on one book's feed in one process."""
MISSED_NOTICE_SECONDS = 3.0


class _Waiter:
    def __init__(self, wanted: FeedFilter) -> None:
        self.wanted = wanted
        self.after = wanted.after
        """The feed has no event for this waiter at or below this position."""
        self.woken = threading.Event()

    def hear(self, added: FeedNotice) -> None:
        """Skips new events that the filter rules out, with no query, and wakes for any others."""
        types, player = self.wanted.types, self.wanted.player
        is_unwanted = (types and types.isdisjoint(added.types)) or (player and player not in added.players)
        if is_unwanted and added.after <= self.after:
            self.after = max(self.after, added.last)
        elif added.last > self.after:
            self.woken.set()


class FeedWaiters:
    """All of a process's long polls of the feed."""

    def __init__(self, redis: Redis, archive: "Archive") -> None:
        self._redis = redis
        self._archive = archive
        self._reads: dict[tuple[Book, FeedFilter, int], Future[FeedPage]] = {}
        self._entering = threading.Lock()
        self._looked_at = 0.0
        self._subscriptions = Subscriptions(redis, _wake_waiters)

    @property
    def count(self) -> int:
        return sum(len(channel.listeners) for channel in self._subscriptions.channels)

    def next_page(self, book: Book, wanted: FeedFilter, seconds: float) -> FeedPage:
        """The first page that has events, or an empty one when the time is up or the process stops."""
        if not seconds:
            return read_page(self._redis, self._archive, book, wanted)
        waiter, give_up_at = _Waiter(wanted), time.monotonic() + seconds
        # Listen before the first read, so that no event can fall between the two.
        channel = self._enter(book, waiter)
        try:
            page = self._read_for(waiter, book, channel)
            while (
                not (page.events or self._subscriptions.closed)
                and (left := give_up_at - time.monotonic()) > 0
            ):
                if waiter.woken.wait(min(left, MISSED_NOTICE_SECONDS)):
                    page = self._read_for(waiter, book, channel)
                else:
                    self._look_for_missed_notices()
            return page if page.events else page._replace(next_after=waiter.after)
        finally:
            self._subscriptions.remove(channel.name, waiter)

    def close(self) -> None:
        """Ends every wait, so that none holds up a graceful stop."""
        self._subscriptions.close()
        for channel in self._subscriptions.channels:
            for waiter in channel.listeners:
                waiter.woken.set()

    def _enter(self, book: Book, waiter: _Waiter) -> Channel[_Waiter]:
        name = book.key(keys.FEED)
        with self._entering:
            if self._subscriptions.count(name) >= MOST_WAITERS:
                detail = f"{MOST_WAITERS} requests are waiting on this feed. Let one follow it for them all."
                raise ServiceRefusal("rate_limited", detail)
            return self._subscriptions.add(name, waiter)

    def _read_for(self, waiter: _Waiter, book: Book, channel: Channel[_Waiter]) -> FeedPage:
        """Waiters with the same filter and position share one read, unless a notice came after it began."""
        waiter.woken.clear()
        wanted, own = waiter.wanted._replace(after=waiter.after), Future[FeedPage]()
        asked = (book, wanted, channel.notices)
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

    def _look_for_missed_notices(self) -> None:
        """An archiver can die between its write and its notice. One query serves every waiter."""
        from blackjack.archive.queries.feed import heads  # SQLAlchemy is slow to import.

        if time.monotonic() - self._looked_at < MISSED_NOTICE_SECONDS:
            return
        self._looked_at = time.monotonic()
        channels = {keys.book_of(channel.name).id: channel for channel in self._subscriptions.channels}
        with suppress(ArchiveUnavailable):
            last = self._archive.database.ask(partial(heads, books=list(channels)))
            for book_id, channel in channels.items():
                channel.notices += 1  # So that no waiter joins a read that began before this query.
                for waiter in channel.listeners:
                    if waiter.after < last.get(book_id, 0):
                        waiter.woken.set()


def _wake_waiters(channel: Channel[_Waiter], message: bytes | None) -> None:
    added = notice_in(message or b"")
    for waiter in channel.listeners:
        if added:
            waiter.hear(added)
        else:
            waiter.woken.set()
