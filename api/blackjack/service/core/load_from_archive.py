"""Loading history from Redis, or from the SQL archive once Redis has trimmed it.

Redis is always read first. History is archived before it is trimmed, so whatever that read misses is
already in the archive. In the other order, a record could move between the two reads and be missed by both.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import compress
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

_DIGESTED_PREFIXES = (*keys.REFERENCED, "tournament:")
"""Trimming one of these leaves a digest of its name, so Redis alone knows whether the archive has it."""
_ARCHIVED_PREFIXES = ("round:", "table:", "entry:", "entrant:", *_DIGESTED_PREFIXES)


def trimmed_history(
    request: Request, is_needed: Callable[[Link], object] = lambda _: True
) -> "TrimmedHistory | None":
    """The queries for all that Redis has trimmed by now. Call this after reading Redis, never before.

    None if the book has no archive, or if `is_needed` finds from the book's link that the archive has
    nothing to add. Such a request makes no query, and so works while the database is down.
    """
    link = read_link(request.redis, request.caller.book)
    if link is None or not is_needed(link):
        return None
    if request.archive is None:
        raise ArchiveUnavailable("This book has an archive, and this server has no BLACKJACK_DATABASE_URL.")
    return request.archive.of_book(request.caller.book, link).trimmed


def load_from_either_store(request: Request, names: Sequence[str]) -> Snapshot:
    """A snapshot of the named documents and all that they link to, from whichever store has each."""
    snapshot = load(request.redis, request.caller.book, names)
    for name, data in snapshot.stored.items():
        if data is None and name.startswith(_ARCHIVED_PREFIXES):
            return _with_archived(request, names, snapshot)
    return snapshot


def _with_archived(request: Request, names: Sequence[str], snapshot: Snapshot) -> Snapshot:
    redis, book = request.redis, request.caller.book
    asked: set[str] = set()
    from_archive: dict[str, bytes | None] = {}
    while missing := {
        name for name, data in snapshot.stored.items() if data is None and name.startswith(_ARCHIVED_PREFIXES)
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
            snapshot.records[name] = _placeholder_account(player)
    return snapshot


def _placeholder_account(player: str) -> Account:
    """An account for a player whom an archived document names, and Redis does not have.

    For a moment during an erasure, and after a restore, the two stores know a player by different ids.
    """
    return Account(player, Solo(Carryover(Seed(bytes(32), SEALED))), erasure=Erasure(player, 0, 0))


def load_from_archive(request: Request, missing: Collection[str]) -> dict[str, bytes | None]:
    """The trimmed documents among `missing`. A document maps to None if only its digest is left."""
    redis, book = request.redis, request.caller.book
    referenced = [name for name in missing if name.startswith(_DIGESTED_PREFIXES)]
    dropped = trimming.was_dropped(redis, book, referenced) if referenced else []
    found: dict[str, bytes | None] = dict.fromkeys(compress(referenced, dropped))
    # If Redis still has the tournament, a missing entrant just means that the player has not joined.
    entrants = {
        name: id.partition(":")[0] for name in missing for kind, id in [keys.parse(name)] if kind == "entrant"
    }
    if not found and len(missing) == len(referenced) + len(entrants):
        return found

    def wanted(link: Link) -> list[str]:
        joined = [name for name, tournament in entrants.items() if keys.tournament(tournament) in found]
        return [*found, *joined, *(name for name in missing if _may_be_trimmed(link, name))]

    if history := trimmed_history(request, wanted):
        found |= history.documents(wanted(history.link))
    return found


def _may_be_trimmed(link: Link, name: str) -> bool:
    kind, id = keys.parse(name)
    if kind == "entry":
        return bool(link.newest_tournament)
    newest = {"round": link.newest_round, "table": link.newest_table}.get(kind)
    return bool(newest) and ids.member(id) <= str(newest)
