"""Before the database answers for a whole book, Redis vouches that it has that book's past, all of it."""

import time
from typing import TYPE_CHECKING

from msgspec.structs import replace

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.service.core.caller import Request
from blackjack.store.outbox import entries
from blackjack.store.outbox.entries import Page
from blackjack.store.outbox.link import Link

if TYPE_CHECKING:
    from blackjack.archive.writing.sources import Position

PATIENCE_SECONDS = 5.0
"""For the archiver to find a new book, or to copy the latest commits."""
PAUSE_SECONDS = 0.1
MOST_LAG_SECONDS = 60
MOST_TO_WAIT_FOR = 5000
"""With more than this to scan, waiting is of no use."""


def vouch(request: Request, *, up_to_now: bool = False) -> Link:
    """The book's link, with its mark at the last entry that the database has.

    That may trail play a little, unless it must be `up_to_now`.
    """
    archive, book = request.require_archive(), request.caller.book
    give_up_at, first = time.monotonic() + PATIENCE_SECONDS, None
    while True:
        # The database first: it hears of an entry only after Redis has it.
        positions = archive.positions(book)
        page = entries.read(request.redis, book, max([0, *(each.entry for each in positions.values())]), 1)
        link, first = page.link, first or page
        position = positions.pop(link.source, None) if link else None
        if positions or (link and link.rival):
            raise ArchiveUnavailable(f"The database has another past than this Redis has for book {book.id}.")
        if link and position and _is_whole(link, position, page) and (not up_to_now or _has(position, first)):
            return replace(link, mark=position.entry, mark_token=position.token)
        if time.monotonic() > give_up_at or _is_far_behind(page):
            raise ArchiveUnavailable(
                f"The database does not have all of book {book.id}. `blackjack archive status` says why."
            )
        time.sleep(PAUSE_SECONDS)


def _is_whole(link: Link, position: "Position", page: Page) -> bool:
    # Redis has no such entry if it has gone back, or has trimmed past all that the database has.
    return page.token == position.token and link.scanned_at > 0 and not _is_far_behind(page)


def _has(position: "Position", then: Page) -> bool:
    return position.ledger_seq >= then.ledger_seq and position.entry >= (then.link.head if then.link else 0)


def _is_far_behind(page: Page) -> bool:
    return page.lag_seconds > MOST_LAG_SECONDS or (
        page.link is not None and page.link.to_scan > MOST_TO_WAIT_FOR
    )
