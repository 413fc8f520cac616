"""Reading the documents that stay in Redis and change, such as games, for their copies in SQL."""

import logging
from collections.abc import Iterable, Sequence

from blackjack.archive.queries.trimmed import TrimmedHistory
from blackjack.archive.writing.lasting import KINDS, Columns, Copy, Kind
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Change
from blackjack.store.history import erasures, inspection
from blackjack.store.keys import Book

log = logging.getLogger(__name__)


def copies_for(redis: Redis, book: Book, changes: Iterable[tuple[int, Change]]) -> list[Copy]:
    """One copy of each lasting document that the changes name, under the last entry that names it."""
    last_entries = {keys.parse(change.name): entry for entry, change in changes}
    copies = []
    for name, kind in KINDS.items():
        ids = [id for its_kind, id in last_entries if its_kind == name]
        for id, columns in in_redis(redis, book, kind, ids).items():
            copies.append(Copy(last_entries[name, id], kind, id, columns))
    return copies


def outdated(redis: Redis, book: Book, copied: TrimmedHistory, name: str, ids: Sequence[str]) -> list[Change]:
    """A change for each of these documents whose copy is missing, or differs from what Redis has."""
    kind = KINDS[name]
    in_sql = copied.copies(kind, ids)
    wanted = in_redis(redis, book, kind, ids)
    return [Change(f"{name}:{id}") for id, columns in wanted.items() if columns != in_sql.get(id)]


def in_redis(redis: Redis, book: Book, kind: Kind, ids: Sequence[str]) -> dict[str, Columns | None]:
    """What each document's row should hold. A damaged document is logged and left out."""
    if kind.is_of_players:
        ids = [id for id in ids if not erasures.is_alias(id)]
    names = {id: kind.stored_as(id) for id in ids}
    stored = inspection.documents(redis, book, [*names.values()])
    found: dict[str, Columns | None] = {}
    for id, name in names.items():
        try:
            if (data := stored[name]) is not None:
                found[id] = kind.columns(codec.unpack_document(name, data, kind.type))
            elif not (kind.is_of_players or kind.is_trimmed):
                # A player whose account has gone was erased, and their id must not return to the database.
                found[id] = None
        except Unreadable as error:
            log.error("Left out of the archive of book %s: %s", book.id, error)
    return found
