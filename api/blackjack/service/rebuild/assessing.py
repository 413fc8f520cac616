"""Deciding whether a book should be rebuilt, by comparing what Redis has of it with SQL. It only reads."""

from functools import partial
from typing import Literal, NamedTuple

from blackjack.archive.migrations import identity_of
from blackjack.archive.queries.inspection import followed_books
from blackjack.archive.rebuilding import branches
from blackjack.archive.writing import sources
from blackjack.archive.writing.rewinding import StoredEntry
from blackjack.archive.writing.sources import Source
from blackjack.redis_client import Redis
from blackjack.service.archiver.consistency.comparing import last_in_common
from blackjack.service.archiver.stores import Stores
from blackjack.store import keys
from blackjack.store.format.records import RoundRecord
from blackjack.store.history import inspection, ledger
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.entries import Page
from blackjack.store.rebuilding import fence
from blackjack.store.registry.books import all_books

State = Literal["missing", "behind", "interrupted", "current", "ahead"]
"""The book's state in Redis, compared with SQL.

`ahead` means that Redis has commits which SQL lacks, and which a rebuild would lose.
"""


class Assessment(NamedTuple):
    state: State
    operator: str
    source: Source
    latest: StoredEntry
    """The last entry of the history that a rebuild would use."""
    last_commit_at: int | None
    seen: Page
    """Where the book's outbox and ledger ended in Redis."""

    @property
    def book(self) -> Book:
        return self.source.book

    @property
    def needs_rebuild(self) -> bool:
        return self.state in ("missing", "behind", "interrupted")


def archived_books(stores: Stores) -> dict[Book, str]:
    """The books that SQL has, each with the name of its operator. Live books come first."""
    return dict(sorted(stores.database.ask(followed_books).items()))


def assess(stores: Stores, book: Book, operator: str) -> Assessment:
    redis, database = stores
    # The database is read first, so a Redis that is in step with it has every entry that it reports.
    source = next(each for each in database.ask(partial(sources.sources_of, book=book)) if not each.retired)
    latest = database.ask(partial(branches.latest_entry, source=source))
    last_commit_at = database.ask(partial(branches.last_commit_at, source=source, latest=latest))
    seen = entries.read(redis, book, 0)
    if fence.why_closed(redis, book) == fence.REBUILDING:
        state: State = "interrupted"
    else:
        state = _state_of(stores, source, latest, seen, last_commit_at or 0)
    return Assessment(state, operator, source, latest, last_commit_at, seen)


def _state_of(stores: Stores, source: Source, latest: StoredEntry, seen: Page, last_commit_at: int) -> State:
    redis, book, link, position = stores.redis, source.book, seen.link, source.position
    if link is None and book not in all_books(redis):
        # Anything that Redis has of the book was written after the loss, with API keys that servers had
        # cached.
        return "missing"
    if link is None or link.source != source.id or link.database != stores.database.ask(identity_of):
        # Redis has another history of the book, or none.
        has_been_used = seen.ledger_seq or (link and (link.mark or _has_callers_entry(redis, book, 0)))
        return "ahead" if has_been_used else "missing"
    common = last_in_common(stores, source, link)
    if common is None:
        # Either store may be so much older that it lacks the entries by which the two could be compared.
        return "behind" if link.head < position.entry else "ahead"
    if common.rewind is None and common.position.entry == position.entry and latest.rewind is None:
        is_same = (link.head, seen.ledger_seq) == (position.entry, position.ledger_seq)
        return "current" if is_same else "ahead"
    if common == latest and (link.head, seen.ledger_seq) >= (
        latest.position.entry,
        latest.position.ledger_seq,
    ):
        return "ahead"  # Redis has the set-aside history again, and the archiver has yet to notice.
    # After a restore, timeouts make new commits by themselves. Only a caller's commits count as new.
    if _has_callers_entry(redis, book, common.position.entry):
        return "ahead"
    return "ahead" if _has_solo_bet(redis, book, common.position.ledger_seq, last_commit_at) else "behind"


def _has_callers_entry(redis: Redis, book: Book, after: int) -> bool:
    for entry in entries.all_undamaged(redis, book, after):
        # An erasure is finished by the archiver, under the name of whoever asked for it.
        is_erasure = any(note.type == "player.erased" for note in entry.notes)
        if entry.actor and entry.actor.type in branches.CALLERS and not is_erasure:
            return True
    return False


def _has_solo_bet(redis: Redis, book: Book, after: int, later_than: int) -> bool:
    """Whether the ledger has a later solo bet. The outbox cannot tell, since it has no open rounds."""
    while page := ledger.page(redis, book, after, inspection.PAGE, since=later_than + 1):
        staked = {row.round for entry in page for row in entry.rows() if row.posting.kind == "stake"}
        found = inspection.readable(redis, book, [keys.round(id) for id in staked if id], RoundRecord)
        if any(record.round.table is None for record, _ in found.values()):
            return True
        after = page[-1].last_seq
    return False
