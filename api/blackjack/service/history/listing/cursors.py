"""Paging through a list. A cursor is signed, so it works only for the caller and the list it came from."""

import hmac
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.view import View
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.catching_up import is_behind
from blackjack.service.core.load_from_archive import load_from_either_store
from blackjack.service.transaction import catch_up_and_load
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book
from blackjack.store.registry.books import book_record
from blackjack.store.snapshot import Snapshot

log = logging.getLogger(__name__)

DEFAULT_LIMIT = 50
_SIGNATURE_LENGTH = 24
LEAST_SCAN = 50
MOST_SCANS = 20
"""The most reads of the index for one page. A filter that matches little gives a short page and a cursor."""


class Listing(NamedTuple):
    """How to read one list. A member is an item's sort key in an index, and its position in a cursor."""

    name: str
    members: Callable[[int, str | None], list[str]]
    """Given a count and a position, returns that many members below the position, newest first."""
    document: Callable[[str], str]
    """The name of a member's document."""
    show: Callable[[Snapshot, str], View | None]
    """A member as the caller sees it, or None if the filters leave it out."""


def page(request: Request, listing: Listing, limit: int, cursor: str | None) -> Reply:
    position = None if cursor is None else position_of(request, listing.name, cursor)
    data: list[View] = []
    for scan in range(MOST_SCANS):
        count = max(limit + 1, LEAST_SCAN if scan else 0)
        members = listing.members(count, position)
        for member, view in _views(request, listing, members):
            if view and len(data) == limit:
                return _page(request, listing, data, position)
            if view:
                data.append(view)
            position = member
        if len(members) < count:
            return _page(request, listing, data, None)
    return _page(request, listing, data, position)


def walk(request: Request, listing: Listing, at_once: int) -> Iterator[list[View]]:
    """The whole list in batches. Unlike `page`, this fails on a damaged document and never omits it."""
    members = listing.members(at_once, None)
    while members:
        yield [view for _, view in _views(request, listing, members, strict=True) if view]
        members = listing.members(at_once, members[-1]) if len(members) == at_once else []


def _page(request: Request, listing: Listing, data: list[View], position: str | None) -> Reply:
    return Reply({"data": data, "next_cursor": position and cursor_at(request, listing.name, position)})


def _views(
    request: Request, listing: Listing, members: list[str], strict: bool = False
) -> list[tuple[str, View | None]]:
    if not members:
        return []
    names = {member: listing.document(member) for member in members}
    wanted = [*names.values(), *request.caller.own_account]
    snapshot = load_from_either_store(request, wanted)
    # After a restart every table is behind, so the page is read again only once they have all caught up.
    sound, was_behind = [], False
    for member, name in names.items():
        with _leaving_out(request, name, strict):
            if is_behind(snapshot, name):
                was_behind = True
                catch_up_and_load(request, [name])
            sound.append(member)
    if was_behind:
        snapshot = load_from_either_store(request, wanted)
    views: dict[str, View | None] = dict.fromkeys(members)
    for member in sound:
        with _leaving_out(request, names[member], strict):
            views[member] = listing.show(snapshot, member)
    return list(views.items())


@contextmanager
def _leaving_out(request: Request, name: str, strict: bool) -> Iterator[None]:
    """Logs a damaged document and lets the list go on without it. With `strict`, the error is raised."""
    try:
        yield
    except Unreadable as error:
        if strict:
            raise
        log.error("Left out of a list in book %s: %s", request.caller.book.id, error)
    except (LookupError, ValueError, AssertionError):
        if strict:
            raise
        # The document passed its checksum, but holds values that make no sense.
        log.exception("Left out of a list in book %s: %s", request.caller.book.id, name)


def cursor_at(request: Request, list_name: str, position: str) -> str:
    signed = f"{list_name} {request.caller.player or ''} {position}".encode(errors="replace")
    signature = hmac.digest(_salt(request.redis, request.caller.book), signed, "sha256").hex()
    return signature[:_SIGNATURE_LENGTH] + position


def position_of(request: Request, list_name: str, cursor: str) -> str:
    position = cursor[_SIGNATURE_LENGTH:]
    if not (cursor.isascii() and hmac.compare_digest(cursor, cursor_at(request, list_name, position))):
        raise invalid([Flaw("/cursor", "This list did not give you that cursor. Start again without one.")])
    return position


@lru_cache(maxsize=1024)
def _salt(redis: Redis, book: Book) -> bytes:
    return book_record(redis, book).cursor_salt
