"""Deleting old test-mode history from SQL. Transfers stay, as they do without an archive."""

import sqlalchemy as sa

from blackjack.archive.ranking import queue
from blackjack.archive.schema import (
    PARTS_OF_ROUNDS,
    SET_ASIDE,
    closed_tables,
    entries,
    free_bet_quarters,
    house_days,
    house_quarters,
    ledger_rows,
    open_rounds,
    player_days,
    player_quarters,
    recovered_calls,
    revenue_quarters,
    rewinds,
    rounds,
    sources,
    table_settings,
    table_steps,
    tournament_entries,
    tournaments,
    void_reason_players,
)
from blackjack.archive.writing import balances, totals
from blackjack.engine.views.times import utc_day
from blackjack.store.format import ids
from blackjack.store.history.periods import Period
from blackjack.store.keys import Book

AT_ONCE = 500


def expire(
    connection: sa.Connection, book: Book, source: int, entry: int, ledger_seq: int, before: int, now: int
) -> bool:
    """Deletes some history that Redis has trimmed, up to that entry and row. True if there may be more."""
    assert not book.live
    if _expire_ledger(connection, source, ledger_seq, before):
        return True
    expired_at = connection.scalar(sa.select(sources.c.expired_at).where(sources.c.id == source)) or 0
    if _expire_rounds(connection, book, entry, before, expired_at) or _expire_steps(
        connection, book, source, entry, before
    ):
        return True
    if _expire_tournament(connection, book, source, entry, before):
        return True
    _expire_tables(connection, book, entry, before)
    # No round that old is open, so these are the outlines of rounds that a rewind lost.
    outline, first_open = open_rounds.c, ids.ROUND + ids.time_prefix(before * 1000)
    connection.execute(open_rounds.delete().where(outline.book == book.id, outline.id < first_open))
    # A day's totals stay while all its rounds are still here, as they are when old history has just come in.
    first_kept = min(Period.day_of(before).since, Period.day_of(expired_at).until + 1)
    expiring = sa.select(player_days.c.player).where(
        player_days.c.book == book.id, player_days.c.day < utc_day(first_kept)
    )
    queue.add_selected(connection, book.id, expiring, now)
    for days in (player_days, house_days):
        connection.execute(days.delete().where(days.c.book == book.id, days.c.day < utc_day(first_kept)))
    for quarters in (player_quarters, house_quarters, revenue_quarters, free_bet_quarters):
        connection.execute(
            quarters.delete().where(quarters.c.book == book.id, quarters.c.quarter < first_kept)
        )
    spent = (entries.c.source == source, entries.c.entry < entry, entries.c.archived_at < before)
    connection.execute(entries.delete().where(*spent))
    call = recovered_calls.c
    connection.execute(recovered_calls.delete().where(call.book == book.id, call.done_at < before))
    old = sa.select(rewinds.c.number).where(rewinds.c.book == book.id, rewinds.c.at < before)
    for aside in SET_ASIDE.values():
        connection.execute(aside.delete().where(aside.c.rewind.in_(old)))
    return False


def _expire_ledger(connection: sa.Connection, source: int, ledger_seq: int, before: int) -> bool:
    """Deletes only the oldest rows, and whole commits, so that the ledger has no gap."""
    row, ours = ledger_rows.c, ledger_rows.c.source == source
    front = sa.select(row.commit_seq, row.at).where(ours).order_by(row.seq).limit(AT_ONCE)
    old = [each for each in connection.execute(front) if each.at < before and each.commit_seq <= ledger_seq]
    if old:
        seq, at = old[-1]
        balances.keep_expiring(connection, source, seq)
        connection.execute(ledger_rows.delete().where(ours, row.seq <= seq))
        connection.execute(
            sources.update().where(sources.c.id == source).values(expired_seq=seq, expired_at=at)
        )
    return bool(old)


def _expire_rounds(connection: sa.Connection, book: Book, entry: int, before: int, expired_at: int) -> bool:
    """A round goes after its ledger rows have, so that no row is left without its round."""
    has_rows = sa.exists().where(ledger_rows.c.round_id == rounds.c.id, ledger_rows.c.book == book.id)
    query = sa.select(rounds.c.id).where(
        rounds.c.book == book.id,
        rounds.c.id < ids.ROUND + ids.time_prefix(before * 1000),
        rounds.c.ended_at < before,
        rounds.c.entry <= entry,
        ~has_rows,
        # A settled round that ended later may have ledger rows that are not copied yet.
        (rounds.c.status != "settled") | (rounds.c.ended_at <= expired_at) | rounds.c.tournament.is_not(None),
    )
    old = connection.scalars(query.limit(AT_ONCE)).all()
    for table in (*PARTS_OF_ROUNDS, void_reason_players):
        connection.execute(table.delete().where(table.c.book == book.id, table.c.round_id.in_(old)))
    connection.execute(rounds.delete().where(rounds.c.book == book.id, rounds.c.id.in_(old)))
    return bool(old)


def _expire_steps(connection: sa.Connection, book: Book, source: int, entry: int, before: int) -> bool:
    step = table_steps.c
    front = sa.select(step.table_id, step.last_seq, step.at).where(step.source == source, step.entry <= entry)
    old = [each for each in connection.execute(front.order_by(step.entry).limit(AT_ONCE)) if each.at < before]
    for table, last_seq in {each.table_id: each.last_seq for each in sorted(old)}.items():
        connection.execute(
            table_steps.delete().where(
                step.book == book.id, step.table_id == table, step.last_seq <= last_seq
            )
        )
    return bool(old)


def _expire_tournament(connection: sa.Connection, book: Book, source: int, entry: int, before: int) -> bool:
    """Deletes a page of one old tournament's entries, and with the last page the tournament itself."""
    row, its = tournaments.c, tournament_entries.c
    has_rows = sa.exists().where(ledger_rows.c.source == source, ledger_rows.c.at <= row.over_at)
    old = sa.select(row.id).where(row.book == book.id, row.over_at < before, row.entry <= entry, ~has_rows)
    id = connection.scalar(old.order_by(row.created_at).limit(1))
    if id is None:
        return False
    page = connection.scalars(
        sa.select(its.id).where(its.book == book.id, its.tournament == id).limit(AT_ONCE)
    ).all()
    these = sa.and_(its.book == book.id, its.id.in_(page))
    totals.count_entries(connection, book.id, these, sign=-1)
    connection.execute(tournament_entries.delete().where(these))
    if len(page) < AT_ONCE:
        connection.execute(tournaments.delete().where(row.book == book.id, row.id == id))
    return True


def _expire_tables(connection: sa.Connection, book: Book, entry: int, before: int) -> None:
    """Deletes old unused tables. Open ones go too, since Redis drops a test table that is long unused."""
    first_kept = ids.TABLE + ids.time_prefix(before * 1000)
    for kept in (table_settings, closed_tables):
        table = kept.c
        old = (table.book == book.id, table.id < first_kept, table.entry <= entry)
        in_use = (
            sa.exists().where(each.c.book == book.id, each.c.table_id == table.id)
            for each in (rounds, table_steps)
        )
        connection.execute(kept.delete().where(*old, *(~each for each in in_use)))
