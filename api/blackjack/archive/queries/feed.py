"""SQL queries for a book's feed. An event's round or transfer is read from that record's own row."""

import json
import logging
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec
import sqlalchemy as sa

from blackjack.archive import documents, people
from blackjack.archive.queries.feed_search import Conditions, Span, search
from blackjack.archive.schema import (
    SET_ASIDE,
    feed,
    feed_heads,
    players,
    rewinds,
    rounds,
    transfers,
)
from blackjack.archive.statements import in_slices
from blackjack.archive.writing.feed import ROUND_ENDED, TRANSFER_CREATED, first_of
from blackjack.engine.round import Round
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Actor, RoundRecord, TransferRecord
from blackjack.store.format.renaming import Names
from blackjack.store.keys import Book

log = logging.getLogger(__name__)

T = TypeVar("T")

MOST_LOOKED_AT = 5000
"""The most entries of an index that a query looks through, when it has other conditions too."""
ABOVE_EVERY_SEQ, ALL_ROWS = 2**62, 2**31 - 1


class Ended(NamedTuple):
    round: Round
    next_seed_hash: bytes


class Transferred(NamedTuple):
    transfer: TransferRecord
    balance_after: int


class Damaged(NamedTuple):
    """Stands for a round or a transfer that cannot be read."""

    subject: str
    """The round's id, or the transfer's reference."""


class StoredEvent(NamedTuple):
    id: bytes
    seq: int
    type: str
    at: int
    actor: Actor
    data: Ended | Transferred | Damaged | dict[str, Any]


class EventPage(NamedTuple):
    events: list[StoredEvent]
    reached: int
    """The seq to continue from. No matching event before it is missing from the page, or can arrive later."""
    is_at_end: bool


def heads(connection: sa.Connection, books: Collection[str]) -> dict[str, int]:
    """The seq of the last event of each of these books that has any."""
    queries = (feed_heads.select().where(feed_heads.c.book.in_(some)) for some in in_slices(books))
    return {row.book: row.seq for query in queries for row in connection.execute(query)}


def last_by(connection: sa.Connection, book: str, time: int) -> int:
    """The seq of the last event that had happened by then."""
    # The `+ 0` keeps the planner from the index by time, of which this would read nearly all.
    query = sa.select(feed.c.seq).where(feed.c.book == book, feed.c.at + 0 <= time)
    return connection.scalar(query.order_by(feed.c.seq.desc()).limit(1)) or 0


def options_as_created(connection: sa.Connection, book: str, ruleset: str) -> dict[str, Any] | None:
    """The options of the latest rule set with this id, if the feed has an event that shows them."""
    query = sa.select(feed.c.data).where(
        feed.c.book == book,
        feed.c.type.in_(["ruleset.created", "game.created", "game.updated"]),
        feed.c.data.contains(json.dumps(ruleset), autoescape=True),
    )
    found = connection.scalars(query.order_by(feed.c.seq.desc())).all()
    made = (_from_json(f"an event of {keys.ruleset(ruleset)}", each, dict[str, Any]) for each in found)
    return next((each["rules"] for each in made if each.get("ruleset", each["id"]) == ruleset), None)


def key_names(connection: sa.Connection, book: str, ids: Collection[str]) -> dict[str, str | None]:
    """The names of those of these keys whose `key.created` is in the feed."""
    created = feed.c.seq.in_(first_of(book, ["key.created"], 0, ABOVE_EVERY_SEQ, ALL_ROWS))
    query = sa.select(feed.c.subject, feed.c.data).where(
        feed.c.book == book, created, feed.c.subject.in_(ids)
    )
    return {
        id: _from_json(f"the event of {id}", data, dict[str, Any]).get("name")
        for id, data in connection.execute(query).all()
    }


def read(
    connection: sa.Connection, book: str, after: int, count: int, wanted: Conditions, descending: bool = False
) -> EventPage:
    """Up to `count` events above `after`, or below it if descending. There, 0 stands for the feed's end."""
    # The head is read first. It is written with the events, so every event up to it is visible.
    head = heads(connection, [book]).get(book, 0)
    span = Span(0, min(after - 1, head) if after else head, True) if descending else Span(after, head, False)
    if span.last <= span.after:
        return EventPage([], after, True)
    rows, reached = search(connection, book, span, wanted, count, MOST_LOOKED_AT)
    return EventPage(list(_events(connection, book, rows)), reached, reached == span.end)


def _events(connection: sa.Connection, book: str, rows: Sequence[sa.Row[Any]]) -> Iterator[StoredEvent]:
    """The events of these rows, except those whose round or transfer has expired from a test book."""
    pointers = (ROUND_ENDED, TRANSFER_CREATED)
    ended = _rounds(connection, book, [row for row in rows if row.type == ROUND_ENDED])
    made = _transfers(connection, book, [row for row in rows if row.type == TRANSFER_CREATED])
    numbers = {row.actor_player for row in rows if row.actor_player}
    numbers |= {int(row.players) for row in rows if row.players and row.type not in pointers}
    ids = people.ids_of(connection, numbers)
    data: Ended | Transferred | Damaged | dict[str, Any] | None
    for row in rows:
        if row.type == ROUND_ENDED:
            round = ended.get((row.subject, row.at))
            data = Ended(round, row.next_seed_hash) if isinstance(round, Round) else round
        elif row.type == TRANSFER_CREATED:
            data = made.get((row.subject, row.at))
        else:
            data = _own_data(row, ids)
        if data is None and Book(book).live:
            # Live history never expires, so the row has been lost.
            data = _damaged(book, row.subject, Unreadable(f"the row of {row.subject}", "is missing"))
        if data is not None:
            player = ids.get(str(row.actor_player))
            actor = Actor(row.actor, row.actor_key, player, row.request_id, row.actor_name)
            yield StoredEvent(row.id, row.seq, row.type, row.at, actor, data)


def _own_data(event: sa.Row[Any], ids: dict[str, str]) -> dict[str, Any]:
    """The data stored in the event's own row. Raises `Unreadable` if that is damaged."""
    name = f"feed event {event.seq}"
    if event.players and event.players not in ids:
        raise Unreadable(name, "names a player who is missing")
    data = {"player": ids[event.players]} if event.players else {}
    for column in (event.data, event.personal):
        data |= _from_json(name, column, dict[str, Any])
    return data


def _rounds(
    connection: sa.Connection, book: str, events: Sequence[sa.Row[Any]]
) -> dict[tuple[str, int], Round | Damaged]:
    whole: dict[tuple[str, int], Round] = {}
    damaged: dict[tuple[str, int], Damaged] = {}
    for key, row in _rows_of(connection, book, events, rounds, "id", "ended_at").items():
        name = keys.round(row.id)
        try:
            round = codec.unpack_document(name, row.document, RoundRecord).round
            round.metadata = _from_json(name, row.metadata, dict[str, str])
            whole[key] = round
        except Unreadable as error:
            damaged[key] = _damaged(book, row.id, error)
    # An archived round holds player numbers in place of ids, and no display names.
    numbers = Names(whole.values())
    ids = people.ids_of(connection, [int(number) for number in numbers.ids])
    if missing := numbers.ids.keys() - ids.keys():
        for key, round in whole.items():
            if not missing.isdisjoint(Names([round]).ids):
                flaw = Unreadable(keys.round(round.id), "names a player who is missing")
                damaged[key] = _damaged(book, round.id, flaw)
    numbers.replace(lambda number: ids.get(number, number), lambda _, name: name)
    return {**whole, **damaged}


def _transfers(
    connection: sa.Connection, book: str, events: Sequence[sa.Row[Any]]
) -> dict[tuple[str, int], Transferred | Damaged]:
    found: dict[tuple[str, int], Transferred | Damaged] = {}
    for key, row in _rows_of(connection, book, events, transfers, "reference", "created_at").items():
        name = keys.transfer(row.reference)
        try:
            _from_json(name, row.metadata, dict[str, str])
            if row.player_id is None or row.direction not in ("in", "out"):
                raise Unreadable(name, "has lost its player or its direction")
            found[key] = Transferred(documents.transfer_of(row), row.balance_after)
        except Unreadable as error:
            found[key] = _damaged(book, row.reference, error)
    return found


def _from_json(name: str, text: str | None, type: type[T]) -> T:
    try:
        return msgspec.json.decode(text or "{}", type=type)
    except msgspec.DecodeError:
        raise Unreadable(name, "has a column that is not the JSON that was written") from None


def _damaged(book: str, subject: str, error: Unreadable) -> Damaged:
    log.error("The feed of book %s reports damage in the archive: %s", book, error)
    return Damaged(subject)


def _rows_of(
    connection: sa.Connection, book: str, events: Sequence[sa.Row[Any]], table: sa.Table, id: str, at: str
) -> dict[tuple[str, int], sa.Row[Any]]:
    """The rows that these events point at, by id and time, since an id may be used again after a rewind."""
    missing, found = {(event.subject, event.at) for event in events}, {}
    aside = SET_ASIDE[table]
    of_this_book = aside.c.rewind.in_(sa.select(rewinds.c.number).where(rewinds.c.book == book))
    # A rewind may have set a row aside. The main table is read again in case the row moved back.
    for place, near in ((table, sa.true()), (aside, of_this_book), (table, sa.true())):
        if not missing:
            break
        query = place.select().where(near, place.c.book == book, place.c[id].in_({id for id, _ in missing}))
        if table is transfers:
            owner = sa.select(players.c.id).where(players.c.number == place.c.player)
            query = query.add_columns(owner.scalar_subquery().label("player_id"))
        for row in connection.execute(query):
            if (key := (getattr(row, id), getattr(row, at))) in missing:
                found[key] = row
                missing.remove(key)
    return found
