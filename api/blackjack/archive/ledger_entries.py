"""Ledger entries as the archive returns them. Importing this does not load SQLAlchemy, which is slow."""

from typing import NamedTuple

from blackjack.store.format.codec import Unreadable
from blackjack.store.history.ledger import Row

IN_THE_ARCHIVE = "in the archive"
"""Follows a record's name in an error, to say which store has the damaged copy."""


class ArchivedEntry(NamedTuple):
    """The ledger rows of one commit, with the same interface as an `Entry` from Redis."""

    found: list[Row]
    is_whole: bool = True
    """False if the audit found rows missing from the commit, or rows that contradict each other."""

    @property
    def last_seq(self) -> int:
        return self.found[-1].seq

    @property
    def at(self) -> int:
        return self.found[-1].at

    @property
    def name(self) -> str:
        return f"ledger entry {self.last_seq} {IN_THE_ARCHIVE}"

    def rows(self) -> list[Row]:
        if not self.is_whole:
            raise Unreadable(self.name, "is not what a commit writes")
        return self.found


class Expired(NamedTuple):
    """The last ledger row that has been deleted for good. Only test books lose rows in this way."""

    last_seq: int
    at: int
