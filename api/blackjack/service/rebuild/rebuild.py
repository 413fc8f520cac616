"""`Rebuild`: the book that is being rebuilt, which every step is given."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from blackjack.archive.database import Database
from blackjack.archive.writing.sources import Source
from blackjack.redis_client import Redis
from blackjack.service.archiver.stores import Stores
from blackjack.store.commit import Commit
from blackjack.store.keys import Book
from blackjack.store.snapshot import load


class NotRebuilt(Exception):
    """The book was left as it was, or is still closed. The message says why."""


@dataclass
class Rebuild:
    stores: Stores
    source: Source
    """The book's history in SQL. Its position does not move until the rebuild has ended."""
    operator: str
    now: int
    """Redis's clock when the rebuild began."""
    last_commit_at: int | None
    """The time of the last commit that SQL has. None if it has none."""
    restored: Counter[str] = field(default_factory=Counter)
    """How many of each thing came back, by its name in the plural. The command prints it."""
    left_to_do: list[str] = field(default_factory=list)
    """What a person must still do, each as a sentence. The command prints them."""
    refunded_rounds: int = 0

    @property
    def redis(self) -> Redis:
        return self.stores.redis

    @property
    def database(self) -> Database:
        return self.stores.database

    @property
    def book(self) -> Book:
        return self.source.book

    @contextmanager
    def commit(self, names: Sequence[str]) -> Iterator[Commit]:
        """Reads these documents, and sends the commit when the block ends."""
        commit = Commit(load(self.redis, self.book, names))
        yield commit
        if not commit.send(self.redis):
            raise NotRebuilt("Something else has written to it meanwhile. Run this again.")
