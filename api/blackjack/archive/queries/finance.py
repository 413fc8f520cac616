"""SQL queries for the revenue and transfers reports. They read totals, and never rounds or ledger rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from blackjack.archive.errors import TooManyRows
from blackjack.archive.queries.history import History
from blackjack.archive.queries.sums import Sums, total
from blackjack.archive.schema import (
    NO_GAME,
    adjustments,
    ledger_quarters,
    player_days,
    player_quarters,
    revenue_quarters,
)
from blackjack.archive.writing.totals import game_of, quarter_of
from blackjack.pacing import batches
from blackjack.store.history.periods import Period

_OF_REVENUE = ("rounds", "staked", "returned", "rake", "net", "house_net")
_PERIODS_AT_ONCE = 200
"""Keeps each statement within SQLite's limit on the depth of an expression."""


Revenue: TypeAlias = defaultdict[tuple[int, str, str | None, bool], Counter[str]]
"""Figures by the index of the period, the currency, the game, and whether they are bots'."""
Flows: TypeAlias = defaultdict[str, Counter[str]]
"""Sums of ledger rows, by currency and then by the names that the daily summary gives them."""

_FLOWS = {
    "deposit": "deposits",
    "withdrawal": "withdrawals",
    "grant": "grants",
    "adjustment": "adjustments",
    "house": "house_net",
}
_FLOWS_OF_ROUNDS = _FLOWS | {"deposit": "wallet_debits", "withdrawal": "wallet_credits"}


class Finance(History):
    def times_of_revenue(self, period: Period, currency: str | None, game: str | None) -> list[int]:
        """The quarters that have a settled round or an adjustment, in order."""
        played, paid = revenue_quarters, adjustments
        query = sa.union(
            sa.select(played.c.quarter)
            .where(played.c.quarter.between(*period), *self._matching(played, currency, game))
            .distinct(),
            sa.select(quarter_of(paid.c.created_at)).where(
                paid.c.created_at.between(*period), *self._matching(paid, currency, game)
            ),
        )
        return sorted(self._ask(lambda connection: connection.scalars(query).all(), report=True))

    def revenue(
        self, periods: Sequence[Period], currency: str | None, game: str | None, most: int, *, by_day: bool
    ) -> Revenue:
        """The figures of each period, currency and game. Raises `TooManyRows` if there are over `most`.

        With `by_day`, players are counted from the totals of whole UTC days where a period covers them.
        """

        def ask(connection: sa.Connection) -> Revenue:
            found: Revenue = defaultdict(Counter)
            rows = set()

            def add(query: sa.Select[Any], names: Sequence[str]) -> None:
                # Bots' figures come in rows of their own.
                for row in connection.execute(query.limit(2 * most + 1)):
                    key = (row.period, row.currency, None if row.game == NO_GAME else row.game, row.bot)
                    found[key].update({name: total(row, name) for name in names})
                    rows.add(key[:3])
                if len(rows) > most:
                    raise TooManyRows

            for some in _Periods.in_batches(connection, periods):
                for table, at, its_game, names in (
                    (
                        revenue_quarters,
                        "quarter",
                        revenue_quarters.c.game,
                        {name: name for name in _OF_REVENUE},
                    ),
                    (adjustments, "created_at", game_of(adjustments), {"adjustments": "amount"}),
                ):
                    key = (table.c.currency, its_game.label("game"), table.c.bot)
                    amounts = [table.c[column].label(name) for name, column in names.items()]
                    add(some.sums(table.c[at], key, amounts, self._matching(table, currency, game)), [*names])
                currencies = sorted({each for _, each, _ in rows})
                add(self._players(some, currencies, game, by_day), ["players"])
            return found

        return self._ask(ask, report=True)

    def _players(
        self, periods: "_Periods", currencies: list[str], game: str | None, by_day: bool
    ) -> sa.Select[Any]:
        def seen(table: sa.Table, period: sa.ColumnElement[int], *when: Any) -> sa.Select[Any]:
            row = table.c
            # The currencies are named because the index has them before the time.
            wanted = (*self._matching(table, None, game), row.currency.in_(currencies), *when)
            return sa.select(period.label("period"), row.currency, row.game, row.bot, row.player).where(
                *wanted
            )

        whole = {index: days for index, each in periods.numbered() if by_day and (days := each.whole_days())}
        day, quarter, queries = player_days.c.day, player_quarters.c.quarter, []
        if whole:
            period = _search(day, [(days[0], index) for index, days in whole.items()])
            queries.append(seen(player_days, period, *_within(day, [*whole.values()])))
        parts = [
            part
            for index, each in periods.numbered()
            for part in (each.partial_days() if index in whole else [each])
        ]
        if parts:
            queries.append(
                seen(player_quarters, periods.index_of(quarter), *_within(quarter, _joined(parts)))
            )
        once = (sa.union(*queries) if len(queries) > 1 else queries[0].distinct()).subquery()
        key = (once.c.period, once.c.currency, once.c.game, once.c.bot)
        return sa.select(*key, *Sums.parts("players", sa.func.count())).group_by(*key)

    def times_of_flows(self, period: Period, currency: str | None) -> list[int]:
        """The quarters in which what players hold has changed, in order."""
        at = ledger_quarters.c.quarter
        query = (
            sa.select(at).where(at.between(*period), *self._matching(ledger_quarters, currency)).distinct()
        )
        return sorted(self._ask(lambda connection: connection.scalars(query).all(), report=True))

    def flows(self, periods: Sequence[Period], currency: str | None, most: int) -> list[Flows]:
        """The ledger's sums for each period. Raises `TooManyRows` beyond `most` periods and currencies."""
        row = ledger_quarters.c
        key, wanted = (row.currency, row.kind, row.of_round), self._matching(ledger_quarters, currency)

        def ask(connection: sa.Connection) -> list[Flows]:
            found: list[Flows] = [defaultdict(Counter) for _ in periods]
            for some in _Periods.in_batches(connection, periods):
                for each in connection.execute(some.sums(row.quarter, key, [row.amount], wanted)):
                    name = (_FLOWS_OF_ROUNDS if each.of_round else _FLOWS)[each.kind]
                    found[each.period][each.currency][name] += total(each, "amount")
                if sum(map(len, found)) > most:
                    raise TooManyRows
            return found

        return self._ask(ask, report=True)

    def _matching(
        self, table: sa.Table, currency: str | None, game: str | None = None
    ) -> list[sa.ColumnElement[bool]]:
        equal = {"book": self._book, "currency": currency, "game": game}
        return [table.c[name] == value for name, value in equal.items() if value is not None]


class _Periods(NamedTuple):
    """Some of a report's periods, in order, for one statement."""

    connection: sa.Connection
    first_index: int
    periods: list[Period]

    @classmethod
    def in_batches(cls, connection: sa.Connection, periods: Sequence[Period]) -> Iterator["_Periods"]:
        for number, some in enumerate(batches(periods, _PERIODS_AT_ONCE)):
            yield cls(connection, number * _PERIODS_AT_ONCE, some)

    def numbered(self) -> Iterator[tuple[int, Period]]:
        return enumerate(self.periods, self.first_index)

    def index_of(self, at: sa.ColumnElement[int]) -> sa.ColumnElement[int]:
        """The index of the last period that starts at or before a time."""
        if self.connection.dialect.name == "sqlite":
            return _search(at, [(each.since, index) for index, each in self.numbered()])
        starts = sa.literal([each.since for each in self.periods], postgresql.ARRAY(sa.BigInteger))
        return sa.func.width_bucket(at, starts, type_=sa.Integer) + (self.first_index - 1)

    def sums(
        self,
        at: sa.ColumnElement[int],
        key: Sequence[Any],
        amounts: Sequence[Any],
        wanted: Sequence[sa.ColumnElement[bool]],
    ) -> sa.Select[Any]:
        """Adds up the amounts by period and key."""
        rows = (
            sa.select(self.index_of(at).label("period"), *key, *amounts)
            .where(*wanted, *_within(at, _joined(self.periods)))
            .subquery()
        )
        sums, groups = Sums(self.connection, rows), [rows.c.period, *(rows.c[each.name] for each in key)]
        return sa.select(*groups, *(part for each in amounts for part in sums.of(each.name))).group_by(
            *groups
        )


def _search(value: sa.ColumnElement[Any], starts: Sequence[tuple[Any, int]]) -> sa.ColumnElement[int]:
    """A binary search in SQL, for the index that goes with the last start at or before the value."""
    if len(starts) == 1:
        return sa.literal(starts[0][1], sa.Integer)
    middle = len(starts) // 2
    return sa.case(
        (value < starts[middle][0], _search(value, starts[:middle])), else_=_search(value, starts[middle:])
    )


def _joined(periods: Sequence[Period]) -> list[Period]:
    """Joins each period to the one before, if nothing lies between them."""
    joined = [periods[0]]
    for period in periods[1:]:
        if period.since == joined[-1].until + 1:
            joined[-1] = Period(joined[-1].since, period.until)
        else:
            joined.append(period)
    return joined


def _within(value: sa.ColumnElement[Any], ranges: Sequence[tuple[Any, Any]]) -> list[sa.ColumnElement[bool]]:
    """Whether the value is in one of these ascending ranges. The span of them all lets an index be used."""
    span = value.between(ranges[0][0], ranges[-1][1])
    return [span, sa.or_(*(value.between(*each) for each in ranges))] if len(ranges) > 1 else [span]
