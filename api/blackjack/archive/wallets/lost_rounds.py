"""Reading the money that rounds moved, from both the current ledger rows and those that were set aside.

A "round" here is any id that payments are made under, so it may also be an entry in a tournament.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive.schema import (
    SET_ASIDE,
    feed,
    ledger_rows,
    open_rounds,
    players,
    recovered_calls,
    rewinds,
    rounds,
    tournament_entries,
)
from blackjack.archive.statements import in_slices
from blackjack.archive.writing.feed import WALLET_ROLLED_BACK, first_of
from blackjack.engine.round import Round
from blackjack.store.format import codec
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Purpose, RoundRecord
from blackjack.store.payment import purpose_in

ASIDE = SET_ASIDE[ledger_rows]
LARGEST_SEQ = 2**62


class Posted(NamedTuple):
    """A ledger row."""

    rewind: int | None
    """The rewind that set the row aside, or None if it is current."""
    commit_seq: int
    at: int
    kind: str
    player: str | None
    """None for the house, and for a player who has been erased."""
    amount: int
    currency: str
    reference: str | None


class Description(NamedTuple):
    """The details of a round that are sent with its credits."""

    table: str | None
    purpose: Purpose
    ended_at: int | None = None
    """None unless the round's end is in the current history."""


class Event(NamedTuple):
    seq: int
    subject: str
    players: str
    data: str


@dataclass
class RoundMoney:
    id: str
    rows: list[Posted] = field(default_factory=list)
    description: Description | None = None
    rolled_back: set[str] = field(default_factory=set)
    """The ids of those of its debits that have been rolled back."""
    refunded: Counter[str] = field(default_factory=Counter)
    """What each player has had back after a rewind, in credits that did not close the round."""

    @property
    def is_in_current_history(self) -> bool:
        has_ended = self.description is not None and self.description.ended_at is not None
        return has_ended or any(row.rewind is None for row in self.rows)


def _describe(
    connection: sa.Connection, book: str, ids: Collection[str]
) -> Iterator[tuple[str, Description]]:
    """Yields what SQL knows of each round. If an id comes twice, the later description is the better one."""
    outlines = sa.select(open_rounds.c.id, open_rounds.c.document)
    for id, document in connection.execute(
        outlines.where(open_rounds.c.book == book, open_rounds.c.id.in_(ids))
    ).all():
        with suppress(Unreadable):
            round = codec.unpack_document(id, document or b"", Round)
            yield id, Description(round.table, purpose_in(round, "refund"))
    for row in _set_aside_then_current(connection, book, rounds, ids):
        with suppress(Unreadable):
            round = codec.unpack_document(row.id, row.document, RoundRecord).round
            ended_at = round.ended_at if row.is_current else None
            yield row.id, Description(round.table, purpose_in(round, "refund"), ended_at)
    for row in _set_aside_then_current(connection, book, tournament_entries, ids):
        yield row.id, Description(None, Purpose("refund", row.game, row.ruleset, tournament=row.tournament))


def _set_aside_then_current(
    connection: sa.Connection, book: str, table: sa.Table, ids: Collection[str]
) -> Iterator[sa.Row[Any]]:
    aside = SET_ASIDE[table]
    of_book = aside.c.rewind.in_(sa.select(rewinds.c.number).where(rewinds.c.book == book))
    for each, condition in ((aside, of_book), (table, sa.true())):
        query = sa.select(each, sa.literal(each is table).label("is_current"))
        yield from connection.execute(query.where(condition, each.c.book == book, each.c.id.in_(ids))).all()


def money_of(connection: sa.Connection, book: str, ids: Collection[str]) -> list[RoundMoney]:
    found = {id: RoundMoney(id) for id in ids}
    for id, posted in _rows_of(connection, book, ids):
        found[id].rows.append(posted)
    for id, description in _describe(connection, book, ids):
        found[id].description = description
    debits = {row.reference: each for each in found.values() for row in each.rows if row.kind == "deposit"}
    for debit in rolled_back(connection, book, [*filter(None, debits)]):
        debits[debit].rolled_back.add(debit)
    call = recovered_calls.c
    refunds = sa.select(call.round_id, players.c.id, call.amount).join(
        players, players.c.number == call.player
    )
    is_partial = (call.is_refund, ~call.closes_round, call.id.startswith("credit"))
    for id, player, amount in connection.execute(
        refunds.where(call.round_id.in_(ids), call.book + "" == book, *is_partial)
    ):
        found[id].refunded[player] += amount
    return [*found.values()]


def _rows_of(connection: sa.Connection, book: str, ids: Collection[str]) -> Iterator[tuple[str, Posted]]:
    for table, rewind in ((ledger_rows, sa.null()), (ASIDE, ASIDE.c.rewind)):
        row, player = table.c, sa.case((players.c.erased_at.is_(None), players.c.id))
        columns = (rewind, row.commit_seq, row.at, row.kind, player, row.amount, row.currency, row.reference)
        query = sa.select(row.round_id, *columns).select_from(
            table.outerjoin(players, players.c.number == row.player)
        )
        theirs = query.where(row.round_id.is_not(None), row.round_id.in_(ids), row.book == book)
        for id, *posted in connection.execute(theirs).all():
            yield id, Posted._make(posted)


def rolled_back(connection: sa.Connection, book: str, debits: Collection[str]) -> set[str]:
    """Those of these debits that were rolled back, according to the feed. A rewind leaves the feed whole."""
    in_index = feed.c.type == sa.literal_column(f"'{WALLET_ROLLED_BACK}'")
    # With a bare `book`, SQLite would walk the book's whole feed.
    query = sa.select(feed.c.subject).where(in_index, feed.c.book + "" == book)
    return {
        debit
        for some in in_slices(debits)
        for debit in connection.scalars(query.where(feed.c.subject.in_(some)))
    }


def with_calls_set_aside(
    connection: sa.Connection,
    book: str,
    numbers: Collection[int],
    since: int,
    after: str,
    count: int,
    only_debits: bool = False,
) -> list[str]:
    """The next rounds with a wallet call that these rewinds lost, less those that ended before `since`."""
    row, ended = ASIDE.c, SET_ASIDE[rounds].c
    is_done = sa.exists().where(
        ended.rewind == row.rewind, ended.book == book, ended.id == row.round_id, ended.ended_at < since
    )
    kept = ledger_rows.c
    is_kept = sa.exists().where(
        kept.round_id.is_not(None), kept.reference == row.reference, kept.book == book
    )
    query = sa.select(row.round_id).where(
        row.round_id.is_not(None),
        row.round_id > after,
        # Adding 0 keeps the planner on the index by round, which has the order that the pages need.
        (row.rewind + 0).in_(numbers),
        row.kind.in_(["deposit"] if only_debits else ["deposit", "withdrawal"]),
        ~is_done,
        ~is_kept,
    )
    return list(dict.fromkeys(connection.scalars(query.order_by(row.round_id).limit(count))))


def debits_set_aside(connection: sa.Connection, book: str, round_ids: Collection[str]) -> set[str]:
    """The ids of the debits that these rounds used, in history that Redis has lost."""
    row = ASIDE.c
    theirs = (row.round_id.is_not(None), row.round_id.in_(round_ids), row.book == book)
    return set(connection.scalars(sa.select(row.reference).where(*theirs, row.kind == "deposit")))


def debits_after(connection: sa.Connection, source: int, seq: int) -> int:
    """How many debits the ledger has after that row."""
    row = ledger_rows.c
    later = (row.source == source, row.seq > seq, row.kind == "deposit", row.round_id.is_not(None))
    return connection.scalar(sa.select(sa.func.count()).where(*later)) or 0


def in_ledger_after(
    connection: sa.Connection, source: int, after: tuple[int, int], count: int
) -> Sequence[Any]:
    """The `at`, `seq`, `round_id` and `currency` of the next ledger rows after that time and number."""
    row = ledger_rows.c
    start = sa.tuple_(*(sa.literal(each, sa.BigInteger) for each in after))
    query = sa.select(row.at, row.seq, row.round_id, row.currency).where(
        row.source == source, sa.tuple_(row.at, row.seq) > start
    )
    return connection.execute(query.order_by(row.at, row.seq).limit(count)).all()


def void_among(
    connection: sa.Connection, book: str, ids: Collection[str], currencies: Collection[str]
) -> set[str]:
    """Those of these ended rounds that were not settled, and are in one of these currencies."""
    query = sa.select(rounds.c.id, rounds.c.currency).where(rounds.c.book == book, rounds.c.id.in_(ids))
    void = connection.execute(query.where(rounds.c.status != "settled"))
    return {row.id for row in void if row.currency in currencies}


def events_after(connection: sa.Connection, book: str, type: str, seq: int, count: int) -> list[Event]:
    """The feed's next events of one type. An event's `seq` is at least its time in microseconds."""
    seqs = connection.scalars(first_of(book, [type], seq, LARGEST_SEQ, count)).all()
    query = sa.select(feed.c.seq, feed.c.subject, feed.c.players, feed.c.data)
    rows = connection.execute(query.where(feed.c.book == book, feed.c.seq.in_(seqs)).order_by(feed.c.seq))
    return [Event(*row) for row in rows]
