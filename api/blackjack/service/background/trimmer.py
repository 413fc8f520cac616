"""The background job that trims old history from Redis. A lease gives each book to one process at a time."""

import logging
from collections.abc import Callable, Generator, Iterator
from itertools import takewhile

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis, Unavailable
from blackjack.service.history.trim_pass import TrimPass
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import TableLogEntry
from blackjack.store.format.tournaments import Tournament
from blackjack.store.history import inspection, quarters
from blackjack.store.history.ledger import Row
from blackjack.store.keys import Book
from blackjack.store.operations import leases
from blackjack.store.outbox.link import read_link
from blackjack.store.registry.books import all_books
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

LONGEST_INTERVAL_MS = 10 * 60 * 1000
LONGEST_PAUSE_SECONDS = 60


class ByAge(TrimPass):
    """Trims a test book that has no archive: whatever is old enough is deleted for good."""

    def trimmable_entries(self, old: list[list[Row]]) -> list[list[Row]]:
        """The entries before the first whose round is open, or ended too recently."""
        members = {ids.member(row.round) for rows in old for row in rows if row.round}
        # The index says which rounds are open, so one keeps its entries even if its document is unreadable.
        ended = inspection.absent_from(self.redis, self.book, keys.OPEN_ROUNDS, [*members])
        kept = {ids.ROUND + member for member in members.difference(ended)}
        kept |= {round.id for round, _ in self.rounds(ended) if not self.was_over(round)}
        return list(takewhile(lambda rows: kept.isdisjoint(row.round for row in rows), old))

    def trimmable_rounds(self, ended: list[Round]) -> list[Round]:
        return ended

    def trimmable_steps(self, table: str, old: list[TableLogEntry]) -> list[TableLogEntry]:
        return old

    def trimmable_tables(self, empty: list[Table]) -> list[Table]:
        return empty

    def is_trimmable_tournament(self, over: Tournament) -> Generator[bool, None, bool]:
        yield True
        return True


def by_age(redis: Redis, retention_seconds: int, book: Book, now: int) -> Iterator[bool]:
    if not book.live and read_link(redis, book) is None:
        yield from trim(redis, book, max(now - retention_seconds * 1000, 0))


def trim(redis: Redis, book: Book, before: int) -> Iterator[bool]:
    """Trims all of a test book that was over before this time, and yields after each step."""
    return ByAge(redis, book, before, before).steps()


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
