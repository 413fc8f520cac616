"""How far behind a book's archive is, for `blackjack archive status` and the lag metric."""

from typing import NamedTuple

from blackjack.redis_client import Redis, ResponseError
from blackjack.service.archiver.consistency.comparing import StoresDisagree, compare_stores
from blackjack.service.archiver.copying import batch
from blackjack.service.archiver.stores import Stores
from blackjack.store import keys
from blackjack.store.format.codec import Unreadable
from blackjack.store.history import inspection, ledger
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.entries import Page
from blackjack.store.outbox.link import read_link


class Status(NamedTuple):
    lag_seconds: float = 0
    entries: int = 0
    """The number of the outbox's last entry."""
    entries_copied: int = 0
    ledger_rows: int = 0
    ledger_rows_copied: int = 0
    to_scan: int = 0
    """Roughly how many records a scan has yet to look at."""
    rewinds: int = 0
    disagreement: str = ""
    """Why a person must decide between the two stores, if so."""
    damage: str = ""
    """The unreadable entry that has stopped the archiver, if any."""

    def left(self, goal: "Status") -> int:
        """The work left of what existed when `goal` was taken, so that waiting ends on a busy book too."""
        entries = max(min(goal.entries, self.entries) - self.entries_copied, 0)
        return (
            entries + max(min(goal.ledger_rows, self.ledger_rows) - self.ledger_rows_copied, 0) + self.to_scan
        )


def status_of(stores: Stores, book: Book) -> Status:
    try:
        return _status_of(stores, book)
    except (Unreadable, ResponseError) as error:
        return Status(damage=str(error))


def _status_of(stores: Stores, book: Book) -> Status:
    redis = stores.redis
    try:
        comparison = compare_stores(stores, book)
    except StoresDisagree as error:
        return Status(disagreement=str(error))
    entry, _, ledger_seq = comparison.common.position if comparison.common else (0, b"", 0)
    page = entries.read(redis, book, entry, batch.ENTRIES_AT_ONCE)
    # The next batch is unknown if the stores are out of sync, or if the entry was trimmed since they were
    # compared.
    if comparison.in_sync and page.token:
        _try_next_batch(redis, book, page, entry, ledger_seq)
    link, to_scan = page.link, 0
    if link is None or not link.scanned_at or comparison.went_back:
        to_scan = (link and link.to_scan) or inspection.size(redis, book, keys.ROUNDS) + 1
    head, rewinds = (link.head, link.rewinds) if link else (0, 0)
    return Status(page.lag_seconds, head, entry, page.ledger_seq, ledger_seq, to_scan, rewinds)


def _try_next_batch(redis: Redis, book: Book, page: Page, entry: int, ledger_seq: int) -> None:
    """Raises `Unreadable` if the archiver's next batch would."""
    entries.require_unbroken(page, entry)
    for each in page.entries:
        each.unpack()
    try:
        next(batch.ledger_commits(redis, book, ledger_seq, page.ledger_seq, most=1), None)
    except Unreadable:
        # The ledger entry is not damaged if it was copied and trimmed in the meantime.
        if ledger.trimmed(redis, book).last_seq <= ledger_seq:
            raise


def lag_seconds(redis: Redis, book: Book) -> float:
    link = read_link(redis, book)
    return entries.read(redis, book, link.copied, 1).lag_seconds if link else 0
