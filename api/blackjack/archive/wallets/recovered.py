"""The `recovered_calls` table: credits and rollbacks that Redis must send because it has lost data.

A call stays due until its wallet is seen to have accepted it, so it outlasts a crash and a second loss.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.schema import players, recovered_calls
from blackjack.archive.statements import in_slices, insert_rows
from blackjack.archive.writing import feed
from blackjack.store.external_wallets.calls import rollback_event
from blackjack.store.format.records import FeedNote, Purpose, WalletCall

WALLET_REFUNDED = "wallet.refunded"

_CALL = recovered_calls.c
_WITH_PLAYERS = sa.select(recovered_calls, players.c.id.label("player_id"), players.c.erased_at).join(
    players, players.c.number == _CALL.player
)


class DueCall(NamedTuple):
    call: WalletCall
    queued_in: str | None
    """The epoch in which the call was last put in Redis's queue."""
    is_erased: bool


def is_refund(call: WalletCall) -> bool:
    """True if the call returns a lost stake. Any other repeats a call that may have been accepted already."""
    return not call.unconfirmed


def add(connection: sa.Connection, book: str, calls: Sequence[WalletCall], now: int) -> bool:
    """Saves the calls that are new, with a feed event for each refund. Returns True if it added an event."""
    new = {call.id: call for call in reversed(calls)}
    for some in in_slices(new):
        for id in connection.scalars(sa.select(_CALL.id).where(_CALL.book == book, _CALL.id.in_(some))):
            del new[id]
    numbers = people.known_numbers(connection, book, {call.player for call in new.values()})
    ours = [call for call in reversed(new.values()) if call.player in numbers]
    insert_rows(connection, recovered_calls, [_row(book, call, numbers[call.player], now) for call in ours])
    actor = feed.actor_columns(None, numbers)
    events = [
        feed.event_of(book, _note(call), now, call.id, actor, numbers) for call in filter(is_refund, ours)
    ]
    if events:
        feed.append(connection, book, events, now)
    return bool(events)


def _row(book: str, call: WalletCall, player: int, now: int) -> tuple[Any, ...]:
    purpose = call.purpose and msgspec.json.encode(call.purpose).decode()
    what = (call.amount, call.currency, call.round, call.table, call.closes_round, purpose)
    return book, call.id, player, *what, is_refund(call), now, None, None


def _note(call: WalletCall) -> FeedNote:
    if call.kind == "rollback":
        return FeedNote(feed.WALLET_ROLLED_BACK, rollback_event(call, "lost"), call.player)
    data = {field: getattr(call, field) for field in ("id", "amount", "currency", "round", "closes_round")}
    return FeedNote(WALLET_REFUNDED, data, call.player)


def due(connection: sa.Connection, book: str, after: str, count: int) -> list[DueCall]:
    """The next calls, by id, that are not known to have been accepted."""
    query = _WITH_PLAYERS.where(_CALL.book == book, _CALL.done_at.is_(None), _CALL.id > after)
    rows = connection.execute(query.order_by(_CALL.id).limit(count))
    return [DueCall(_call(row), row.queued_in, row.erased_at is not None) for row in rows]


def find(connection: sa.Connection, book: str, id: str) -> tuple[WalletCall, bool] | None:
    """The call, and whether it has been given to Redis to send."""
    row = connection.execute(_WITH_PLAYERS.where(_CALL.book == book, _CALL.id == id)).first()
    return None if row is None else (_call(row), row.queued_in is not None)


def players_with_calls_due(connection: sa.Connection, book: str, ids: Collection[str]) -> set[str]:
    query = sa.select(players.c.id).join(recovered_calls, players.c.number == _CALL.player)
    return set(
        connection.scalars(query.where(_CALL.book == book, _CALL.done_at.is_(None), players.c.id.in_(ids)))
    )


def _call(row: sa.Row[Any]) -> WalletCall:
    kind, _, token = row.id.partition("_")
    return WalletCall(
        kind,
        token,
        row.player_id,
        row.currency,
        None,
        row.amount,
        row.round_id,
        row.table_id,
        row.created_at,
        row.closes_round,
        unconfirmed=not row.is_refund,
        purpose=row.purpose and msgspec.json.decode(row.purpose, type=Purpose),
        is_recovered=True,
    )


def note_queued(connection: sa.Connection, book: str, ids: Collection[str], epoch: str) -> None:
    connection.execute(
        recovered_calls.update().where(_CALL.book == book, _CALL.id.in_(ids)).values(queued_in=epoch)
    )


def note_done(connection: sa.Connection, book: str, ids: Collection[str], now: int) -> None:
    connection.execute(
        recovered_calls.update().where(_CALL.book == book, _CALL.id.in_(ids)).values(done_at=now)
    )
