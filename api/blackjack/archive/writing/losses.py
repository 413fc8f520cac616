"""The feed events of a rewind: `book.rewound` for what was lost, and a new event for whatever comes back.

A row that is set aside is not always lost. A scan may have attached it to a lost outbox entry, though Redis
still has the record itself.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.schema import (
    SET_ASIDE,
    adjustments,
    feed_losses,
    free_bets,
    ledger_rows,
    players,
    rewinds,
    rounds,
    transfers,
)
from blackjack.archive.schema import feed as feed_rows
from blackjack.archive.statements import in_slices, insert_rows
from blackjack.archive.writing import feed
from blackjack.archive.writing.feed import ADJUSTMENT_CREATED, ROUND_ENDED, TRANSFER_CREATED, Event

MOST_IDS_AN_EVENT = 1000
_TABLES = {
    ROUND_ENDED: (rounds, "id", "ended_at"),
    TRANSFER_CREATED: (transfers, "reference", "created_at"),
    ADJUSTMENT_CREATED: (adjustments, "reference", "created_at"),
    feed.FREE_BET_GRANTED: (free_bets, "reference", "created_at"),
}


class EventKey(NamedTuple):
    """Identifies a round's end, a transfer or an adjustment. An id alone can be reused after a rewind."""

    type: str
    subject: str
    at: int


class Rewind(NamedTuple):
    number: int
    source: int
    token: bytes
    ledger_seq: int
    """`token` and `ledger_seq` are those of the last entry before the rows that were set aside."""


def rewinds_of(connection: sa.Connection, book: str) -> list[Rewind]:
    query = sa.select(*(rewinds.c[name] for name in Rewind._fields)).where(rewinds.c.book == book)
    return [Rewind(*row) for row in connection.execute(query.order_by(rewinds.c.number))]


def set_aside_by(connection: sa.Connection, rewind: Rewind) -> Iterator[list[EventKey]]:
    """The rounds, transfers and adjustments that a rewind set aside, a page at a time."""
    for type, (table, id, at) in _TABLES.items():
        aside = SET_ASIDE[table].c
        query = sa.select(aside[id], aside[at]).where(aside.rewind == rewind.number).order_by(aside[at])
        for rows in in_slices(connection.execute(query).all()):
            yield [EventKey(type, *row) for row in rows]


def ledger_set_aside(
    connection: sa.Connection, rewind: Rewind, after: int, count: int
) -> Sequence[sa.Row[Any]]:
    row = SET_ASIDE[ledger_rows].c
    query = sa.select(SET_ASIDE[ledger_rows], players.c.id.label("player_id")).outerjoin(
        players, players.c.number == row.player
    )
    later = query.where(row.rewind == rewind.number, row.source == rewind.source, row.seq > after)
    return connection.execute(later.order_by(row.seq).limit(count)).all()


def record_rewind(
    connection: sa.Connection, book: str, rewind: object, ledger_seq: int, lost: Sequence[EventKey], now: int
) -> list[Event]:
    """Stores what was lost, and returns the `book.rewound` events. `rewind` makes their ids unique."""
    events = []
    for start in range(0, len(lost) or 1, MOST_IDS_AN_EVENT):
        part, id = lost[start : start + MOST_IDS_AN_EVENT], feed.event_id(book, rewind, start)
        data = {
            "ledger_seq": ledger_seq,
            "rounds": [each.subject for each in part if each.type == ROUND_ENDED],
            "transfers": [each.subject for each in part if each.type == TRANSFER_CREATED],
            "adjustments": [each.subject for each in part if each.type == ADJUSTMENT_CREATED],
            "free_bets": [each.subject for each in part if each.type == feed.FREE_BET_GRANTED],
        }
        events.append(Event(id, "book.rewound", now, None, None, data=people.as_json(data)))
        insert_rows(connection, feed_losses, [(book, *each, id) for each in part], skip_repeats=True)
    return events


def record_recoveries(connection: sa.Connection, book: str) -> list[Event]:
    """New events for records that were reported lost and are back, since consumers will have undone them."""
    loss, events = feed_losses.c, []
    for type, (table, id, at) in _TABLES.items():
        is_back = sa.exists().where(table.c.book == book, table.c[id] == loss.subject, table.c[at] == loss.at)
        back = (loss.book == book, loss.type == type, is_back)
        query = feed_losses.select().where(*back)
        reported_in = {(row.subject, row.at): row.told_in for row in connection.execute(query)}
        if reported_in:
            connection.execute(feed_losses.delete().where(*back))
            since = min(at for _, at in reported_in) * 1000
            earlier = sa.select(*(feed_rows.c[name] for name in Event._fields)).where(
                feed_rows.c.book == book, feed_rows.c.type == type, feed_rows.c.seq >= since
            )
            for row in connection.execute(earlier.order_by(feed_rows.c.seq)):
                if salt := reported_in.pop((row.subject, row.at), None):
                    events.append(Event._make(row)._replace(id=feed.event_id(row.id, salt)))
    return sorted(events, key=lambda event: event.at)


def without_duplicates(connection: sa.Connection, book: str, events: list[Event]) -> list[Event]:
    """Drops the events of records that were set aside and that a scan found again: the feed has them."""
    found = [event for event in events if event.actor == "system"]
    of_this_book = [rewind.number for rewind in rewinds_of(connection, book)] if found else []
    in_feed: set[EventKey] = set()
    for type, (table, id, at) in _TABLES.items() if of_this_book else ():
        aside = SET_ASIDE[table].c
        for some in in_slices([event.subject for event in found if event.type == type]):
            query = sa.select(aside[id], aside[at]).where(
                aside.rewind.in_(of_this_book), aside.book == book, aside[id].in_(some)
            )
            in_feed.update(EventKey(type, *row) for row in connection.execute(query))
    new = [event for event in events if (event.type, event.subject, event.at) not in in_feed]
    return events if len(new) == len(events) else record_recoveries(connection, book) + new
