"""Finding which of SQL's rows a book in Redis may have lost."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from blackjack.archive.migrations import identity_of
from blackjack.archive.queries import lost_rows
from blackjack.archive.queries.lost_rows import Row, Table
from blackjack.archive.writing import losses, sources
from blackjack.redis_client import ReplyLost
from blackjack.service.archiver.consistency.comparing import last_in_common
from blackjack.service.archiver.stores import Stores
from blackjack.service.core.attempts import Attempts
from blackjack.service.funding.step import post_payouts
from blackjack.store.commit import Commit
from blackjack.store.keys import Book
from blackjack.store.outbox.link import read_link
from blackjack.store.snapshot import load

BEFORE_ALL = -1
EARLIER_ENTRIES = 400
"""A document is copied as it is when the archiver reads it, so its copy can hold a change from a later outbox
entry than its own. Rows from this many entries before the last common one are therefore looked at too.
"""


class Lost(NamedTuple):
    """Where to look in SQL for what a book has lost. Some of what is found there may not be lost at all."""

    stores: Stores
    book: Book
    rewinds: list[int]
    """The rewinds that took place after this state of Redis."""
    after: dict[int, int]
    """For each of the book's sources, the outbox entry after which its rows may be lost."""
    last_common: int
    """The last outbox entry that both stores have."""
    went_back: bool
    """Whether SQL has, or once had, outbox entries that Redis lacks."""

    def pages(self, table: Table) -> Iterator[Sequence[Row]]:
        """The table's rows that may be lost. Those that were set aside, which are older, come first."""
        return lost_rows.pages(self.stores.database, table, self.book.id, self.rewinds, self.after)

    def commit(self, names: Sequence[str], decide: Callable[[Commit], bool]) -> None:
        """Reads the documents, and commits what `decide` writes. If it returns False, nothing is sent."""
        redis, attempts = self.stores.redis, Attempts()
        for _ in attempts:
            try:
                commit = Commit(load(redis, self.book, names))
                if not decide(commit):
                    return
                post_payouts(commit)
                if commit.send(redis):
                    return
            except ReplyLost as error:
                attempts.allow_retry_after(error)


def find_lost(stores: Stores, book: Book) -> Lost | None:
    """None if the database has no history of the book, or is not the book's own."""
    redis, database = stores
    known = database.ask(partial(sources.sources_of, book=book))
    link = read_link(redis, book)
    if not known or (link and link.database != database.ask(identity_of)):
        return None
    # The archiver counts a rewind in the link only once it has applied again what that rewind set aside.
    rewinds = database.ask(partial(losses.rewinds_of, book=book.id))[link.rewinds if link else 0 :]
    after, last_common, went_back = {}, BEFORE_ALL, bool(rewinds)
    for source in (each for each in known if not each.retired):
        entry = BEFORE_ALL
        if link and link.source == source.id:
            common = last_in_common(stores, source, link)
            if common is None and source.position.entry < link.mark:
                continue  # It is the database that has gone back.
            if common:
                last_common = common.position.entry
                # Redis may be on a branch that was set aside, and then any current row may be lost.
                entry = last_common if common.rewind is None else BEFORE_ALL
        after[source.id] = entry - EARLIER_ENTRIES
        went_back = went_back or entry < source.position.entry
    return Lost(stores, book, [rewind.number for rewind in rewinds], after, last_common, went_back)
