"""SQL queries that audit the archive's totals and find stray rows. Each compares in a single statement."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive.database import Database
from blackjack.archive.schema import (
    HOUSE_TOTALS,
    PARTS_OF_ROUNDS,
    PLAYER_TOTALS,
    adjustments,
    closed_tables,
    free_bet_quarters,
    free_bets,
    ledger_quarters,
    ledger_rows,
    players,
    protections,
    revenue_quarters,
    round_players,
    rounds,
    sources,
    table_steps,
    tournament_entries,
    tournament_quarters,
    tournaments,
    transfers,
)
from blackjack.archive.writing import totals
from blackjack.engine.views.times import rfc3339
from blackjack.store.keys import Book

MOST_WRONG_ROWS = 1000
"""The most wrong rows that one statement reports."""
_ROUNDING = 1e-9
"""The relative error allowed in a sum of products, which is kept in floating point."""


class WrongTotal(NamedTuple):
    table: str
    when: str
    """A UTC day, or the time at which a quarter starts."""
    whose: str
    column: str
    kept: float
    counted: float


def wrong_totals(database: Database, book: Book, at_once: int) -> Iterator[WrongTotal]:
    for table in HOUSE_TOTALS:
        counts = totals.house_counts(table, rounds, rounds.c.book == book.id)
        for row in _differing(database, table, table.c.book == book.id, counts):
            yield from _wrong_in(table, row, f"{row.currency} {row.ruleset}")
    counts = totals.revenue_counts(rounds.c.book == book.id)
    for row in _differing(database, revenue_quarters, revenue_quarters.c.book == book.id, counts):
        whose = f"{'bots' if row.bot else 'people'} in {row.currency} {row.game}".rstrip()
        yield from _wrong_in(revenue_quarters, row, whose)
    counts = totals.free_bet_counts(rounds.c.book == book.id)
    for row in _differing(database, free_bet_quarters, free_bet_quarters.c.book == book.id, counts):
        yield from _wrong_in(free_bet_quarters, row, f"free bets in {row.game}")
    counts = totals.ledger_counts(ledger_rows.c.book == book.id)
    for row in _differing(database, ledger_quarters, ledger_quarters.c.book == book.id, counts):
        yield from _wrong_in(ledger_quarters, row, f"{row.currency} {row.kind}")
    counts = totals.entry_counts(tournament_entries.c.book == book.id)
    for row in _differing(database, tournament_quarters, tournament_quarters.c.book == book.id, counts):
        yield from _wrong_in(tournament_quarters, row, f"tournament {row.tournament}")
    enrolled = sa.select(players.c.number, players.c.id).where(players.c.book == book.id)
    rest = first = enrolled.order_by(players.c.number).limit(at_once)
    while ids := dict(_rows(database, rest)):
        for table in PLAYER_TOTALS:
            counts = totals.player_counts(table, round_players.c.player.in_(ids))
            for row in _differing(database, table, table.c.player.in_(ids), counts):
                yield from _wrong_in(table, row, f"{ids[row.player]} in {row.currency} {row.ruleset}")
        rest = first.where(players.c.number > max(ids))


def _differing(
    database: Database, table: sa.Table, wanted: sa.ColumnElement[bool], counts: sa.Select[Any]
) -> list[Any]:
    """The totals that differ from a recount, with both values of each figure. A missing row counts as 0."""
    names = [column.name for column in table.c]
    both = sa.union_all(
        sa.select(sa.literal(1).label("is_kept"), *table.c).where(wanted),
        sa.select(sa.literal(0), *(counted[name] for counted in [counts.subquery().c] for name in names)),
    ).subquery()
    key = [both.c[name] for name in names if name not in _figures(table)]
    sides = {
        f"{side}_{name}": sa.func.sum(sa.case((both.c.is_kept == is_kept, both.c[name]), else_=0)).label(
            f"{side}_{name}"
        )
        for name in _figures(table)
        for side, is_kept in (("kept", 1), ("counted", 0))
    }

    def differs(name: str) -> sa.ColumnElement[bool]:
        kept, counted = sides[f"kept_{name}"], sides[f"counted_{name}"]
        if not isinstance(table.c[name].type, sa.Double):
            return kept != counted
        slack = _ROUNDING * (sides["counted_bets_squared"] + sides["counted_net_squared"])
        return sa.func.abs(kept - counted) > slack

    is_wrong = sa.or_(*map(differs, _figures(table)))
    query = sa.select(*key, *sides.values()).group_by(*key).having(is_wrong)
    # Latest first, so that a test book's expiring rounds cannot use up the limit.
    latest_first = both.c[totals.time_column(table).name].desc()
    return _rows(database, query.order_by(latest_first, *key).limit(MOST_WRONG_ROWS))


def _figures(table: sa.Table) -> list[str]:
    return [column.name for column in table.c if not column.primary_key and column.name != "book"]


def _wrong_in(table: sa.Table, row: Any, whose: str) -> Iterator[WrongTotal]:
    """Yields the first wrong figure of a row. One missing or extra round would make them all wrong."""
    for name in _figures(table):
        kept, counted = getattr(row, f"kept_{name}"), getattr(row, f"counted_{name}")
        is_rounded = isinstance(table.c[name].type, sa.Double)
        slack = _ROUNDING * (row.counted_bets_squared + row.counted_net_squared) if is_rounded else 0
        if abs(kept - counted) > slack:
            when = row.day if "day" in table.c else rfc3339(row.quarter)
            yield WrongTotal(table.name, when, whose, name, kept, counted)
            return


def strays(database: Database, book: Book, source: int) -> Iterator[tuple[str, int]]:
    """Counts each table's rows that belong to nothing, and that the other checks would never reach."""

    def of_source(column: sa.ColumnElement[int]) -> sa.ScalarSelect[int]:
        return sa.select(column).where(sources.c.id == source).scalar_subquery()

    row = ledger_rows.c
    position, first_seq, last_seq = map(
        of_source, (sources.c.position, sources.c.expired_seq + 1, sources.c.ledger_seq)
    )
    unaccounted: dict[sa.Table, sa.ColumnElement[bool]] = {
        table: (table.c.source != source) | (table.c.entry > position)
        for table in (rounds, transfers, adjustments, table_steps, closed_tables, protections)
    }
    for table in (tournaments, tournament_entries, free_bets):
        unaccounted[table] = (table.c.source != source) | (table.c.entry > position)
    unaccounted[ledger_rows] = (row.source != source) | ~row.seq.between(first_seq, last_seq)
    for table in PARTS_OF_ROUNDS:
        unaccounted[table] = ~sa.exists().where(
            rounds.c.book == table.c.book, rounds.c.id == table.c.round_id
        )
    # An adjustment that went to an external wallet is followed by its credit, which then ends the commit.
    for table, rows_after in ((transfers, 0), (adjustments, 1)):
        seq = table.c.ledger_seq
        its_row = (
            row.source == source,
            row.seq.between(seq - rows_after, seq),
            row.reference == table.c.reference,
        )
        unaccounted[table] |= seq.between(first_seq, last_seq) & ~sa.exists().where(*its_row)
    for table in PLAYER_TOTALS:
        unaccounted[table] = ~sa.exists().where(players.c.number == table.c.player, players.c.book == book.id)
    for table, condition in unaccounted.items():
        query = sa.select(sa.func.count()).select_from(table).where(table.c.book == book.id, condition)
        if count := _rows(database, query)[0][0]:
            yield table.name, count


def _rows(database: Database, query: sa.Select[Any]) -> list[Any]:
    return database.ask(lambda connection: list(connection.execute(query)))
