"""Deleting a book's old ledger entries, rounds, tables and tournaments from Redis."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from itertools import takewhile
from typing import TypeVar

from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis, ResponseError
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import RoundRecord, TableLogEntry
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.history import inspection, ledger, table_steps, trim_queues, trimming
from blackjack.store.history.ledger import Row
from blackjack.store.keys import Book

log = logging.getLogger(__name__)

T = TypeVar("T")

AT_ONCE = 200


class TrimPass(ABC):
    """One pass over a book. This class deletes the history, and a subclass chooses what may be deleted."""

    def __init__(
        self, redis: Redis, book: Book, before: int, expired_before: int, mark_token: bytes = b""
    ) -> None:
        self.redis = redis
        self.book = book
        self.before = before
        """Only history from before this time is trimmed."""
        self.expired_before = expired_before
        """In test mode, history from before this time is deleted for good. 0 in live mode."""
        self.mark_token = mark_token

    @abstractmethod
    def trimmable_entries(self, old: list[list[Row]]) -> list[list[Row]]:
        """The leading entries of `old` that may be trimmed."""

    @abstractmethod
    def trimmable_rounds(self, ended: list[Round]) -> list[Round]: ...

    @abstractmethod
    def trimmable_steps(self, table: str, old: list[TableLogEntry]) -> list[TableLogEntry]:
        """The leading steps of `old` that may be trimmed."""

    @abstractmethod
    def trimmable_tables(self, empty: list[Table]) -> list[Table]: ...

    @abstractmethod
    def is_trimmable_tournament(self, over: Tournament) -> Generator[bool, None, bool]:
        """Returns whether it may be trimmed, with all its entries. Yields after each step."""

    def steps(self) -> Iterator[bool]:
        for part in (self._trim_ledger, self._trim_rounds, self._trim_tables, self._trim_tournaments):
            try:
                yield from part()
            except (Unreadable, ResponseError) as error:
                log.error("Trimming book %s stopped short: %s", self.book.id, error)

    def _trim_ledger(self) -> Iterator[bool]:
        """Trims only the oldest entries, so that the ledger has no gap."""
        redis, book = self.redis, self.book
        while True:
            mark = ledger.trimmed(redis, book).last_seq
            old = self._old_entries(mark)
            going = old and self.trimmable_entries(old)
            if not going or not trimming.drop_entries(redis, book, mark, going, self.mark_token):
                return
            yield True

    def _old_entries(self, mark: int) -> list[list[Row]]:
        """The old entries after `mark`, up to the first that is damaged."""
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
        """Trims ended rounds whose ledger entries have gone, so that no entry is left without its round."""
        redis, book = self.redis, self.book
        mark = ledger.trimmed(redis, book).last_seq
        # Rounds that opened after the oldest remaining ledger entry cannot be trimmed, so are not read.
        first_left = [entry.at + 1 for entry in ledger.page(redis, book, mark, 1)]
        below = ids.time_prefix(min([self.before, *first_left]) * 1000)
        yield from trim_queues.release_rounds(redis, book, self.expired_before)
        for members in trim_queues.rounds_to_trim(redis, book, below):
            ended = [
                round for round, last_seq in self.rounds(members) if self.was_over(round) and last_seq <= mark
            ]
            trimming.drop_rounds(redis, book, ended and self.trimmable_rounds(ended), self.mark_token)
            yield True

    def rounds(self, members: Sequence[str]) -> list[tuple[Round, int]]:
        """The rounds that can be read, each with the seq of its last ledger entry."""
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
        yield from trim_queues.queue_earlier_tables(redis, book)
        for due in trim_queues.due_tables(redis, book, self.before):
            # A table is read before its steps, so that a step added meanwhile keeps it in the queue.
            found = {table.id: (table, data) for table, data in self.readable([*map(keys.table, due)], Table)}
            oldest_left: dict[str, int | None] = {}
            for id in due:
                try:
                    oldest_left[id] = yield from self._trim_steps(id)
                except Unreadable as error:
                    log.error("Left untrimmed in book %s: %s", book.id, error)
            stepless = [table for id, (table, _) in found.items() if oldest_left.get(id, 0) is None]
            going = self.trimmable_tables([table for table in stepless if not table.seats])
            for table in going:
                head = found[table.id][1][: codec.HEAD_BYTES]
                trimming.drop_table(redis, book, table, head, self.mark_token)
            times = oldest_left | {table.id: self._next_trim_time(table) for table in stepless}
            entries = [
                trim_queues.Entry(id, found[id][1] if id in found else b"", ids.member(id), time)
                for id, time in times.items()
            ]
            trim_queues.reschedule(redis, book, keys.TABLES_TO_TRIM, entries)
            yield True

    def _next_trim_time(self, table: Table) -> int | None:
        """The score in the trim queue of a table that stays, though it has no steps left.

        None takes it out of the queue until a commit changes it.
        """
        if table.status == "closed":
            # It waits for its rounds or its overflow tables, so it is due at every pass.
            return 0
        if table.seats or self.book.live:
            return None
        # The queue is read up to `before`, and an idle test table goes once `expired_before` has passed it.
        return max(table.created_at, table.idle_since) + self.before - self.expired_before

    def _trim_steps(self, table: str) -> Generator[bool, None, int | None]:
        """Trims a table's old steps. Returns the time of the oldest one that is left, if any."""
        while True:
            oldest = table_steps.page(self.redis, self.book, table, 0, AT_ONCE)
            old = list(takewhile(lambda step: step.batch.at < self.before, oldest))
            going = old and self.trimmable_steps(table, old)
            if going and not trimming.drop_events(
                self.redis, self.book, table, going[-1].batch.last_seq, self.mark_token
            ):
                return oldest[0].batch.at
            yield True
            if len(going) < AT_ONCE:
                return oldest[len(going)].batch.at if len(going) < len(oldest) else None

    def _trim_tournaments(self) -> Iterator[bool]:
        """Trims old tournaments. Each one's document goes before its entries, so readers use the archive."""
        redis, book = self.redis, self.book
        # A tournament is trimmed after all its ledger entries, so that none is left without what it was for.
        before = min([self.before, *(entry.at for entry in ledger.page(redis, book, 0, 1))])
        for members in inspection.index_pages(redis, book, keys.TOURNAMENTS, ids.time_prefix(before * 1000)):
            for member in inspection.absent_from(redis, book, keys.OPEN_TOURNAMENTS, members):
                name = keys.tournament(ids.id_in(member))
                for over, _ in self.readable([name], Tournament):
                    is_old = over.over_at is not None and over.over_at < before
                    if is_old and (yield from self.is_trimmable_tournament(over)):
                        trimming.drop_referenced(redis, book, {name: None}, self.mark_token)
                if not inspection.exists(redis, book, name) and all(
                    trimming.was_dropped(redis, book, [name])
                ):
                    yield from self._trim_entries(member)
            yield True

    def _trim_entries(self, tournament_member: str) -> Iterator[bool]:
        redis, book, index = self.redis, self.book, keys.tournament_entries(ids.id_in(tournament_member))
        for members in inspection.index_pages(redis, book, index):
            names = [keys.entry(ids.ENTRY + member) for member in members]
            entries = [entry for entry, _ in self.readable(names, Entry)]
            if not trimming.drop_tournament_entries(redis, book, tournament_member, entries, self.mark_token):
                return
            yield True
        if not inspection.exists(redis, book, index):
            trimming.unlist_tournament(redis, book, tournament_member, self.mark_token)
