"""Keeping the totals by day, and by quarter of an hour, in step with the rounds and the ledger."""

from functools import cache
from typing import Any

import sqlalchemy as sa

from blackjack.archive.schema import (
    HOUSE_TOTALS,
    NO_GAME,
    PLAYER_TOTALS,
    SET_ASIDE,
    free_bet_quarters,
    ledger_quarters,
    ledger_rows,
    revenue_quarters,
    round_players,
    rounds,
    tournament_entries,
    tournament_quarters,
)
from blackjack.archive.statements import upsert
from blackjack.store.history.periods import QUARTER_MS

_OF_ENTRIES = sa.and_(
    rounds.c.source == sa.bindparam("source"),
    rounds.c.entry.between(sa.bindparam("first"), sa.bindparam("last")),
)
_OF_SEQS = sa.and_(
    ledger_rows.c.source == sa.bindparam("source"),
    ledger_rows.c.seq.between(sa.bindparam("first"), sa.bindparam("last")),
)
_SUMMED = ("hands", "wins", "blackjacks", "pushes", "losses", "staked", "returned", "net", "rake")


def add(connection: sa.Connection, source: int, first_entry: int, last_entry: int) -> None:
    """Counts the rounds that these entries brought."""
    for statement in _adding(connection.dialect.name):
        connection.execute(statement, {"source": source, "first": first_entry, "last": last_entry})


def add_ledger(connection: sa.Connection, source: int, first_seq: int, last_seq: int) -> None:
    """Counts these ledger rows."""
    statement = _adding_ledger(connection.dialect.name)
    connection.execute(statement, {"source": source, "first": first_seq, "last": last_seq})


def count_entries(
    connection: sa.Connection,
    book: str,
    wanted: sa.ColumnElement[bool],
    table: sa.Table = tournament_entries,
    sign: int = 1,
) -> None:
    """Counts these tournament entries of `table`, or with a `sign` of -1 subtracts them."""
    counts, kept = entry_counts(wanted, table, sign), tournament_quarters.c
    adding = _add_sums(connection.dialect.name, tournament_quarters, counts).returning(kept.entries)
    if 0 in connection.scalars(adding).all():
        connection.execute(tournament_quarters.delete().where(kept.book == book, kept.entries == 0))


def recount_ledger(connection: sa.Connection, book: str) -> None:
    """Counts a book's ledger afresh, which drops what its expired rows came to."""
    connection.execute(ledger_quarters.delete().where(ledger_quarters.c.book == book))
    counts = ledger_counts(ledger_rows.c.book == book)
    connection.execute(_add_sums(connection.dialect.name, ledger_quarters, counts))


def take_away(connection: sa.Connection, book: str, rewind: int) -> None:
    """Subtracts the rounds and the ledger rows that a rewind has just set aside."""
    dialect, lost, lost_parts = connection.dialect.name, SET_ASIDE[rounds], SET_ASIDE[round_players]
    of_rewind = lost.c.rewind == rewind
    lost_rows = SET_ASIDE[ledger_rows]
    with_parts = of_rewind & (lost_parts.c.rewind == rewind)
    for count, counts in (
        *((each.c.rounds, house_counts(each, lost, of_rewind, sign=-1)) for each in HOUSE_TOTALS),
        (revenue_quarters.c.rounds, revenue_counts(with_parts, lost, lost_parts, sign=-1)),
        (free_bet_quarters.c.rounds, free_bet_counts(with_parts, lost, lost_parts, sign=-1)),
        (ledger_quarters.c.postings, ledger_counts(lost_rows.c.rewind == rewind, lost_rows, sign=-1)),
    ):
        connection.execute(_add_sums(dialect, count.table, counts))
        connection.execute(count.table.delete().where(count.table.c.book == book, count == 0))
    lost_entries = SET_ASIDE[tournament_entries]
    count_entries(connection, book, lost_entries.c.rewind == rewind, lost_entries, sign=-1)
    # A best round cannot be subtracted, so the players' totals for those times are counted again.
    who = sa.select(lost_parts.c.player).where(lost_parts.c.rewind == rewind)
    for totals in PLAYER_TOTALS:
        column = time_column(totals)
        when = sa.select(_time_of(lost, column)).where(of_rewind)
        connection.execute(totals.delete().where(totals.c.player.in_(who), column.in_(when)))
        left = sa.and_(round_players.c.player.in_(who), _time_of(rounds, column).in_(when))
        connection.execute(_add_players(dialect, totals, left))


def counts_as_play(table: sa.Table) -> sa.ColumnElement[bool]:
    """Whether a round in `table` is in the statistics and the revenue.

    A tournament's chips are not money, and rounds of free bets have totals of their own.
    """
    return sa.and_(table.c.status == "settled", table.c.tournament.is_(None), table.c.free_bet.is_(None))


def time_column(totals: sa.Table) -> sa.ColumnElement[Any]:
    return totals.c.day if "day" in totals.c else totals.c.quarter


def quarter_of(at: sa.ColumnElement[int]) -> sa.ColumnElement[int]:
    """`periods.quarter_of`, in SQL."""
    past = at % QUARTER_MS
    return at - past + sa.cast(past > 0, sa.Integer)


def game_of(table: sa.Table) -> sa.ColumnElement[str]:
    """The value of a total's `game` column for each round in `table`."""
    # PostgreSQL would not see that two bound parameters, one here and one in GROUP BY, are the same.
    return sa.func.coalesce(table.c.game, sa.literal_column(f"'{NO_GAME}'"))


def _time_of(table: sa.Table, column: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    """The value of a total's `day` or `quarter` column for each round in `table`."""
    return table.c.ended_on if column.name == "day" else quarter_of(table.c.ended_at)


@cache
def _adding(dialect: str) -> list[sa.Insert]:
    return [
        *(_add_players(dialect, totals, _OF_ENTRIES) for totals in PLAYER_TOTALS),
        *(_add_sums(dialect, totals, house_counts(totals, rounds, _OF_ENTRIES)) for totals in HOUSE_TOTALS),
        _add_sums(dialect, revenue_quarters, revenue_counts(_OF_ENTRIES)),
        _add_sums(dialect, free_bet_quarters, free_bet_counts(_OF_ENTRIES)),
    ]


@cache
def _adding_ledger(dialect: str) -> sa.Insert:
    return _add_sums(dialect, ledger_quarters, ledger_counts(_OF_SEQS))


def player_counts(totals: sa.Table, wanted: sa.ColumnElement[bool]) -> sa.Select[Any]:
    """The rows of `player_days` or `player_quarters` that these rounds add up to."""
    part, time = round_players.c, time_column(totals)
    key = {
        "player": part.player,
        "currency": rounds.c.currency,
        time.name: _time_of(rounds, time),
        "ruleset": rounds.c.ruleset,
        "bot": part.bot,
        "game": game_of(rounds),
    }
    sums = {
        "rounds": sa.func.count(),
        "rounds_banked": sa.func.sum(sa.cast(part.banked, sa.Integer)),
        **{name: sa.func.sum(part[name]) for name in _SUMMED},
    }
    columns: dict[str, Any] = {**key, "book": rounds.c.book, **sums, "best_round": sa.func.max(part.net)}
    return (
        sa.select(*(value.label(name) for name, value in columns.items()))
        .select_from(_with_players(rounds, round_players))
        .where(wanted, counts_as_play(rounds))
        .group_by(*key.values(), rounds.c.book)
    )


def _add_players(dialect: str, totals: sa.Table, wanted: sa.ColumnElement[bool]) -> sa.Insert:
    counts = player_counts(totals, wanted)
    insert = upsert(dialect, totals).from_select(counts.selected_columns.keys(), counts)
    sums = ("rounds", "rounds_banked", *_SUMMED)
    best, new_best = totals.c.best_round, insert.excluded.best_round
    changes = {name: totals.c[name] + insert.excluded[name] for name in sums}
    return insert.on_conflict_do_update(
        index_elements=totals.primary_key,
        set_=changes | {"best_round": sa.case((new_best > best, new_best), else_=best)},
    )


def house_counts(
    totals: sa.Table, table: sa.Table, wanted: sa.ColumnElement[bool], sign: int = 1
) -> sa.Select[Any]:
    """The rows of `house_days` or `house_quarters` that these rounds of `table` add up to."""
    round, time = table.c, time_column(totals)
    bets, net = sa.cast(round.initial_bets, sa.Double), sa.cast(round.hands_net, sa.Double)
    key = {
        "book": round.book,
        time.name: _time_of(table, time),
        "currency": round.currency,
        "ruleset": round.ruleset,
        "game": game_of(table),
    }
    sums: dict[str, Any] = {
        "rounds": sa.func.count(),
        "initial_bets": sa.func.sum(round.initial_bets),
        "hands_net": sa.func.sum(round.hands_net),
        "bets_squared": sa.func.sum(bets * bets),
        "bets_by_net": sa.func.sum(bets * net),
        "net_squared": sa.func.sum(net * net),
    }
    return _grouped(key, sums, sign).where(wanted, counts_as_play(table), round.banker.is_(None))


def revenue_counts(
    wanted: sa.ColumnElement[bool], table: sa.Table = rounds, parts: sa.Table = round_players, sign: int = 1
) -> sa.Select[Any]:
    """The rows of `revenue_quarters` that these rounds of `table` add up to."""
    round, part = table.c, parts.c
    key = {
        "book": round.book,
        "quarter": quarter_of(round.ended_at),
        "currency": round.currency,
        "game": game_of(table),
        "bot": part.bot,
    }
    house_net = sa.case((round.banker.is_(None), part.staked - part.returned), else_=part.rake)
    sums: dict[str, Any] = {
        "rounds": sa.func.count(round.id.distinct()),
        **{name: sa.func.sum(part[name]) for name in ("staked", "returned", "rake", "net")},
        "house_net": sa.func.sum(house_net),
    }
    return (
        _grouped(key, sums, sign)
        .select_from(_with_players(table, parts))
        .where(wanted, counts_as_play(table))
    )


def free_bet_counts(
    wanted: sa.ColumnElement[bool], table: sa.Table = rounds, parts: sa.Table = round_players, sign: int = 1
) -> sa.Select[Any]:
    """The rows of `free_bet_quarters` that these rounds of `table` add up to."""
    round, part = table.c, parts.c
    key = {
        "book": round.book,
        "quarter": quarter_of(round.ended_at),
        **{name: round[name] for name in ("currency", "game", "ruleset")},
    }
    sums: dict[str, Any] = {
        "rounds": sa.func.count(),
        "staked": sa.func.sum(part.staked),
        "returned": sa.func.sum(part.returned - round.free_bet_won),
        "cost": sa.func.sum(round.free_bet_won),
    }
    # The comparison is true of every free bet. `IS NOT NULL` would let a batch's query choose the index of
    # all the free bets ever played.
    return (
        _grouped(key, sums, sign)
        .select_from(_with_players(table, parts))
        .where(wanted, round.status == "settled", round.free_bet_won >= 0)
    )


def ledger_counts(
    wanted: sa.ColumnElement[bool], table: sa.Table = ledger_rows, sign: int = 1
) -> sa.Select[Any]:
    """The rows of `ledger_quarters` that these ledger rows of `table` add up to."""
    row = table.c
    key = {
        "book": row.book,
        "quarter": quarter_of(row.at),
        "currency": row.currency,
        "kind": row.kind,
        "of_round": row.round_id.is_not(None),
    }
    sums: dict[str, Any] = {"postings": sa.func.count(), "amount": sa.func.sum(row.amount)}
    # Money that only goes into or out of a round is still the players'.
    return _grouped(key, sums, sign).where(wanted, row.kind.not_in(("stake", "payout", "refund")))


def entry_counts(
    wanted: sa.ColumnElement[bool], table: sa.Table = tournament_entries, sign: int = 1
) -> sa.Select[Any]:
    """The rows of `tournament_quarters` that these entries of `table` add up to."""
    entry = table.c
    key = {
        "book": entry.book,
        "quarter": quarter_of(entry.settled_at),
        **{name: entry[name] for name in ("tournament", "currency", "game", "ruleset")},
    }
    sums: dict[str, Any] = {
        "entries": sa.func.count(),
        "buy_ins": sa.func.sum(entry.buy_in - entry.refund),
        "prizes": sa.func.sum(entry.prize),
        "refunds": sa.func.sum(entry.refund),
    }
    return _grouped(key, sums, sign).where(wanted, entry.settled_at.is_not(None))


def _with_players(table: sa.Table, parts: sa.Table) -> sa.Join:
    """Joins `rounds` to `round_players`, or the set-aside copy of the one to that of the other."""
    return table.join(parts, sa.and_(parts.c.book == table.c.book, parts.c.round_id == table.c.id))


def _grouped(key: dict[str, Any], sums: dict[str, Any], sign: int) -> sa.Select[Any]:
    columns = key | {name: total * sign for name, total in sums.items()}
    return sa.select(*(value.label(name) for name, value in columns.items())).group_by(*key.values())


def _add_sums(dialect: str, totals: sa.Table, counts: sa.Select[Any]) -> sa.Insert:
    insert = upsert(dialect, totals).from_select(counts.selected_columns.keys(), counts)
    changes = {each.name: each + insert.excluded[each.name] for each in totals.c if not each.primary_key}
    return insert.on_conflict_do_update(index_elements=totals.primary_key, set_=changes)
