"""Checking that the archive is current, before a request is answered from SQL alone.

Statistics and the lists of players and transfers have no copy in Redis to fall back on. They would be
silently wrong if the database were far behind, incomplete, or filled from another Redis.
"""

import time
from typing import TYPE_CHECKING

from msgspec.structs import replace

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.service.core.caller import Request
from blackjack.store.outbox import entries
from blackjack.store.outbox.entries import Page
from blackjack.store.outbox.link import Link

if TYPE_CHECKING:
    from blackjack.archive.queries import BookQueries
    from blackjack.archive.writing.sources import Position

WAIT_SECONDS = 5.0
"""How long a request waits for the archiver to find a new book, or to copy the latest commits."""
PAUSE_SECONDS = 0.1
MOST_LAG_SECONDS = 60
MOST_TO_WAIT_FOR = 5000
"""With more old history than this left for the archiver to scan, a request fails without waiting."""


def require_current_archive(
    request: Request, *, up_to_now: bool = False, with_protections: bool = False
) -> "BookQueries":
    """The queries for the caller's book. Raises `ArchiveUnavailable` unless the database has all of it.

    The database may be a little behind Redis. With `up_to_now` it must have every earlier commit. With
    `with_protections` it must also have the suspensions and limits that were set before release 1.2, which
    the archiver copies in a scan.
    """
    archive, book = request.require_archive(), request.caller.book
    give_up_at, first = time.monotonic() + WAIT_SECONDS, None
    while True:
        # The database is read first, so Redis must have every entry that the database reports.
        positions = archive.positions(book)
        page = entries.read(request.redis, book, max([0, *(each.entry for each in positions.values())]), 1)
        link, first = page.link, first or page
        position = positions.pop(link.source, None) if link else None
        if positions or (link and link.rival):
            raise ArchiveUnavailable(f"The database has another past than this Redis has for book {book.id}.")
        if (
            link
            and position
            and _is_complete(link, position, page)
            and (link.is_scanned or not with_protections)
            and (not up_to_now or _has_caught_up(position, first))
        ):
            return archive.of_book(book, replace(link, mark=position.entry, mark_token=position.token))
        if time.monotonic() > give_up_at or _is_far_behind(page):
            raise ArchiveUnavailable(
                f"The database does not have all of book {book.id}. `blackjack archive status` says why."
            )
        time.sleep(PAUSE_SECONDS)


def _is_complete(link: Link, position: "Position", page: Page) -> bool:
    # The tokens differ if Redis has lost the database's last entry, or has trimmed beyond it.
    return page.token == position.token and link.scanned_at > 0 and not _is_far_behind(page)


def _has_caught_up(position: "Position", then: Page) -> bool:
    return position.ledger_seq >= then.ledger_seq and position.entry >= (then.link.head if then.link else 0)


def _is_far_behind(page: Page) -> bool:
    return page.lag_seconds > MOST_LAG_SECONDS or (
        page.link is not None and page.link.to_scan > MOST_TO_WAIT_FOR
    )
