"""Rewinding the archive: setting aside what Redis has lost, and bringing it back if Redis regains it.

A source's outbox entries form a tree. The current history is one path through it, and each rewind keeps a
branch in the `set_aside_` tables.
"""

from typing import NamedTuple

import sqlalchemy as sa

from blackjack.archive.ranking import queue
from blackjack.archive.schema import (
    PARTS_OF_ROUNDS,
    SET_ASIDE,
    entries,
    ledger_rows,
    rewinds,
    rounds,
    tournament_entries,
)
from blackjack.archive.wallets.copies import backlogs_of, restore_backlogs
from blackjack.archive.writing import sources, totals
from blackjack.archive.writing.sources import Position, Source

BEFORE_ALL = Position(-1, b"", 0)


class StoredEntry(NamedTuple):
    """An outbox entry that the database has."""

    position: Position
    rewind: int | None
    """The rewind that set the entry aside, or None if it is part of the current history."""


def find(connection: sa.Connection, source: Source, entry: int, token: bytes) -> StoredEntry | None:
    position = sources.position_at(connection, source.id, entry)
    if position and position.token == token:
        return StoredEntry(position, None)
    aside = SET_ASIDE[entries]
    query = aside.select().where(
        aside.c.rewind.in_(sa.select(rewinds.c.number).where(rewinds.c.source == source.id)),
        aside.c.source == source.id,
        aside.c.entry == entry,
        aside.c.token == token,
    )
    row = connection.execute(query.order_by(aside.c.rewind.desc()).limit(1)).first()
    return StoredEntry(Position(entry, token, row.ledger_seq), row.rewind) if row else None


def go_to(connection: sa.Connection, source: Source, target: StoredEntry, now: int) -> Source:
    """Makes the history end at an entry, whichever branch it is on."""
    moved = sources.move(connection, source, target.position)
    branches, fork = [], target
    while fork.rewind is not None:
        branches.append(fork)
        start = connection.execute(rewinds.select().where(rewinds.c.number == fork.rewind)).one()
        fork = find(connection, source, start.entry, start.token) or StoredEntry(BEFORE_ALL, None)
    if source.position.entry > fork.position.entry:
        _set_aside(connection, source, fork.position, now)
    for branch in reversed(branches):
        assert branch.rewind is not None
        queue.add_set_aside(connection, source.book.id, branch.rewind, now)
        _bring_back(connection, source, branch)
    return moved


def retire(connection: sa.Connection, source: Source, now: int) -> Source:
    """Sets aside all of a source's history."""
    gone = go_to(connection, source, StoredEntry(BEFORE_ALL, None), now)
    if not source.book.live:
        # Its expired rows cannot be set aside, but they must leave the totals too.
        totals.recount_ledger(connection, source.book.id)
    return sources.move(connection, gone, BEFORE_ALL, retired=True)


def start_again(connection: sa.Connection, source: Source, at: Position, now: int) -> Source:
    """Continues from an entry that the database never had. The entries before it stay missing."""
    if source.position.entry >= at.entry:
        source = retire(connection, source, now)
    connection.execute(entries.insert().values((source.id, *at, now)))
    return sources.move(connection, source, at)


def count_rebuild(connection: sa.Connection, source: Source, now: int) -> None:
    """Records a rewind that sets nothing aside.

    The lost Redis may have served ledger rows that never reached SQL. Their numbers will be used again, and
    followers of the ledger learn of that from the count of rewinds.
    """
    noted = rewinds.insert().values(book=source.book.id, source=source.id, at=now, awaits_refunds=False)
    connection.execute(noted.values(**source.position._asdict()))


def _set_aside(connection: sa.Connection, source: Source, after: Position, now: int) -> None:
    pending_since = min(backlogs_of(connection, source.book.id).values(), default=None)
    for_wallets = {"awaits_refunds": True, "pending_since": pending_since}
    noted = rewinds.insert().values(
        book=source.book.id, source=source.id, at=now, **after._asdict(), **for_wallets
    )
    rewind = connection.execute(noted.returning(rewinds.c.number)).scalar_one()
    for table, aside in SET_ASIDE.items():
        if table in PARTS_OF_ROUNDS:
            their_rounds = sa.select(rounds.c.id).where(
                rounds.c.source == source.id, rounds.c.entry > after.entry
            )
            lost = sa.and_(table.c.book == source.book.id, table.c.round_id.in_(their_rounds))
        else:
            later = table.c.seq > after.ledger_seq if table is ledger_rows else table.c.entry > after.entry
            lost = sa.and_(table.c.source == source.id, later)
        copies = sa.select(sa.literal(rewind, sa.BigInteger), *table.c).where(lost)
        connection.execute(aside.insert().from_select(aside.c.keys(), copies))
        connection.execute(table.delete().where(lost))
    totals.take_away(connection, source.book.id, rewind)
    queue.add_set_aside(connection, source.book.id, rewind, now)


def _bring_back(connection: sa.Connection, source: Source, branch: StoredEntry) -> None:
    (last_entry, _, ledger_seq), rewind = branch
    earlier: sa.ColumnElement[bool]
    kept_rounds, kept_entries = SET_ASIDE[rounds].c, SET_ASIDE[entries].c
    first_entry = connection.scalar(
        sa.select(sa.func.min(kept_entries.entry)).where(kept_entries.rewind == rewind)
    )
    kept_rows = SET_ASIDE[ledger_rows].c
    first_seq = connection.scalar(sa.select(sa.func.min(kept_rows.seq)).where(kept_rows.rewind == rewind))
    for table, aside in SET_ASIDE.items():
        if table in PARTS_OF_ROUNDS:
            their_rounds = sa.select(kept_rounds.id).where(
                kept_rounds.rewind == rewind, kept_rounds.entry <= last_entry
            )
            earlier = aside.c.round_id.in_(their_rounds)
        else:
            earlier = aside.c.seq <= ledger_seq if table is ledger_rows else aside.c.entry <= last_entry
        found = sa.and_(aside.c.rewind == rewind, earlier)
        copies = sa.select(*(aside.c[name] for name in table.c.keys())).where(found)  # noqa: SIM118 - No dict.
        connection.execute(table.insert().from_select(table.c.keys(), copies))
        connection.execute(aside.delete().where(found))
    totals.add(connection, source.id, first_entry or 0, last_entry)
    its = tournament_entries.c
    brought_back = sa.and_(its.source == source.id, its.entry.between(first_entry or 0, last_entry))
    totals.count_entries(connection, source.book.id, brought_back)
    if first_seq:
        totals.add_ledger(connection, source.id, first_seq, ledger_seq)
    restore_backlogs(connection, source.book.id, rewind)
    # What is left of the branch now starts here.
    connection.execute(rewinds.update().where(rewinds.c.number == rewind).values(**branch.position._asdict()))
