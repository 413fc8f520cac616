"""Fetching from the archive what has left Redis. Redis is asked first, so nothing slips between the two."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.engine.carryover import Carryover
from blackjack.engine.round import SEALED, Seed
from blackjack.engine.solo import Solo
from blackjack.service.core.caller import Request
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.records import Account, Erasure
from blackjack.store.history import trimming
from blackjack.store.outbox.link import Link, read_link
from blackjack.store.snapshot import Snapshot, load

if TYPE_CHECKING:
    from blackjack.archive.queries.trimmed import TrimmedHistory

_ARCHIVED = ("round:", "table:", "transfer:")


def trimmed_history(request: Request, link: Link) -> "TrimmedHistory":
    """`link` must have been read after whatever was not found in Redis."""
    if request.archive is None:
        raise ArchiveUnavailable("This book has an archive, and this server has no BLACKJACK_DATABASE_URL.")
    return request.archive.trimmed(request.caller.book, link)


def load_from_either_store(request: Request, names: Sequence[str]) -> Snapshot:
    """The named documents and all that they link to, from whichever store has each."""
    redis, book = request.redis, request.caller.book
    snapshot = load(redis, book, names)
    asked: set[str] = set()
    from_archive: dict[str, bytes | None] = {}
    while missing := {
        name for name, data in snapshot.stored.items() if data is None and name.startswith(_ARCHIVED)
    }.difference(asked):
        asked |= missing
        from_archive |= load_from_archive(request, missing)
        links = [link for data in from_archive.values() for link in codec.links_of(data or b"")]
        if not snapshot.stored.keys() >= set(links):
            snapshot = load(redis, book, [*names, *links])
        for name, data in from_archive.items():
            if snapshot.stored.get(name) is None:
                snapshot.stored[name] = data
                snapshot.archived.add(name)
    for name in (link for data in from_archive.values() for link in codec.links_of(data or b"")):
        kind, player = keys.parse(name)
        if kind == "player" and snapshot.stored.get(name) is None and name not in names:
            snapshot.records[name] = _stand_in(player)
    return snapshot


def _stand_in(player: str) -> Account:
    """For a moment during an erasure, and after a restore, the two stores know a player by different ids."""
    return Account(player, Solo(Carryover(Seed(bytes(32), SEALED))), erasure=Erasure(player, 0, 0))


def load_from_archive(request: Request, missing: Collection[str]) -> dict[str, bytes | None]:
    """Those of these documents that were trimmed. None for a transfer of which only the digest is left."""
    redis, book = request.redis, request.caller.book
    references = [id for kind, id in map(keys.parse, missing) if kind == "transfer"]
    dropped = trimming.was_dropped(redis, book, references) if references else []
    found: dict[str, bytes | None] = {
        keys.transfer(reference): None for reference, was in zip(references, dropped, strict=True) if was
    }
    link = read_link(redis, book) if found or len(missing) > len(references) else None
    if link and (wanted := [*found, *(name for name in missing if _may_be_trimmed(link, name))]):
        found |= trimmed_history(request, link).documents(wanted)
    return found


def _may_be_trimmed(link: Link, name: str) -> bool:
    kind, id = keys.parse(name)
    newest = {"round": link.newest_round, "table": link.newest_table}.get(kind)
    return bool(newest) and ids.member(id) <= str(newest)
