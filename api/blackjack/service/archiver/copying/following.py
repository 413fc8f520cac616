"""Copying one book's outbox to SQL batch by batch, for as long as this archiver holds the book's lease."""

import time
from collections.abc import Iterator

from blackjack.archive.errors import PositionMoved
from blackjack.archive.queries.trimmed import TrimmedHistory
from blackjack.archive.writing.sources import Source
from blackjack.service.archiver.consistency.comparing import epoch_of
from blackjack.service.archiver.consistency.reconciling import Reconciler
from blackjack.service.archiver.copying import batch
from blackjack.service.archiver.copying.backfilling import backfill
from blackjack.service.archiver.copying.scanning import ScanPage, scan
from blackjack.service.archiver.stores import Stores
from blackjack.service.archiver.wallets.recovery import WalletRecovery
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.operations import leases
from blackjack.store.outbox import entries
from blackjack.store.outbox.entries import Page
from blackjack.store.outbox.link import Link, read_link, update_link

BATCH_SECONDS = 0.25
"""The pause between batches. A longer one costs less per round, but leaves the archive further behind."""
BUSY_ENTRIES = 20
"""After a batch with this many entries the pause is doubled, since play then needs the processor."""
LEASE_MS = 2000
QUIET_SECONDS = 2.0
"""After this long with no entries, the follower stops polling and waits for a commit to wake it."""
LONGEST_SLEEP_SECONDS = 60
"""A commit publishes a notice that wakes the follower. It also wakes this often, in case one was lost."""


class BookFollower:
    def __init__(self, stores: Stores, book: Book) -> None:
        self.is_asleep = False
        self.ledger_damage = ""
        """Why the ledger cannot be copied, if it cannot. The rest of the history is still copied."""
        self._stores = stores
        self._book = book
        self._holder = leases.new_holder()
        self._reconciler = Reconciler(stores, book)
        self._wallets = WalletRecovery(stores)
        self._source: Source | None = None
        self._scan: Iterator[ScanPage] | None = None
        self._active_at = time.monotonic()
        self._retry_ledger_at = 0.0

    def turn(self) -> float:
        """Copies at most one batch. Returns the seconds until the next turn is due."""
        redis, book = self._stores.redis, self._book
        self.is_asleep = False
        if not leases.take(redis, book, keys.ARCHIVE_LEASE, self._holder, LEASE_MS):
            self._source = self._scan = None
            self.ledger_damage, self._retry_ledger_at = "", 0.0
            link = read_link(redis, book)
            return self._sleep() if link and link.asleep else 2 * BATCH_SECONDS
        try:
            return self._follow()
        except PositionMoved:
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
            raise PositionMoved
        entries.require_unbroken(page, source.position.entry)
        wallets_due_in = self._wallets.advance(source, link)
        if page.entries:
            self._copy(source, link, page)
            if len(page.entries) == batch.ENTRIES_AT_ONCE:
                return 0
        elif source.position.ledger_seq >= page.ledger_seq:
            self.ledger_damage = ""  # Another archiver may have copied it after a repair.
        return self._once_caught_up(link, page, wallets_due_in)

    def _copy(self, source: Source, link: Link, page: Page) -> None:
        self._source, self.ledger_damage = batch.copy(self._stores, source, page)
        self._active_at = time.monotonic()
        self._retry_ledger_at = self._active_at + LONGEST_SLEEP_SECONDS if self.ledger_damage else 0.0
        update_link(self._stores.redis, self._book, link, copied=self._source.position.entry)

    def _once_caught_up(self, link: Link, page: Page, wallets_due_in: float | None) -> float:
        """Does the less urgent work, and returns the seconds until the next turn."""
        assert self._source is not None
        redis, book, now = self._stores.redis, self._book, time.monotonic()
        # A bet writes ledger rows but no outbox entry. The rows are usually copied with the entry for the
        # round's end. If they were not, an empty entry brings them in.
        ledger_seq = page.entries[-1].ledger_seq if page.entries else page.ledger_seq
        behind = self._source.position.ledger_seq < ledger_seq and now > self._retry_ledger_at
        if behind:
            entries.enqueue(redis, book, page.now, [])
        if self._continue_scan(link, page.now) or behind:
            return 0
        if wallets_due_in is not None:
            return wallets_due_in
        if len(page.entries) >= BUSY_ENTRIES:
            return 2 * BATCH_SECONDS
        if (
            page.entries
            or now - self._active_at < QUIET_SECONDS
            or not entries.fall_asleep(redis, book, page)
        ):
            return BATCH_SECONDS
        return self._sleep()

    def _continue_scan(self, link: Link, now: int) -> bool:
        """Scans one page if a scan is due, so that new commits never wait long. True if there is more."""
        redis, book = self._stores.redis, self._book
        if self._scan is None:
            if link.is_scanned:
                return False
            self._scan = self._scan_pages(link)
        found = next(self._scan, None)
        if found is None:
            self._scan = None
            update_link(redis, book, link, scanned_at=now, upgrade_scanned=True, to_scan=0)
            return False
        if found.changes:
            entries.enqueue(redis, book, now, found.changes)
        if not link.scanned_at:
            update_link(redis, book, link, to_scan=found.left)
        return True

    def _scan_pages(self, link: Link) -> Iterator[ScanPage]:
        yield from scan(self._stores.redis, self._book, lambda: self._copied(link))
        assert self._source is not None
        yield from (ScanPage([], 0) for _ in backfill(self._stores, self._source))

    def _copied(self, link: Link) -> TrimmedHistory:
        assert self._source is not None
        return self._stores.copied(self._source, link)

    def _sleep(self) -> float:
        self.is_asleep, self._source = True, None
        return LONGEST_SLEEP_SECONDS
