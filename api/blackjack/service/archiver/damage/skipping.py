"""`blackjack archive skip`: giving up outbox and ledger entries that are damaged, so archiving resumes."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from blackjack.archive.errors import PositionMoved
from blackjack.archive.writing.sources import Source
from blackjack.redis_client import Redis
from blackjack.service.archiver.consistency.comparing import compare_stores
from blackjack.service.archiver.copying import batch
from blackjack.service.archiver.damage.ledger_damage import end_of_ledger_damage
from blackjack.service.archiver.stores import Stores
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.entries import Page
from blackjack.store.outbox.link import update_link

ENTRIES = ("outbox entry", "outbox entries")
ROWS = ("ledger row", "ledger rows")


class NotSkipped(Exception):
    """The damage was not skipped, and the book stays stopped. The message says why."""


def skip_damage(stores: Stores, book: Book, most_rows: int = 0) -> Iterator[str]:
    """Copies all that can be read, and yields a description of each part that it gives up.

    An outbox entry only points to history, but a ledger row is history, so at most `most_rows` rows are given
    up. An archiver may run at the same time.
    """
    redis = stores.redis
    goal = entries.read(redis, book, 0)
    last_entry = goal.link.head if goal.link else 0
    while True:
        _, link, source, _ = comparison = compare_stores(stores, book)
        if not (comparison.in_sync and source and link):
            raise NotSkipped("no archiver has met this Redis yet. Start a server, and try again.")
        entry, _, ledger_seq = source.position
        # Ask for a scan, to find the records that a lost entry pointed to. Asking first makes statistics wait
        # for that scan even if this command is interrupted.
        update_link(redis, book, link, copied=entry, scanned_at=0)
        if entry >= last_entry and ledger_seq >= goal.ledger_seq:
            entries.wake_archiver(redis, book)
            return
        page = entries.read_undamaged(redis, book, entry, batch.ENTRIES_AT_ONCE)
        if not page.entries:
            # The stores are compared at the source's position, so it needs a readable entry to move to.
            entries.enqueue(redis, book, page.now, [])
            continue
        # Rows are given up only with an entry that is newer than the damage. Restoring an earlier backup of
        # Redis then rewinds past that entry, and the rows are copied after all.
        rows = _damaged_rows(redis, source, page) if entry >= last_entry else range(0)
        if len(rows) > most_rows:
            raise NotSkipped(
                f"going on would lose {_named(ROWS, rows)} for good, which takes `--lose-rows {len(rows)}`."
            )
        with suppress(PositionMoved):
            beyond = source.position._replace(ledger_seq=ledger_seq + len(rows))
            batch.copy(stores, source._replace(position=beyond), page)
            most_rows -= len(rows)
            yield from (_named(ENTRIES, numbers) for numbers in _gaps(entry, page))
            if rows:
                yield _named(ROWS, rows)


def _gaps(after: int, page: Page) -> Iterator[range]:
    for previous, number in pairwise([after, *(each.number for each in page.entries)]):
        if number > previous + 1:
            yield range(previous + 1, number)


def _damaged_rows(redis: Redis, source: Source, page: Page) -> range:
    """The damaged ledger rows at the start of what this page would copy."""
    after = source.position.ledger_seq
    last = end_of_ledger_damage(redis, source.book, after, page.ledger_seq)
    # An entry must not cover rows that were written after it, or a rewind to it would skip new rows.
    return range(after + 1, last + 1) if last <= page.entries[0].ledger_seq else range(0)


def _named(nouns: tuple[str, str], numbers: range) -> str:
    one, many = nouns
    return f"{one} {numbers[0]}" if len(numbers) == 1 else f"{many} {numbers[0]} to {numbers[-1]}"
