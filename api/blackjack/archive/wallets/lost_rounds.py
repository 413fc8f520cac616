"""Reading what SQL saw of the money of rounds, in rows that are current and in rows that were set aside.

A "round" here is any id that payments are made under, so it may also be an entry in a tournament.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa

from blackjack.archive.schema import (
    SET_ASIDE,
    feed,
    ledger_rows,
    players,
    recovered_calls,
    rewinds,
    rounds,
    tournament_entries,
)
from blackjack.archive.statements import in_slices
from blackjack.archive.writing.feed import WALLET_ROLLED_BACK, first_of
from blackjack.store.format.records import Purpose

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
    """What a round's closing credits say of it. There is one for each copy that SQL has of the round."""

    rewind: int | None
    ended_at: int | None
    table: str | None
    purpose: Purpose


class Event(NamedTuple):
    seq: int
    subject: str
    players: str
    data: str


@dataclass
class RoundMoney:
    id: str
    rows: list[Posted] = field(default_factory=list)
    descriptions: list[Description] = field(default_factory=list)
    rolled_back: set[str] = field(default_factory=set)
    """The ids of those of its debits that have been rolled back."""
    refunded: Counter[str] = field(default_factory=Counter)
    """What each player has had back after a rewind, in credits that did not close the round."""


Describer: TypeAlias = Callable[[sa.Connection, str, Collection[str]], Iterator[tuple[str, Description]]]


def current_and_set_aside(
    connection: sa.Connection, book: str, table: sa.Table, names: Sequence[str], ids: Collection[str]
) -> Iterator[sa.Row[Any]]:
    """The rows with these ids, each with `id`, `rewind` and the named columns."""
    aside = SET_ASIDE[table]
    of_book = aside.c.rewind.in_(sa.select(rewinds.c.number).where(rewinds.c.book == book))
    for each, rewind, condition in ((table, sa.null(), sa.true()), (aside, aside.c.rewind, of_book)):
        query = sa.select(each.c.id, rewind.label("rewind"), *(each.c[name] for name in names))
        yield from connection.execute(query.where(condition, each.c.book == book, each.c.id.in_(ids))).all()


def _describe_rounds(
    connection: sa.Connection, book: str, ids: Collection[str]
) -> Iterator[tuple[str, Description]]:
    names = ("ended_at", "table_id", "status", "game", "ruleset")
    for row in current_and_set_aside(connection, book, rounds, names, ids):
        purpose = Purpose("payout" if row.status == "settled" else "refund", row.game, row.ruleset)
        yield row.id, Description(row.rewind, row.ended_at, row.table_id, purpose)


def _describe_entries(
    connection: sa.Connection, book: str, ids: Collection[str]
) -> Iterator[tuple[str, Description]]:
    names = ("settled_at", "refund", "game", "ruleset", "tournament")
    for row in current_and_set_aside(connection, book, tournament_entries, names, ids):
        is_prize = row.settled_at is not None and not row.refund
        purpose = Purpose("prize" if is_prize else "refund", row.game, row.ruleset, tournament=row.tournament)
        yield row.id, Description(row.rewind, row.settled_at, None, purpose)


DESCRIBERS: list[Describer] = [_describe_rounds, _describe_entries]
"""A function for each kind of thing that payments are made under."""


def money_of(connection: sa.Connection, book: str, ids: Collection[str]) -> list[RoundMoney]:
    found = {id: RoundMoney(id) for id in ids}
    for id, posted in _rows_of(connection, book, ids):
        found[id].rows.append(posted)
    for describe in DESCRIBERS:
        for id, description in describe(connection, book, ids):
            found[id].descriptions.append(description)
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
            yield id, Posted(*posted)


def rolled_back(connection: sa.Connection, book: str, debits: Collection[str]) -> set[str]:
    """Those of these debits that have a rollback. The feed has each, and a rewind takes nothing from it."""
    in_index = feed.c.type == sa.literal_column(f"'{WALLET_ROLLED_BACK}'")
    # With a bare `book`, SQLite would walk the book's whole feed.
    query = sa.select(feed.c.subject).where(in_index, feed.c.book + "" == book)
    return {
        debit
        for some in in_slices(debits)
        for debit in connection.scalars(query.where(feed.c.subject.in_(some)))
    }


def with_debits_set_aside(
    connection: sa.Connection, book: str, numbers: Collection[int], since: int, after: str, count: int
) -> list[str]:
    """The next rounds with a debit that these rewinds set aside, less those that ended before `since`."""
    row, ended = ASIDE.c, SET_ASIDE[rounds].c
    is_done = sa.exists().where(
        ended.rewind == row.rewind, ended.book == book, ended.id == row.round_id, ended.ended_at < since
    )
    query = sa.select(row.round_id).where(
        row.round_id.is_not(None),
        row.round_id > after,
        # Adding 0 keeps the planner on the index by round, which has the order that the pages need.
        (row.rewind + 0).in_(numbers),
        row.kind == "deposit",
        ~is_done,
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
) -> Sequence[sa.Row[Any]]:
    """The `at`, `seq`, `round_id` and `currency` of the next ledger rows after that time and number."""
    row = ledger_rows.c
    start = sa.tuple_(*(sa.literal(each, sa.BigInteger) for each in after))
    query = sa.select(row.at, row.seq, row.round_id, row.currency).where(
        row.source == source, sa.tuple_(row.at, row.seq) > start
    )
    return connection.execute(query.order_by(row.at, row.seq).limit(count)).all()


def events_after(connection: sa.Connection, book: str, type: str, seq: int, count: int) -> list[Event]:
    """The feed's next events of one type. An event's `seq` is at least its time in microseconds."""
    seqs = connection.scalars(first_of(book, [type], seq, LARGEST_SEQ, count)).all()
    query = sa.select(feed.c.seq, feed.c.subject, feed.c.players, feed.c.data)
    rows = connection.execute(query.where(feed.c.book == book, feed.c.seq.in_(seqs)).order_by(feed.c.seq))
    return [Event(*row) for row in rows]
