"""Letting history leave Redis. Every process offers, and one at a time gets each book."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import TypeVar

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis, ResponseError, Unavailable
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import RoundRecord, TableLogEntry
from blackjack.store.history import inspection, ledger, quarters, table_steps, trimming
from blackjack.store.history.ledger import Row
from blackjack.store.keys import Book
from blackjack.store.operations import leases
from blackjack.store.outbox.link import read_link
from blackjack.store.registry.books import all_books
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

T = TypeVar("T")

AT_ONCE = 200
LONGEST_INTERVAL_MS = 10 * 60 * 1000
LONGEST_PAUSE_SECONDS = 60


class Trimming(ABC):
    """One pass over a book. How history is taken out is here, and a subclass says what may go."""

    def __init__(self, redis: Redis, book: Book, before: int, mark_token: bytes = b"") -> None:
        self.redis = redis
        self.book = book
        self.before = before
        """Nothing later can go."""
        self.mark_token = mark_token

    @abstractmethod
    def release_entries(self, old: list[list[Row]]) -> list[list[Row]]:
        """As many of the ledger's first entries as may go."""

    @abstractmethod
    def release_rounds(self, ended: list[Round]) -> list[Round]: ...

    @abstractmethod
    def release_steps(self, table: str, old: list[TableLogEntry]) -> list[TableLogEntry]:
        """As many of a table's first steps as may go."""

    @abstractmethod
    def release_tables(self, empty: list[Table]) -> list[Table]: ...

    def steps(self) -> Iterator[bool]:
        for part in (self._trim_ledger, self._trim_rounds, self._trim_tables):
            try:
                yield from part()
            except (Unreadable, ResponseError) as error:
                log.error("Trimming book %s stopped short: %s", self.book.id, error)

    def _trim_ledger(self) -> Iterator[bool]:
        """Only ever from the front, so that the ledger stays gapless."""
        redis, book = self.redis, self.book
        while True:
            mark = ledger.trimmed(redis, book).last_seq
            old = self._old_entries(mark)
            going = old and self.release_entries(old)
            if not going or not trimming.drop_entries(redis, book, mark, going, self.mark_token):
                return
            yield True

    def _old_entries(self, mark: int) -> list[list[Row]]:
        """The next ones, as far as the first that is damaged."""
        old: list[list[Row]] = []
        for entry in takewhile(
            lambda entry: entry.at < self.before, ledger.page(self.redis, self.book, mark, AT_ONCE)
        ):
            try:
                rows = entry.rows()
            except Unreadable:
                if old:
                    break
                raise
            # Another worker has got here first, or there is a gap, which is for the audit to find.
            if rows[0].seq != (old[-1][-1].seq if old else mark) + 1:
                break
            old.append(rows)
        return old

    def _trim_rounds(self) -> Iterator[bool]:
        """A round goes after all its entries have, so that no entry is left without its round."""
        redis, book = self.redis, self.book
        mark = ledger.trimmed(redis, book).last_seq
        # Nothing opened after the first entry that is left can go, however long the ledger has to wait.
        first_left = [entry.at + 1 for entry in ledger.page(redis, book, mark, 1)]
        below = ids.time_prefix(min([self.before, *first_left]) * 1000)
        for members in inspection.index_pages(redis, book, keys.ROUNDS, below):
            ended = [
                round for round, last_seq in self.rounds(members) if self.was_over(round) and last_seq <= mark
            ]
            trimming.drop_rounds(redis, book, ended and self.release_rounds(ended), self.mark_token)
            yield True

    def rounds(self, members: Sequence[str]) -> list[tuple[Round, int]]:
        """Those that can be read, each with the seq of its last ledger entry."""
        names = [keys.round(ids.ROUND + member) for member in members]
        return [
            (record.round, max((stamp.last_seq for stamp in codec.stamps_of(data)), default=0))
            for record, data in self.readable(names, RoundRecord)
        ]

    def was_over(self, round: Round) -> bool:
        return round.ended_at is not None and round.ended_at < self.before

    def readable(self, names: Sequence[str], type: type[T]) -> Iterator[tuple[T, bytes]]:
        return iter(inspection.readable(self.redis, self.book, names, type).values())

    def _trim_tables(self) -> Iterator[bool]:
        redis, book = self.redis, self.book
        for members in inspection.index_pages(redis, book, keys.TABLES, ids.time_prefix(self.before * 1000)):
            tables = [ids.TABLE + member for member in members]
            for table in filter(table_steps.counts(redis, book, tables).get, tables):
                try:
                    yield from self._trim_steps(table)
                except Unreadable as error:
                    log.error("Left untrimmed in book %s: %s", book.id, error)
            bare = [
                keys.table(id) for id, count in table_steps.counts(redis, book, tables).items() if not count
            ]
            empty = {table.id: (table, data) for table, data in self.readable(bare, Table) if not table.seats}
            for going in self.release_tables([table for table, _ in empty.values()]):
                trimming.drop_table(
                    redis, book, going, empty[going.id][1][: codec.HEAD_BYTES], self.mark_token
                )
            yield True

    def _trim_steps(self, table: str) -> Iterator[bool]:
        # Most tables have nothing old, and their first step says so.
        count = 1
        while True:
            oldest = table_steps.page(self.redis, self.book, table, 0, count)
            old = list(takewhile(lambda step: step.batch.at < self.before, oldest))
            going = old and self.release_steps(table, old)
            if going and not trimming.drop_events(
                self.redis, self.book, table, going[-1].batch.last_seq, self.mark_token
            ):
                return
            yield True
            if len(going) < count:
                return
            count = AT_ONCE


class ByAge(Trimming):
    """For a test book with no archive: whatever is old goes for good."""

    def release_entries(self, old: list[list[Row]]) -> list[list[Row]]:
        """As far as the first whose round is open, or ended too lately."""
        members = {ids.member(row.round) for rows in old for row in rows if row.round}
        # By the index, so that an open round keeps its entries even if its document cannot be read.
        ended = inspection.absent_from(self.redis, self.book, keys.OPEN_ROUNDS, [*members])
        kept = {ids.ROUND + member for member in members.difference(ended)}
        kept |= {round.id for round, _ in self.rounds(ended) if not self.was_over(round)}
        return list(takewhile(lambda rows: kept.isdisjoint(row.round for row in rows), old))

    def release_rounds(self, ended: list[Round]) -> list[Round]:
        return ended

    def release_steps(self, table: str, old: list[TableLogEntry]) -> list[TableLogEntry]:
        return old

    def release_tables(self, empty: list[Table]) -> list[Table]:
        return empty


def by_age(redis: Redis, retention_seconds: int, book: Book, now: int) -> Iterator[bool]:
    if not book.live and read_link(redis, book) is None:
        yield from trim(redis, book, max(now - retention_seconds * 1000, 0))


def trim(redis: Redis, book: Book, before: int) -> Iterator[bool]:
    """Trims all of a test book that was over before this time, and yields after each step."""
    return ByAge(redis, book, before).steps()


class Trimmer:
    def __init__(
        self, redis: Redis, keep_seconds: int, trim_book: Callable[[Book, int], Iterator[bool]]
    ) -> None:
        """`trim_book` takes the time, and yields after each step."""
        self._redis = redis
        self._trim_book = trim_book
        self._interval_ms = min(keep_seconds * 1000 // 4, LONGEST_INTERVAL_MS)
        self.pause_seconds = min(self._interval_ms / 1000, LONGEST_PAUSE_SECONDS)
        self._steps: Iterator[bool] = iter(())

    def step(self) -> bool:
        """Does a little, so that requests are served in between. True if there is more to do."""
        if next(self._steps, False):
            return True
        self._steps = self._all_books()
        return False

    def _all_books(self) -> Iterator[bool]:
        for book in all_books(self._redis):
            try:
                if now := leases.take(
                    self._redis, book, keys.TRIM_LEASE, leases.new_holder(), self._interval_ms
                ):
                    yield from self._trim_book(book, now)
                    yield from quarters.pack_past_days(self._redis, book, now)
            except (Unavailable, ArchiveUnavailable):
                # On a cluster, the other books' shards may be well. The archiver reports its own outage.
                continue
            except Unreadable as error:
                log.error("Trimming book %s stopped short: %s", book.id, error)
            except Exception:
                metrics.JOB_FAILURES.inc()
                log.exception("Trimming book %s failed", book.id)
