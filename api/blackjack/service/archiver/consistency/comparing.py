"""Comparing a book in Redis with its history in the database, to see whether they agree. It only reads."""

from functools import partial
from typing import NamedTuple

from blackjack.archive.migrations import identity_of
from blackjack.archive.writing import rewinding, sources
from blackjack.archive.writing.rewinding import StoredEntry
from blackjack.archive.writing.sources import Source
from blackjack.service.archiver.stores import Stores
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import Link, read_link
from blackjack.store.snapshot import begin_epoch, load

DECIDE = (
    "Check REDIS_URL and BLACKJACK_DATABASE_URL. To keep what Redis has and set aside any history that it "
    "lacks, run `blackjack archive accept`."
)


class StoresDisagree(Exception):
    """The stores disagree in a way that a person must settle. Archiving and trimming stop until then."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason} {DECIDE}")


class Comparison(NamedTuple):
    epoch: str
    link: Link | None
    source: Source | None
    """None if the database has nothing of the book yet."""
    common: StoredEntry | None = None
    """The last outbox entry that both stores have."""

    @property
    def went_back(self) -> bool:
        """Whether Redis lacks entries that the database has, or has some that were set aside."""
        return self.source is not None and self.common != StoredEntry(self.source.position, None)

    @property
    def in_sync(self) -> bool:
        return self.source is not None and self.source.epoch == self.epoch and not self.went_back


def compare_stores(stores: Stores, book: Book) -> Comparison:
    """Raises `StoresDisagree` unless the archiver may go on by itself."""
    while True:
        # If trimming moves the mark meanwhile, it deletes the entries being compared, so compare again.
        mark = _mark_of(stores, book)
        try:
            comparison = _compare(stores, book)
        except StoresDisagree:
            if _mark_of(stores, book) == mark:
                raise
        else:
            if not comparison.went_back or _mark_of(stores, book) == mark:
                return comparison


def _mark_of(stores: Stores, book: Book) -> int:
    link = read_link(stores.redis, book)
    return link.mark if link else 0


def _compare(stores: Stores, book: Book) -> Comparison:
    redis, database = stores
    # Read the database first: it gets a link or an entry only after Redis has it.
    known = database.ask(partial(sources.sources_of, book=book))
    link = read_link(redis, book)
    source = next((each for each in known if link and each.id == link.source), None)
    if link and link.database != database.ask(identity_of):
        raise StoresDisagree("The book's history is in another database, or this one was emptied.")
    if any(each is not source and not each.retired for each in known) or (source and source.retired):
        raise StoresDisagree(
            "The database has a history that this Redis never had. "
            "If Redis was emptied, run `blackjack recover --from-archive` to rebuild it."
        )
    # Reading an empty live book is refused, in case it was lost. The database has been seen to have nothing
    # of this one, so it is new and its first epoch can begin.
    epoch = epoch_of(stores, book) if link else begin_epoch(redis, book)
    if link is None or (source is None and link.mark == 0):
        return Comparison(epoch, link, None)
    if link.rival:
        raise StoresDisagree(
            "Another Redis is feeding the same history, so this one is a copy or a former primary."
        )
    common = source and last_in_common(stores, source, link)
    if source is None or (common is None and source.position.entry < link.mark):
        raise StoresDisagree(
            "The database is older than the hot window: it lacks history that Redis has trimmed."
        )
    if common is None:
        raise StoresDisagree("Redis and the database have no past in common that can be proved.")
    comparison = Comparison(epoch, link, source, common)
    if comparison.went_back and epoch != source.epoch:
        if database.ask(partial(sources.has_left, source=source, epoch=epoch)):
            raise StoresDisagree("This Redis lacks some of the history, and is a former primary.")
        if redis.address != source.address:
            raise StoresDisagree(
                f"This Redis lacks some of the history, and is not the one at {source.address}."
            )
    return comparison


def epoch_of(stores: Stores, book: Book) -> str:
    return load(stores.redis, book, [keys.LEDGER_HEAD]).epoch


def last_in_common(stores: Stores, source: Source, link: Link) -> StoredEntry | None:
    """Finds the last outbox entry that both stores have, by binary search.

    Each entry names the one before, so stores that share an entry share all the earlier ones.
    """

    def shared(entry: int) -> StoredEntry | None:
        token = entries.read(stores.redis, source.book, entry).token
        return stores.database.ask(partial(rewinding.find, source=source, entry=entry, token=token or b""))

    low, high = link.mark, link.head
    # Usually the answer is the position itself.
    guesses = [source.position.entry, source.position.entry + 1]
    best = shared(low)
    while best and low < high:
        middle = guesses.pop(0) if guesses else (low + high + 1) // 2
        if not low < middle <= high:
            continue
        if found := shared(middle):
            low, best = middle, found
        else:
            high = middle - 1
    # Another archiver may have copied more since the source was read.
    if best and best.rewind is None and best.position.entry > source.position.entry:
        return StoredEntry(source.position, None)
    return best
