"""Following one book's outbox, for as long as this archiver has its lease."""

import time
from collections.abc import Iterator

from blackjack.archive.errors import Overtaken
from blackjack.archive.queries.trimmed import TrimmedHistory
from blackjack.archive.writing.sources import Source
from blackjack.service.archiver.comparing import epoch_of
from blackjack.service.archiver.consistency.reconciling import Reconciler
from blackjack.service.archiver.copying import batch
from blackjack.service.archiver.copying.scanning import Finds, scan
from blackjack.service.archiver.stores import Stores
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.operations import leases
from blackjack.store.outbox import entries
from blackjack.store.outbox.entries import Page
from blackjack.store.outbox.link import Link, note, read_link

BATCH_SECONDS = 0.25
"""Longer batches cost less a round, and leave the archive further behind."""
BUSY_ENTRIES = 20
"""After so many in one batch the next is twice as long, since play then wants the processor."""
LEASE_MS = 2000
QUIET_SECONDS = 2.0
LONGEST_SLEEP_SECONDS = 60
"""A commit wakes the archiver, unless it was an earlier release's or the notice was lost."""
SCAN_EVERY_SECONDS = (5, 3600)
"""Half the hot window, within these bounds."""


class BookFollower:
    def __init__(self, stores: Stores, book: Book, hot_seconds: int) -> None:
        self.is_asleep = False
        self.ledger_damage = ""
        """What keeps the ledger from being copied, while all else goes on."""
        self._stores = stores
        self._book = book
        self._scan_seconds = min(max(hot_seconds / 2, SCAN_EVERY_SECONDS[0]), SCAN_EVERY_SECONDS[1])
        self._holder = leases.new_holder()
        self._reconciler = Reconciler(stores, book)
        self._source: Source | None = None
        self._scan: Iterator[Finds] | None = None
        self._active_at = time.monotonic()
        self._ledger_stuck_until = 0.0

    def turn(self) -> float:
        """Does a little. Returns the seconds until it has more to do."""
        redis, book = self._stores.redis, self._book
        self.is_asleep = False
        if not leases.take(redis, book, keys.ARCHIVE_LEASE, self._holder, LEASE_MS):
            self._source = self._scan = None
            self.ledger_damage, self._ledger_stuck_until = "", 0.0
            link = read_link(redis, book)
            return self._sleep() if link and link.asleep else 2 * BATCH_SECONDS
        try:
            return self._follow()
        except Overtaken:
            self._source = self._scan = None
            return BATCH_SECONDS
        except BaseException:
            self._source = self._scan = None
            raise

    def _follow(self) -> float:
        stores, book = self._stores, self._book
        source = self._source = self._source or self._reconciler.reconcile()
        if source is None:
            return BATCH_SECONDS
        page = entries.read(stores.redis, book, source.position.entry, batch.ENTRIES_AT_ONCE)
        link = page.link
        if link is None or page.token != source.position.token or epoch_of(stores, book) != source.epoch:
            raise Overtaken
        entries.require_unbroken(page, source.position.entry)
        if page.entries:
            self._copy(source, link, page)
            if len(page.entries) == batch.ENTRIES_AT_ONCE:
                return 0
        elif source.position.ledger_seq >= page.ledger_seq:
            self.ledger_damage = ""  # Another archiver may have met it mended.
        return self._once_caught_up(link, page)

    def _copy(self, source: Source, link: Link, page: Page) -> None:
        self._source, self.ledger_damage = batch.copy(self._stores, source, page)
        self._active_at = time.monotonic()
        self._ledger_stuck_until = self._active_at + LONGEST_SLEEP_SECONDS if self.ledger_damage else 0.0
        note(self._stores.redis, self._book, link, copied=self._source.position.entry)

    def _once_caught_up(self, link: Link, page: Page) -> float:
        """Earlier history comes a page at a time, and so never holds up what is new."""
        assert self._source is not None
        redis, book, now = self._stores.redis, self._book, time.monotonic()
        # A bet has no entry, and usually comes in with the end of its round.
        ledger_seq = page.entries[-1].ledger_seq if page.entries else page.ledger_seq
        behind = self._source.position.ledger_seq < ledger_seq and now > self._ledger_stuck_until
        if behind:
            entries.announce(redis, book, page.now, [])
        if self._scan_on(link, page.now) or behind:
            return 0
        if len(page.entries) >= BUSY_ENTRIES:
            return 2 * BATCH_SECONDS
        if (
            page.entries
            or now - self._active_at < QUIET_SECONDS
            or not entries.fall_asleep(redis, book, page)
        ):
            return BATCH_SECONDS
        return self._sleep()

    def _scan_on(self, link: Link, now: int) -> bool:
        redis, book = self._stores.redis, self._book
        if self._scan is None:
            if now - link.scanned_at < self._scan_seconds * 1000:
                return False
            self._scan = scan(redis, book, lambda: self._copied(link))
        finds = next(self._scan, None)
        if finds is None:
            self._scan = None
            note(redis, book, link, scanned_at=now, to_scan=0)
            return False
        if finds.changes:
            entries.announce(redis, book, now, finds.changes)
        if not link.scanned_at:
            note(redis, book, link, to_scan=finds.left)
        return True

    def _copied(self, link: Link) -> TrimmedHistory:
        assert self._source is not None
        return self._stores.copied(self._source, link)

    def _sleep(self) -> float:
        self.is_asleep, self._source = True, None
        return min(self._scan_seconds, LONGEST_SLEEP_SECONDS)
