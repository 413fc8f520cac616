"""Finding history in Redis that the database lacks and that no outbox entry points to.

A scan runs when a book is first attached to an archive, after a rewind, after `archive accept` or `archive
skip`, and once after an upgrade from release 1.1. What it finds is added to the outbox, and copied like
everything else. A scan saves no position: an interrupted one starts again, and quickly passes over what has
been copied.
"""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from blackjack.archive.queries.trimmed import TrimmedHistory
from blackjack.archive.writing.lasting import KINDS
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis
from blackjack.service.archiver.copying import lasting, tournaments
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Change
from blackjack.store.format.tournaments import Tournament
from blackjack.store.history import erasures, inspection, table_steps
from blackjack.store.keys import Book

log = logging.getLogger(__name__)

Copied = Callable[[], TrimmedHistory]
"""Returns queries over all that the database has at the time of the call."""
_FindMissing = Callable[[Redis, Book, Copied, list[str]], Iterator[list[Change]]]


class ScanPage(NamedTuple):
    changes: list[Change]
    left: int
    """About how many players, rounds and other documents are still to be looked at."""


def scan(redis: Redis, book: Book, copied: Copied) -> Iterator[ScanPage]:
    """Yields what is missing from the database, for one page of an index at a time."""
    parts: list[tuple[str, _FindMissing]] = [
        (keys.PLAYERS, _players),
        *((kind.listed_in, partial(_lasting, name)) for name, kind in KINDS.items() if kind.listed_in),
        (keys.ROUNDS, _rounds),
        (keys.TABLES, _tables),
        (keys.TOURNAMENTS, _tournaments),
    ]
    left = sum(inspection.size(redis, book, index) for index, _ in parts)
    for name, kind in KINDS.items():
        unindexed = kind.unindexed(redis, book) if kind.unindexed else ()
        if unindexed and (changes := lasting.outdated(redis, book, copied(), name, unindexed)):
            yield ScanPage(changes, left)
    for index, missing in parts:
        # The scan stops at the index's present end. Anything newer gets an outbox entry from its own commit.
        for members in inspection.index_pages(redis, book, index, inspection.beyond(redis, book, index)):
            left = max(left - len(members), 0)
            yield from (ScanPage(changes, left) for changes in missing(redis, book, copied, members))


def _players(redis: Redis, book: Book, copied: Copied, players: list[str]) -> Iterator[list[Change]]:
    known = copied().knows(players)
    unknown = erasures.not_being_erased(redis, book, [player for player in players if player not in known])
    yield [Change(keys.account(player)) for player in unknown]


def _lasting(
    kind: str, redis: Redis, book: Book, copied: Copied, members: list[str]
) -> Iterator[list[Change]]:
    yield lasting.outdated(redis, book, copied(), kind, [*map(KINDS[kind].id_of, members)])


def _rounds(redis: Redis, book: Book, copied: Copied, members: list[str]) -> Iterator[list[Change]]:
    ended = inspection.absent_from(redis, book, keys.OPEN_ROUNDS, members)
    names = [keys.round(ids.ROUND + member) for member in ended]
    held = copied().holds(names)
    yield [Change(name) for name in names if name not in held]


def _tables(redis: Redis, book: Book, copied: Copied, members: list[str]) -> Iterator[list[Change]]:
    tables = [ids.TABLE + member for member in members]
    for table, count in table_steps.counts(redis, book, tables).items():
        try:
            yield from _steps(redis, book, copied, table) if count else ()
        except Unreadable as error:
            log.error("Left out of the archive of book %s: %s", book.id, error)
    names = [keys.table(table) for table in tables]
    not_copied = inspection.readable(redis, book, [*set(names) - copied().holds(names)], Table)
    yield [
        Change(name, each.seq, each.seq) for name, (each, _) in not_copied.items() if each.status == "closed"
    ]


def _tournaments(redis: Redis, book: Book, copied: Copied, members: list[str]) -> Iterator[list[Change]]:
    names = [keys.tournament(ids.id_in(member)) for member in members]
    for tournament, _ in inspection.readable(redis, book, names, Tournament).values():
        yield from tournaments.outdated(redis, book, copied().tournaments, tournament)


def _steps(redis: Redis, book: Book, copied: Copied, table: str) -> Iterator[list[Change]]:
    steps = table_steps.page(redis, book, table, 0, 1)
    archived = copied().count_steps(table, steps[0].batch.last_seq) if steps else 0
    # Redis is counted last. Otherwise a new step, once archived, could be counted in place of an old one.
    count = table_steps.counts(redis, book, [table])[table]
    if archived == count:
        return
    while steps:
        first, last = steps[0].batch.last_seq, steps[-1].batch.last_seq
        is_whole = len(copied().steps_held(table, first, last)) == len(steps)
        yield [] if is_whole else [Change(keys.table(table), first, last)]
        count -= len(steps)
        steps = table_steps.page(redis, book, table, last, inspection.PAGE) if count > 0 else []
