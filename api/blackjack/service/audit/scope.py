"""What every check works with, and what it reports. Redis is read first, so nothing slips between stores."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from blackjack.archive.database import Database
from blackjack.archive.queries.inspection import ArchivedEntry, InspectedHistory
from blackjack.archive.queries.trimmed import Expired
from blackjack.archive.writing.rewinding import BEFORE_ALL
from blackjack.archive.writing.sources import Position
from blackjack.redis_client import Redis, ResponseError
from blackjack.service.archiver.retention import erasing
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.renaming import Names
from blackjack.store.history import inspection, ledger
from blackjack.store.history.ledger import Entry
from blackjack.store.keys import Book
from blackjack.store.outbox import entries as outbox
from blackjack.store.outbox.link import read_link

AnyEntry = Entry | ArchivedEntry

ARCHIVED_ROWS_AT_ONCE = 600
"""More than any commit has."""
ERASURES_AHEAD_MS = 10 * 60 * 1000
"""Longer than any page takes."""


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
    """How far the two stores had the same past when the audit began. They are compared up to there."""
    is_partial: bool = False
    """The archive is out of reach. That is the finding, and all that is trimmed would only echo it."""
    changing: frozenset[str] = frozenset()
    """The ids and aliases of players whose erasure is under way. The stores may differ on which is theirs."""
    external_currencies: Sequence[str] = ()

    def fault(self, where: str, what: str) -> Finding:
        return Finding(self.book, where, what)

    def unreadable(self, error: Unreadable) -> Finding:
        return self.fault(error.name, str(error).removeprefix(f"{error.name} "))

    def guarded(self, where: str, check: Iterator[Finding]) -> Iterator[Finding]:
        """Damage that stops one check is a finding too, and stops no other."""
        try:
            yield from check
        except Unreadable as error:
            yield self.unreadable(error)
        except (ResponseError, ValueError, OverflowError, TypeError) as error:
            yield self.fault(where, f"could not be checked: {error}")
        except KeyError as error:
            yield self.fault(where, f"could not be checked: nothing is known of {error}")

    def for_a_page(self) -> "Scope":
        """Ask before reading the page."""
        if self.database is None:
            return self
        soon = outbox.read(self.redis, self.book, 0).now + ERASURES_AHEAD_MS
        due = erasing.due_by(self.redis, self.book, soon)
        return self._replace(changing=frozenset([*due, *(each.alias for each in due.values())]))

    def is_changing(self, *records: object) -> bool:
        return bool(self.changing) and not self.changing.isdisjoint(Names(records).ids)

    def history(self) -> InspectedHistory | None:
        """It has all that has left Redis by now. None if the database has nothing of the book."""
        link = self.database and read_link(self.redis, self.book)
        if self.database and link and (link.mark or self.copied != BEFORE_ALL):
            return InspectedHistory(self.database, self.book, link)
        return None

    def let_go(self) -> Expired:
        """The last ledger row that the audit cannot expect in either store."""
        trimmed = ledger.trimmed(self.redis, self.book)
        if self.book.live and not self.is_partial:
            return Expired(0, 0)
        history = self.history()
        return history.expired() if history else Expired(trimmed.last_seq, trimmed.at)

    def ledger_page(self, after: int) -> Sequence[AnyEntry]:
        entries = ledger.page(self.redis, self.book, after, inspection.PAGE)
        trimmed = ledger.trimmed(self.redis, self.book).last_seq
        history = self.history() if trimmed > after else None
        return (history and history.entries(after, trimmed, ARCHIVED_ROWS_AT_ONCE)) or entries

    def pages(self, index: str, stem: str, *archived: Iterable[str]) -> Iterator[list[str]]:
        """The ids in an index and in the archive, each once."""
        # What is made from now on is left for the next audit, or a busy book's would never end.
        end = inspection.beyond(self.redis, self.book, index)
        hot = (
            stem + member
            for page in inspection.index_pages(self.redis, self.book, index, end)
            for member in page
        )
        return in_pages(id for id, _ in groupby(heapq.merge(hot, *archived)))


def in_pages(ids: Iterator[str]) -> Iterator[list[str]]:
    return iter(lambda: list(islice(ids, inspection.PAGE)), [])
