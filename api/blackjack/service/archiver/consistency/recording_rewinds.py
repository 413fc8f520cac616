"""Recording a rewind in the feed: which rounds and transfers Redis lost when it went back in time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from blackjack.archive.queries.trimmed import row_of
from blackjack.archive.writing import feed, losses
from blackjack.archive.writing.losses import EventKey, Rewind
from blackjack.redis_client import Redis
from blackjack.service.archiver.stores import Stores
from blackjack.store import keys
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.records import Adjustment, RoundRecord, TransferRecord
from blackjack.store.history import inspection, ledger
from blackjack.store.keys import Book
from blackjack.store.outbox import feed_notices

if TYPE_CHECKING:
    from blackjack.archive.database import Connection

ROWS_AT_ONCE = 500


@contextmanager
def rewinding_transaction(stores: Stores, book: Book, now: int) -> Iterator["Connection"]:
    """A transaction that, as it ends, adds feed events for whatever it set aside or brought back."""
    redis, events = stores.redis, []
    with stores.database.writing() as connection:
        earlier = {rewind.number for rewind in losses.rewinds_of(connection, book.id)}
        yield connection
        rewinds = losses.rewinds_of(connection, book.id)
        for count, rewind in enumerate(rewinds):
            if rewind.number not in earlier:
                lost = [
                    each
                    for page in losses.set_aside_by(connection, rewind)
                    for each in _lost(redis, book, page)
                ]
                kept = _last_row_kept(redis, book, connection, rewind)
                events += losses.record_rewind(connection, book.id, (count, rewind.token), kept, lost, now)
        if rewinds:
            events += losses.record_recoveries(connection, book.id)
        if events:
            feed.append(connection, book.id, events, now)
    if events:
        feed_notices.publish(redis, book, None)


def _lost(redis: Redis, book: Book, events: list[EventKey]) -> list[EventKey]:
    """The events whose record Redis does not have. The events must all be of one type."""
    kept: set[tuple[str, int | None]]
    if events[0].type == feed.ROUND_ENDED:
        rounds = inspection.readable(redis, book, [keys.round(each.subject) for each in events], RoundRecord)
        kept = {(record.round.id, record.round.ended_at) for record, _ in rounds.values()}
    elif events[0].type == feed.ADJUSTMENT_CREATED:
        names = [keys.adjustment(each.subject) for each in events]
        adjustments = inspection.readable(redis, book, names, Adjustment)
        kept = {(adjustment.reference, adjustment.created_at) for adjustment, _ in adjustments.values()}
    elif events[0].type == feed.FREE_BET_GRANTED:
        grants = inspection.readable(
            redis, book, [keys.free_bet(each.subject) for each in events], FreeBetGrant
        )
        kept = {(grant.reference, grant.created_at) for grant, _ in grants.values()}
    else:
        names = [keys.transfer(each.subject) for each in events]
        transfers = inspection.readable(redis, book, names, TransferRecord)
        kept = {(transfer.reference, transfer.created_at) for transfer, _ in transfers.values()}
    return [each for each in events if (each.subject, each.at) not in kept]


def _last_row_kept(redis: Redis, book: Book, connection: "Connection", rewind: Rewind) -> int:
    """The last ledger row that Redis kept. It may follow the last kept outbox entry, as a bet has none."""
    kept = rewind.ledger_seq
    with suppress(Unreadable):
        while aside := losses.ledger_set_aside(connection, rewind, kept, ROWS_AT_ONCE):
            hot = {
                row.seq: row for entry in ledger.page(redis, book, kept, ROWS_AT_ONCE) for row in entry.rows()
            }
            for row in map(row_of, aside):
                if hot.get(row.seq) != row:
                    return kept
                kept = row.seq
    return kept
