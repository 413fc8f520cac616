"""Adding up the archive's totals over a period exactly, even beyond the 64 bits of an SQLite integer."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import sqlalchemy as sa

from blackjack.archive.schema import HOUSE_TOTALS, Total, player_days, round_players, rounds
from blackjack.archive.writing.totals import counts_as_play, game_of
from blackjack.store.history.periods import Period

T = TypeVar("T")
Conditions: TypeAlias = Callable[[sa.FromClause], list[sa.ColumnElement[bool]]]

_LOW_BITS = 32
_LOW = 2**_LOW_BITS - 1


class Sums:
    """Totals over `rows`. Each is selected as a high and a low part, which sort as the whole does."""

    def __init__(self, connection: sa.Connection, rows: sa.FromClause) -> None:
        self.row = rows.c
        self._is_sqlite = connection.dialect.name == "sqlite"

    def of(self, name: str) -> list[sa.Label[Any]]:
        column = self.row[name]
        if not self._is_sqlite:
            return self.parts(name, sa.func.sum(column))
        low = sa.func.sum(column.bitwise_and(_LOW))
        high = sa.func.sum(column.bitwise_rshift(_LOW_BITS)) + low.bitwise_rshift(_LOW_BITS)
        # A row that passed 64 bits became a float. Its total is null, and sorts first.
        high = sa.case((sa.func.max(sa.func.typeof(column)) == "integer", high))
        return self.parts(name, low.bitwise_and(_LOW), high)

    def split(self, value: int) -> tuple[int | sa.ColumnElement[Any], ...]:
        """The high and the low part of a total with this value, to compare with those that `of` selects."""
        return divmod(value, 2**_LOW_BITS) if self._is_sqlite else (0, sa.literal(value, Total))

    @staticmethod
    def parts(
        name: str, low: sa.ColumnElement[Any], high: sa.ColumnElement[Any] | None = None
    ) -> list[sa.Label[Any]]:
        return [(sa.literal(0) if high is None else high).label(f"{name}_high"), low.label(name)]


class _Inexact(Exception):
    pass


def total(row: sa.Row[Any], name: str) -> int:
    high = getattr(row, f"{name}_high")
    if high is None:
        raise _Inexact
    return (int(high) << _LOW_BITS) + int(getattr(row, name))


def exactly(
    totals: tuple[sa.Table, sa.Table],
    period: Period,
    wanted: Conditions,
    query: Callable[[Sums], sa.Select[Any]],
    read: Callable[[Sequence[sa.Row[Any]]], T],
) -> Callable[[sa.Connection], T]:
    """A query on the stored totals, which falls back on the rounds if one of those totals has overflowed."""

    def ask(connection: sa.Connection) -> T:
        try:
            return read(connection.execute(query(Sums(connection, _covering(totals, period, wanted)))).all())
        except _Inexact:
            singly = _recount(totals, period)
            rows = singly.select().where(*wanted(singly)).subquery()
            return read(connection.execute(query(Sums(connection, rows))).all())

    return ask


def _covering(totals: tuple[sa.Table, sa.Table], period: Period, wanted: Conditions) -> sa.Subquery:
    """The rows of the period's whole days, and those of the quarters at either end."""
    days, quarters = totals

    def rows(table: sa.Table, when: sa.ColumnElement[bool]) -> sa.Select[Any]:
        return sa.select(*(table.c[each.name] for each in days.c if each.name != "day")).where(
            when, *wanted(table)
        )

    parts = [rows(quarters, quarters.c.quarter.between(*part)) for part in period.partial_days()]
    if whole := period.whole_days():
        parts.append(rows(days, sa.and_(days.c.day >= whole[0], days.c.day <= whole[1])))
    return sa.union_all(*parts or [rows(days, sa.false())]).subquery()


def _recount(totals: tuple[sa.Table, sa.Table], period: Period) -> sa.Subquery:
    """The columns of the totals, with one row for each round of the period."""
    round, part = rounds.c, round_players.c
    key = (round.book, round.currency, round.ruleset, game_of(rounds).label("game"))
    settled = sa.select(*key, sa.literal(1).label("rounds")).where(
        counts_as_play(rounds), round.ended_at.between(*period)
    )
    if totals is HOUSE_TOTALS:
        bets, net = sa.cast(round.initial_bets, sa.Double), sa.cast(round.hands_net, sa.Double)
        products = {"bets_squared": bets * bets, "bets_by_net": bets * net, "net_squared": net * net}
        labelled = (product.label(name) for name, product in products.items())
        return (
            settled.add_columns(round.initial_bets, round.hands_net, *labelled)
            .where(round.banker.is_(None))
            .subquery()
        )
    alike = (column for column in part if column.name in player_days.c and column.name != "book")
    banked = sa.cast(part.banked, sa.Integer).label("rounds_banked")
    return (
        settled.add_columns(*alike, banked, part.net.label("best_round"))
        .join_from(rounds, round_players, sa.and_(part.book == round.book, part.round_id == round.id))
        .subquery()
    )
