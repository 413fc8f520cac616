"""Giving up outbox and ledger entries that are damaged for good, so that archiving can go on."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from blackjack.archive.errors import Overtaken
from blackjack.archive.writing.sources import Source
from blackjack.redis_client import Redis
from blackjack.service.archiver.comparing import standing_of
from blackjack.service.archiver.copying import batch
from blackjack.service.archiver.damage.ledger_damage import end_of_ledger_damage
from blackjack.service.archiver.stores import Stores
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.entries import Page
from blackjack.store.outbox.link import note

ENTRIES = ("outbox entry", "outbox entries")
ROWS = ("ledger row", "ledger rows")


class NotSkipped(Exception):
    """The book is left stopped, for this reason."""


def skip_damage(stores: Stores, book: Book, most_rows: int = 0) -> Iterator[str]:
    """Copies all that there is now and can be read, and names the rest. An archiver may run beside it.

    An outbox entry only points at history. A ledger row is history, so at most `most_rows` are given up.
    """
    redis = stores.redis
    goal = entries.read(redis, book, 0)
    last_entry = goal.link.head if goal.link else 0
    while True:
        _, link, source, _ = standing = standing_of(stores, book)
        if not (standing.in_step and source and link):
            raise NotSkipped("no archiver has met this Redis yet. Start a server, and try again.")
        entry, _, ledger_seq = source.position
        # A scan finds what a lost entry named, and statistics wait for it, even if this is cut short.
        note(redis, book, link, copied=entry, scanned_at=0)
        if entry >= last_entry and ledger_seq >= goal.ledger_seq:
            entries.wake_archiver(redis, book)
            return
        page = entries.salvage(redis, book, entry, batch.ENTRIES_AT_ONCE)
        if not page.entries:
            # A position is always a sound entry, since the two stores are compared by it.
            entries.announce(redis, book, page.now, [])
            continue
        # Only with an entry that is newer than the damage, so that an earlier backup brings the rows back.
        rows = _damaged_rows(redis, source, page) if entry >= last_entry else range(0)
        if len(rows) > most_rows:
            raise NotSkipped(
                f"going on would lose {_named(ROWS, rows)} for good, which takes `--lose-rows {len(rows)}`."
            )
        with suppress(Overtaken):
            beyond = source.position._replace(ledger_seq=ledger_seq + len(rows))
            batch.copy(stores, source._replace(position=beyond), page)
            most_rows -= len(rows)
            yield from (_named(ENTRIES, numbers) for numbers in _holes(entry, page))
            if rows:
                yield _named(ROWS, rows)


def _holes(after: int, page: Page) -> Iterator[range]:
    for previous, number in pairwise([after, *(each.number for each in page.entries)]):
        if number > previous + 1:
            yield range(previous + 1, number)


def _damaged_rows(redis: Redis, source: Source, page: Page) -> range:
    """Those that the page would begin with."""
    after = source.position.ledger_seq
    last = end_of_ledger_damage(redis, source.book, after, page.ledger_seq)
    # No entry may claim rows that came after it, or a rewind to it would pass over new ones.
    return range(after + 1, last + 1) if last <= page.entries[0].ledger_seq else range(0)


def _named(nouns: tuple[str, str], numbers: range) -> str:
    one, many = nouns
    return f"{one} {numbers[0]}" if len(numbers) == 1 else f"{many} {numbers[0]} to {numbers[-1]}"
