"""What the audit's checks share: `Scope`, which reads one book from both stores, and `Finding`, a fault."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from blackjack.archive.database import Database
from blackjack.archive.ledger_entries import Expired
from blackjack.archive.queries.inspection import InspectedHistory
from blackjack.archive.writing.rewinding import BEFORE_ALL
from blackjack.archive.writing.sources import Position
from blackjack.pacing import batches
from blackjack.redis_client import Redis, ResponseError
from blackjack.service.archiver.retention import erasing
from blackjack.service.history.ledger_reader import AnyEntry, LedgerReader
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.renaming import Names
from blackjack.store.history import inspection
from blackjack.store.keys import Book
from blackjack.store.outbox import entries as outbox
from blackjack.store.outbox.link import read_link

ARCHIVED_ROWS_AT_ONCE = 600
"""More rows than any commit has, so that a page always holds a whole commit."""
ERASURES_AHEAD_MS = 10 * 60 * 1000
"""An erasure that is due within this time could start while a page is being checked."""


class Finding(NamedTuple):
    book: Book
    where: str
    what: str

    def __str__(self) -> str:
        return f"{self.where} {self.what}"


class Scope(NamedTuple):
    redis: Redis
    book: Book
    checked: Counter[str]
    database: Database | None = None
    copied: Position = BEFORE_ALL
    """The last outbox entry that both stores had when the audit began. They are compared up to there."""
    is_partial: bool = False
    """True if the archive cannot be read. That is reported once, and not again for each trimmed record."""
    being_erased: frozenset[str] = frozenset()
    """The ids and aliases of players who are being erased. One store may have the id, and one the alias."""
    external_currencies: Sequence[str] = ()
    is_scanned: bool = False
    """False while the archiver is scanning, when a ledger row may be in the archive before its round."""

    def fault(self, where: str, what: str) -> Finding:
        return Finding(self.book, where, what)

    def unreadable(self, error: Unreadable) -> Finding:
        return self.fault(error.name, str(error).removeprefix(f"{error.name} "))

    def guarded(self, where: str, check: Iterator[Finding]) -> Iterator[Finding]:
        """Runs a check. If damaged data stops it, that becomes a finding, and the other checks go on."""
        try:
            yield from check
        except Unreadable as error:
            yield self.unreadable(error)
        except (ResponseError, ValueError, OverflowError, TypeError) as error:
            yield self.fault(where, f"could not be checked: {error}")
        except KeyError as error:
            yield self.fault(where, f"could not be checked: nothing is known of {error}")

    def for_next_page(self) -> "Scope":
        """This scope with `being_erased` brought up to date. Call it before reading each page."""
        if self.database is None:
            return self
        soon = outbox.read(self.redis, self.book, 0).now + ERASURES_AHEAD_MS
        due = erasing.due_by(self.redis, self.book, soon)
        return self._replace(being_erased=frozenset([*due, *(each.alias for each in due.values())]))

    def is_being_erased(self, *records: object) -> bool:
        return bool(self.being_erased) and not self.being_erased.isdisjoint(Names(records).ids)

    def history(self) -> InspectedHistory | None:
        """The queries for all that Redis has trimmed by now. None if the database has nothing of the book."""
        link = self.database and read_link(self.redis, self.book)
        if self.database and link and (link.mark or self.copied != BEFORE_ALL):
            return InspectedHistory(self.database, self.book, link)
        return None

    def ledger_reader(self) -> LedgerReader[InspectedHistory]:
        return LedgerReader(self.redis, self.book, self.history)

    def last_expired(self) -> Expired:
        """The last ledger row that the audit cannot expect in either store. A live book keeps every row."""
        if self.book.live and not self.is_partial:
            return Expired(0, 0)
        return self.ledger_reader().last_expired()

    def ledger_page(self, after: int) -> Sequence[AnyEntry]:
        """The next entries above `after`, from the archive if they have been trimmed from Redis."""
        in_redis, trimmed_seq, archive = self.ledger_reader().page(after, inspection.PAGE)
        return (archive and archive.entries(after, trimmed_seq, ARCHIVED_ROWS_AT_ONCE)) or in_redis

    def pages(self, index: str, stem: str, *archived: Iterable[str]) -> Iterator[list[str]]:
        """Pages of the ids in a Redis index merged with those in the archive, lowest first and each once."""
        # Newer ids are left for the next audit, or the audit of a busy book would never end.
        end = inspection.beyond(self.redis, self.book, index)
        in_redis = (
            stem + member
            for page in inspection.index_pages(self.redis, self.book, index, end)
            for member in page
        )
        return batches((id for id, _ in groupby(heapq.merge(in_redis, *archived))), inspection.PAGE)
