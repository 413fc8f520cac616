"""Queues of what the trimmer must look at, so that a pass does not read everything in the book.

`keys.TABLES_TO_TRIM` has each table that may have something to trim, scored by the time of the oldest such
thing. A commit that saves a table adds it, and the trimmer removes it when nothing is left.

`keys.KEPT_ROUNDS` has the old rounds that stay in Redis because each is the last of an open table. The
trimmer adds a round, and the commit that starts the table's next round or closes it removes the round.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.history import inspection
from blackjack.store.keys import Book
from blackjack.store.lua import script

_RESCHEDULE, _ADD = script("trimming/reschedule"), script("trimming/add")
_HAS_EARLIER_TABLES = "filled"
"""A member that is never due. It says that the tables of releases before 1.2 have been queued too."""


class Entry(NamedTuple):
    """A change to one of the two sets, which holds only if the table is still as it was read."""

    table: str
    stored: bytes
    """The table's document as it was read, or nothing if there was none."""
    member: str
    score: int | None
    """None removes the member."""


def reschedule(redis: Redis, book: Book, queue: str, entries: Sequence[Entry]) -> None:
    args: list[bytes | str | int] = []
    for entry in entries:
        args += (entry.stored[: codec.HEAD_BYTES], entry.member, "" if entry.score is None else entry.score)
    if entries:
        names = [queue, *(keys.table(entry.table) for entry in entries)]
        redis.run(_RESCHEDULE, [book.key(name) for name in names], args)


def queue_earlier_tables(redis: Redis, book: Book) -> Iterator[bool]:
    """Once for each book, queues every table by its time of creation. Yields after each step."""
    queue = book.key(keys.TABLES_TO_TRIM)
    if inspection.absent_from(redis, book, keys.TABLES_TO_TRIM, [_HAS_EARLIER_TABLES]):
        members: list[str] = []
        for members in inspection.index_pages(redis, book, keys.TABLES):
            scored = [each for member in members for each in (ids.milliseconds_of(member), member)]
            redis.run(_ADD, [queue], ("LT", *scored))
            yield True
        if members:
            redis.run(_ADD, [queue], ("+inf", _HAS_EARLIER_TABLES))


def due_tables(redis: Redis, book: Book, before: int) -> Iterator[list[str]]:
    """Pages of the tables with something from before that time. One that stays due is not given twice."""
    queue, still_due = book.key(keys.TABLES_TO_TRIM), 0
    while page := redis.call(
        "ZRANGE", queue, "-inf", f"({before}", "BYSCORE", "LIMIT", still_due, inspection.PAGE
    ):
        yield [ids.TABLE + member.decode() for member in page]
        scores = redis.call("ZMSCORE", queue, *page)
        still_due += sum(score is not None and float(score) < before for score in scores)


def release_rounds(redis: Redis, book: Book, before: int) -> Iterator[bool]:
    """Stops keeping the rounds that began before that time. Yields after each step."""
    for members in inspection.index_pages(redis, book, keys.KEPT_ROUNDS, ids.time_prefix(before * 1000)):
        redis.call("ZREM", book.key(keys.KEPT_ROUNDS), *members)
        yield True


def rounds_to_trim(redis: Redis, book: Book, below: str) -> Iterator[list[str]]:
    """Pages of the ended rounds below that position which no table keeps, oldest first."""
    for members in inspection.index_pages(redis, book, keys.ROUNDS, below, _last_of_kept(redis, book)):
        free = inspection.absent_from(redis, book, keys.KEPT_ROUNDS, members)
        yield inspection.absent_from(redis, book, keys.OPEN_ROUNDS, free)


def _last_of_kept(redis: Redis, book: Book) -> str | None:
    """The last of the kept rounds at the start of the index of rounds. The trimmer can skip up to it.

    Kept rounds are in both sorted sets, so the sets agree up to that rank and differ from then on.
    """

    def at(index: str, rank: int) -> list[bytes]:
        members: list[bytes] = redis.call("ZRANGE", book.key(index), rank, rank)
        return members

    ranks = range(inspection.size(redis, book, keys.KEPT_ROUNDS))
    length = bisect_left(ranks, True, key=lambda rank: at(keys.ROUNDS, rank) != at(keys.KEPT_ROUNDS, rank))
    return next((member.decode() for member in at(keys.ROUNDS, length - 1)), None) if length else None
