"""Appending events to a book's feed, and deleting those that have expired."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.schema import feed, feed_heads, feed_players
from blackjack.archive.statements import in_slices, insert_rows, upsert
from blackjack.store.format.records import Actor, FeedNote

ROUND_ENDED, TRANSFER_CREATED = "round.ended", "transfer.created"
ADJUSTMENT_CREATED = "adjustment.created"
FREE_BET_GRANTED = "free_bet.granted"
WALLET_ROLLED_BACK = "wallet.rolled_back"
KEY_TYPES = ("key.created", "key.revoked")
SHORT_LIVED = ("turn.awaited", "table.joined", "table.left")
SHORT_LIFE_MS = 7 * 24 * 60 * 60 * 1000
EXPIRED_AT_ONCE = 500
_MOVE_HEAD = feed_heads.update().where(feed_heads.c.book == sa.bindparam("of_book"))


class Event(NamedTuple):
    """A row of the feed, without its book and its seq."""

    id: bytes
    type: str
    at: int
    subject: str | None
    players: str | None
    actor: str = "system"
    actor_key: str | None = None
    actor_player: int | None = None
    request_id: bytes | None = None
    actor_name: str | None = None
    next_seed_hash: bytes | None = None
    data: str | None = None
    personal: str | None = None


def event_id(*what: object) -> bytes:
    """A hash of what happened, so that an event gets the same id again after the database is restored."""
    return hashlib.blake2b(repr(what).encode(), digest_size=12).digest()


def event_about(
    book: str,
    type: str,
    subject: str,
    at: int,
    players: Iterable[object],
    actor: tuple[Any, ...],
    next_seed_hash: bytes | None = None,
) -> Event:
    """The event of a round or a transfer. It has no data, since that is read from the record's own row."""
    numbers = " ".join(map(str, players)) or None
    return Event._make(
        (event_id(book, type, subject, at), type, at, subject, numbers, *actor, next_seed_hash, None, None)
    )


def event_of(
    book: str, note: FeedNote, at: int, place: object, actor: tuple[Any, ...], numbers: Mapping[str, int]
) -> Event:
    """The event for a note in an outbox entry. `place` is unique among the notes in the book's outbox."""
    at = note.at or at
    id = event_id(book, note.type, note.subject, at) if note.subject else event_id(book, place)
    player = str(numbers[note.player]) if note.player else None
    data, personal = people.as_json(note.data | dict.fromkeys(note.personal)), people.as_json(note.personal)
    subject = note.data.get("debit") if note.type == WALLET_ROLLED_BACK else note.subject
    return Event._make((id, note.type, at, subject, player, *actor, None, data, personal))


def actor_columns(actor: Actor | None, numbers: Mapping[str, int]) -> tuple[Any, ...]:
    if actor is None:
        return "system", None, None, None, None
    return actor.type, actor.key, numbers[actor.player] if actor.player else None, actor.request, actor.name


def append(connection: sa.Connection, book: str, events: Sequence[Event], now: int) -> tuple[int, int]:
    """Returns the feed's head before and after.

    The head stays locked until the transaction ends, so a later seq is never seen before an earlier one. Take
    no other lock after it.
    """
    head = connection.execute(_lock_head(connection.dialect.name), {"book": book, "seq": 0}).scalar_one()
    # Starting from the clock keeps a seq above those that were given out before a restore of the database.
    first = max(head + 1, now * 1000)
    numbered = list(enumerate(_without_known_key_events(connection, book, events), first))
    if not numbered:
        return head, head
    insert_rows(connection, feed, [(book, seq, *event) for seq, event in numbered])
    insert_rows(
        connection, feed_players, [pair for seq, event in numbered for pair in _pairs(seq, event.players)]
    )
    last = numbered[-1][0]
    connection.execute(_MOVE_HEAD, {"of_book": book, "seq": last})
    return head, last


@cache
def _lock_head(dialect: str) -> sa.Insert:
    unchanged = {"seq": feed_heads.c.seq}
    lock = upsert(dialect, feed_heads).on_conflict_do_update(index_elements=["book"], set_=unchanged)
    return lock.returning(feed_heads.c.seq)


def _without_known_key_events(
    connection: sa.Connection, book: str, events: Sequence[Event]
) -> Sequence[Event]:
    """Drops the key events that the feed already has.

    A key's event may be added to the outbox by several archivers, and again after a crash.
    """
    if not any(event.type in KEY_TYPES for event in events):
        return events
    in_feed = key_events(connection, [book])
    return [*{event.id: event for event in events if event.id not in in_feed}.values()]


def _pairs(seq: int, players: str | None) -> list[tuple[int, int]]:
    return [(int(player), seq) for player in players.split()] if players else []


def forget_personal(connection: sa.Connection, book: str, player: int) -> int:
    """Clears the personal data in a player's events. Returns how many events had any."""
    theirs = feed.c.seq.in_(sa.select(feed_players.c.seq).where(feed_players.c.player == player))
    return connection.execute(
        feed.update().where(feed.c.book == book, theirs, feed.c.personal.is_not(None)).values(personal=None)
    ).rowcount


def first_of(
    book: str,
    values: Collection[str],
    after: int,
    last: int,
    count: int,
    column: sa.Column[str] = feed.c.type,
    descending: bool = False,
) -> sa.Select[Any]:
    """The first seqs in that range, from either end, that have one of these values in an indexed column."""
    direction = sa.desc if descending else sa.asc

    def of_one(value: str) -> sa.Subquery:
        # The condition is written as a range of the column's index. With `type = x`, the planner may walk the
        # whole feed to get the rows in order.
        place = sa.tuple_(column, feed.c.seq)
        start = sa.tuple_(sa.literal(value), sa.literal(last if descending else after, sa.BigInteger))
        onward = (place <= start, column >= value) if descending else (place > start, column <= value)
        in_range = sa.select(feed.c.seq).where(feed.c.book == book, *onward)
        return in_range.order_by(direction(column), direction(feed.c.seq)).limit(count).subquery()

    seq = sa.union_all(*(sa.select(of_one(value).c.seq) for value in values)).subquery().c.seq
    return sa.select(seq).where(seq > after, seq <= last).order_by(direction(seq)).limit(count)


def key_events(connection: sa.Connection, books: Collection[str]) -> set[bytes]:
    """The ids of all the `key.created` and `key.revoked` events of these books."""
    # The query uses only the index, or SQLite would walk each book's whole feed.
    indexed = feed.alias().c
    places = sa.select(indexed.book, indexed.seq).where(indexed.type.in_(KEY_TYPES))
    is_one = sa.tuple_(feed.c.book, feed.c.seq).in_
    queries = (
        sa.select(feed.c.id).where(is_one(places.where(indexed.book.in_(some)))) for some in in_slices(books)
    )
    return {id for query in queries for id in connection.scalars(query)}


def expire(connection: sa.Connection, book: str, before: int, types: Collection[str] | None = None) -> bool:
    """Deletes some of the events that were added before that time. True if there may be more."""
    query = sa.select(feed.c.seq, feed.c.players).where(feed.c.book == book)
    if types:
        query = query.where(feed.c.seq.in_(first_of(book, types, 0, before * 1000, EXPIRED_AT_ONCE)))
    else:
        # Key events never expire, since the archiver would find them missing and add them again.
        query = query.where(feed.c.seq <= before * 1000, feed.c.type.not_in(KEY_TYPES))
    old = connection.execute(query.order_by(feed.c.seq).limit(EXPIRED_AT_ONCE)).all()
    if pairs := [{"number": player, "old": seq} for row in old for player, seq in _pairs(*row)]:
        theirs = (feed_players.c.player == sa.bindparam("number"), feed_players.c.seq == sa.bindparam("old"))
        connection.execute(feed_players.delete().where(*theirs), pairs)
    if old:
        connection.execute(feed.delete().where(feed.c.book == book, feed.c.seq.in_([row.seq for row in old])))
    return len(old) == EXPIRED_AT_ONCE
