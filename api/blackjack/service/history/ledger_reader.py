"""Reading the ledger from Redis and then from the archive, for both the ledger's route and the audit.

Each method reads Redis before it asks how far Redis is trimmed, so trimming in between hides no row.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias, TypeVar

from blackjack.archive.ledger_entries import ArchivedEntry, Expired
from blackjack.redis_client import Redis
from blackjack.store.history import ledger
from blackjack.store.history.ledger import Entry
from blackjack.store.keys import Book

if TYPE_CHECKING:
    from blackjack.archive.queries.trimmed import TrimmedHistory

AnyEntry: TypeAlias = Entry | ArchivedEntry
H = TypeVar("H", bound="TrimmedHistory")


class LedgerPage(NamedTuple, Generic[H]):
    in_redis: list[Entry]
    trimmed_seq: int
    """The last row that has been trimmed from Redis."""
    archive: H | None
    """Where to read the rows up to `trimmed_seq` first. None if none is wanted, or there is no archive."""


class LedgerReader(NamedTuple, Generic[H]):
    redis: Redis
    book: Book
    trimmed_history: Callable[[], H | None]
    """Returns the queries for all that Redis has trimmed by now, or None if the book has no archive."""

    def page(self, after: int, count: int, player: str | None = None, since: int = 0) -> LedgerPage[H]:
        """The first `count` entries in Redis that reach above `after`, and where to find earlier ones."""
        entries = ledger.page(self.redis, self.book, after, count, player, since)
        trimmed = ledger.trimmed(self.redis, self.book)
        wants_trimmed = trimmed.last_seq > after and trimmed.at >= since
        return LedgerPage(entries, trimmed.last_seq, self.trimmed_history() if wants_trimmed else None)

    def page_backwards(self, highest: int, count: int, player: str) -> LedgerPage[H]:
        """The player's `count` entries in Redis from row `highest` down, and where to find earlier ones."""
        entries = ledger.page_backwards(self.redis, self.book, highest, count, player)
        trimmed_seq = ledger.trimmed(self.redis, self.book).last_seq
        kept = [entry for entry in entries if entry.last_seq > trimmed_seq]
        wants_trimmed = trimmed_seq > 0 and len(kept) < count
        return LedgerPage(kept, trimmed_seq, self.trimmed_history() if wants_trimmed else None)

    def entries_of_rounds(self, seqs_by_round: Mapping[str, Sequence[int]]) -> dict[int, AnyEntry]:
        """These entries of these rounds, by seq. One that neither store has is an `Entry` with no fields."""
        seqs = [seq for each in seqs_by_round.values() for seq in each]
        in_redis = dict(zip(seqs, ledger.entries_at(self.redis, self.book, seqs), strict=True))
        entries: dict[int, AnyEntry] = dict(in_redis)
        missing = {seq for seq, entry in in_redis.items() if not entry.fields}
        trimmed_seq = ledger.trimmed(self.redis, self.book).last_seq if missing else 0
        trimmed = {seq for seq in missing if seq <= trimmed_seq}
        if trimmed and (history := self.trimmed_history()):
            rounds = [id for id, each in seqs_by_round.items() if not trimmed.isdisjoint(each)]
            archived = history.ledger_of_rounds(rounds, trimmed_seq)
            entries |= {seq: ArchivedEntry(archived[seq]) for seq in trimmed if seq in archived}
            # A new player's first round may open with only their grant, whose row names no round.
            entries |= history.lone_grants(sorted(trimmed.difference(archived)))
        return entries

    def last_expired(self) -> Expired:
        """The last row that neither store is meant to have. A later row that is missing has been lost."""
        if history := self.trimmed_history():
            return history.expired()
        trimmed = ledger.trimmed(self.redis, self.book)
        return Expired(trimmed.last_seq, trimmed.at)
