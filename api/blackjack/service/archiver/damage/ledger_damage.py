"""Finding where damage to the ledger in Redis ends, so that trimming and `archive skip` can get past it."""

import logging
from contextlib import suppress

from blackjack.archive.queries.inspection import InspectedHistory
from blackjack.redis_client import Redis
from blackjack.store.format.codec import Unreadable
from blackjack.store.history import inspection, ledger, trimming
from blackjack.store.history.ledger import Row
from blackjack.store.keys import Book

log = logging.getLogger(__name__)

ROWS_AT_ONCE = 200
"""More than any one commit has."""


def end_of_ledger_damage(redis: Redis, book: Book, after: int, last_seq: int) -> int:
    """The last damaged row after `after`, at most `last_seq`. Returns `after` if the next entry is sound."""
    seen = after
    while seen < last_seq and (found := ledger.page(redis, book, seen, inspection.PAGE)):
        for entry in found:
            with suppress(Unreadable):
                if (first := entry.rows()[0].seq) > after:
                    return min(first - 1, last_seq)
        seen = found[-1].last_seq
    return last_seq


def archived_copy_of_damage(
    redis: Redis, book: Book, history: InspectedHistory, mark: int, last_seq: int, mark_token: bytes
) -> list[list[Row]]:
    """The archive's copy of the commit after `mark`, for trimming to use where Redis's is damaged.

    If `archive skip` gave up the damaged rows, this is the commit that follows them.
    """
    damaged_to = end_of_ledger_damage(redis, book, mark, last_seq)
    # Rows that another worker has just trimmed look missing too, but are not damage.
    if damaged_to == mark or ledger.trimmed(redis, book).last_seq != mark:
        return []
    copies = [each.rows() for each in history.entries(mark, last_seq, ROWS_AT_ONCE)[:1]]
    lost_to = copies[0][0].seq - 1 if copies else mark
    if lost_to > damaged_to:
        raise Unreadable(f"the archive's ledger from row {damaged_to + 1} to {lost_to}", "has a gap")
    if lost_to > mark:
        if not trimming.drop_referenced(redis, book, history.referenced_in_ledger(mark, lost_to), mark_token):
            return []
        log.error("Neither store has ledger rows %d to %d of book %s", mark + 1, lost_to, book.id)
    elif copies:
        log.warning("Book %s is trimmed past ledger row %d using the archive's copy", book.id, mark + 1)
    return copies
