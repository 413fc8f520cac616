"""SQL queries for the revenue and transfers reports. They read totals, and never rounds or ledger rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from blackjack.archive.errors import TooManyRows
from blackjack.archive.queries.history import History
from blackjack.archive.queries.summary import FREE_BET_FIGURES
from blackjack.archive.queries.sums import Sums, total
from blackjack.archive.queries.tournaments import HAS_BUY_INS_OR_PRIZES
from blackjack.archive.schema import (
    NO_GAME,
    adjustments,
    free_bet_quarters,
    ledger_quarters,
    player_days,
    player_quarters,
    revenue_quarters,
    tournament_quarters,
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
        """The quarters of an hour that have a settled round, an adjustment or tournament money, in order."""
        played, paid = revenue_quarters, adjustments
        free = free_bet_quarters.c.quarter
        query = sa.union(
            sa.select(free).where(free.between(*period), *self._matching(free_bet_quarters, currency, game)),
            sa.select(played.c.quarter)
            .where(played.c.quarter.between(*period), *self._matching(played, currency, game))
            .distinct(),
            sa.select(quarter_of(paid.c.created_at)).where(
                paid.c.created_at.between(*period), *self._matching(paid, currency, game)
            ),
            sa.select(tournament_quarters.c.quarter).where(
                tournament_quarters.c.quarter.between(*period), *self._of_tournaments(currency, game)
            ),
        )
        return sorted(self._ask(lambda connection: connection.scalars(query).all(), report=True))

    def revenue(
        self,
        periods: Sequence[Period],
        currency: str | None,
        game: str | None,
        most: int,
        *,
        by_day: bool,
        with_players: bool = True,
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
                entered = tournament_quarters.c
                of_game = (entered.currency, entered.game, sa.false().label("bot"))
                amounts = [entered[name].label(f"tournament_{name}") for name in ("buy_ins", "prizes")]
                sums = some.sums(entered.quarter, of_game, amounts, self._of_tournaments(currency, game))
                add(sums, [each.name for each in amounts])
                free = free_bet_quarters.c
                figures = FREE_BET_FIGURES | {"free_bet_rounds": free.rounds}
                of_people = (free.currency, free.game, sa.false().label("bot"))
                amounts = [figure.label(name) for name, figure in figures.items()]
                wanted = self._matching(free_bet_quarters, currency, game)
                add(some.sums(free.quarter, of_people, amounts, wanted), [*figures])
                if with_players:
                    currencies = sorted({each for _, each, _ in rows})
                    add(
                        _players_by_game(some, self._player_rows(some, currencies, game, by_day)), ["players"]
                    )
            return found

        return self._ask(ask, report=True, snapshot=True)

    def players(
        self, periods: Sequence[Period], currency: str | None, game: str | None, *, by_day: bool
    ) -> Counter[int]:
        """How many different people played in each period, by its index."""
        played = revenue_quarters

        def ask(connection: sa.Connection) -> Counter[int]:
            found: Counter[int] = Counter()
            for some in _Periods.in_batches(connection, periods):
                wanted = (*self._matching(played, currency, game), *_within(played.c.quarter, some.spans))
                currencies = connection.scalars(sa.select(played.c.currency).where(*wanted).distinct()).all()
                row = self._player_rows(some, currencies, game, by_day).c
                count = sa.select(sa.func.count(row.player.distinct())).where(sa.not_(row.bot))
                if len(some.spans) == 1:
                    # With no groups, there are only the players' numbers to sort.
                    found[some.spans[0].period] = connection.execute(count).scalar_one()
                else:
                    counts = connection.execute(count.add_columns(row.period).group_by(row.period))
                    found.update({period: players for players, period in counts})
            return found

        return self._ask(ask, report=True, snapshot=True)

    def _player_rows(
        self, periods: "_Periods", currencies: Sequence[str], game: str | None, by_day: bool
    ) -> sa.Subquery:
        """The players of each period, currency and game. A player may have several rows in one."""

        def seen(at: Any, spans: list[_Span]) -> sa.Select[Any]:
            row, period = at.table.c, _index_of(periods.connection, at, spans).label("period")
            # The currencies are named because the index has them before the time.
            wanted = (
                *self._matching(at.table, None, game),
                row.currency.in_(currencies),
                *_within(at, spans),
            )
            columns: list[Any] = [period, row.currency, row.game, row.bot, row.player]
            return sa.select(*columns).where(*wanted)

        days, quarters = [], []
        for index, *bounds in periods.spans:
            period = Period(*bounds)
            whole = period.whole_days() if by_day else None
            days += [_Span(index, *whole)] if whole else []
            quarters += [_Span(index, *part) for part in (period.partial_days() if whole else [period])]
        sources = ((player_days.c.day, days), (player_quarters.c.quarter, quarters))
        return sa.union_all(*(seen(at, spans) for at, spans in sources if spans)).subquery()

    def times_of_flows(self, period: Period, currency: str | None) -> list[int]:
        """The quarters of an hour in which the money that players hold has changed, in order."""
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

        return self._ask(ask, report=True, snapshot=True)

    def _of_tournaments(self, currency: str | None, game: str | None) -> list[sa.ColumnElement[bool]]:
        return [*self._matching(tournament_quarters, currency, game), HAS_BUY_INS_OR_PRIZES]

    def _matching(
        self, table: sa.Table, currency: str | None, game: str | None = None
    ) -> list[sa.ColumnElement[bool]]:
        equal = {"book": self._book, "currency": currency, "game": game}
        return [table.c[name] == value for name, value in equal.items() if value is not None]


class _Span(NamedTuple):
    """Times or UTC days, both included, that belong to one of a report's periods."""

    period: int
    first: Any
    last: Any


class _Periods(NamedTuple):
    """Some of a report's periods, in order, for one statement."""

    connection: sa.Connection
    spans: list[_Span]

    @classmethod
    def in_batches(cls, connection: sa.Connection, periods: Sequence[Period]) -> Iterator["_Periods"]:
        if connection.dialect.name == "postgresql":
            # The planner cannot tell how few the groups are, and would sort, or compile the query first.
            connection.exec_driver_sql("SET LOCAL enable_sort = off; SET LOCAL jit = off")
        spans = [_Span(index, *each) for index, each in enumerate(periods)]
        return (cls(connection, some) for some in batches(spans, _PERIODS_AT_ONCE))

    def sums(
        self,
        at: sa.ColumnElement[int],
        key: Sequence[Any],
        amounts: Sequence[Any],
        wanted: Sequence[sa.ColumnElement[bool]],
    ) -> sa.Select[Any]:
        """Adds up the amounts by period and key."""
        period = _index_of(self.connection, at, self.spans).label("period")
        rows = sa.select(period, *key, *amounts).where(*wanted, *_within(at, self.spans)).subquery()
        sums, groups = Sums(self.connection, rows), [rows.c.period, *(rows.c[each.name] for each in key)]
        totals = (part for each in amounts for part in sums.of(each.name))
        return sa.select(*groups, *totals).group_by(*groups)


def _players_by_game(periods: _Periods, seen: sa.Subquery) -> sa.Select[Any]:
    """How many different players each period has, by currency and game."""
    row = seen.c
    key = (row.period, row.currency, row.game, row.bot)
    if periods.connection.dialect.name == "sqlite":
        count = sa.func.count(row.player.distinct())
        return sa.select(*key, *Sums.parts("players", count)).group_by(*key)
    # For count(DISTINCT), PostgreSQL would sort all the rows by their text. Collecting each group's
    # players and sorting those numbers alone is several times as fast.
    groups = sa.select(*key, sa.func.array_agg(row.player).label("players")).group_by(*key).subquery()
    player = sa.func.unnest(groups.c.players).column_valued("player")
    counted = sa.select(sa.func.count(player.distinct())).correlate(groups).scalar_subquery()
    return sa.select(*(groups.c[each.name] for each in key), *Sums.parts("players", counted))


def _index_of(
    connection: sa.Connection, at: sa.ColumnElement[Any], spans: Sequence[_Span]
) -> sa.ColumnElement[int]:
    """The period of the last span that starts at or before a value, by a binary search."""
    if len(spans) == 1:
        return sa.literal(spans[0].period, sa.Integer)
    if connection.dialect.name == "sqlite":
        middle = len(spans) // 2
        earlier, later = (_index_of(connection, at, half) for half in (spans[:middle], spans[middle:]))
        return sa.case((at < spans[middle].first, earlier), else_=later)
    type = sa.Text if isinstance(spans[0].first, str) else sa.BigInteger
    starts = sa.literal([each.first for each in spans], postgresql.ARRAY(type))
    periods = sa.cast([each.period for each in spans], postgresql.ARRAY(sa.Integer))
    return sa.Grouping(periods)[sa.func.width_bucket(at, starts)]


def _within(at: sa.ColumnElement[Any], spans: Sequence[_Span]) -> list[sa.ColumnElement[bool]]:
    """The conditions for a value to be in one of the spans. The overall range is first, for an index."""
    joined = [spans[0]]
    for span in spans[1:]:
        if span.first == _after(joined[-1].last):
            joined[-1] = joined[-1]._replace(last=span.last)
        else:
            joined.append(span)
    whole, *each = (
        (at >= first) & (at <= last) for _, first, last in [spans[0]._replace(last=spans[-1].last), *joined]
    )
    return [whole, sa.or_(*each)] if len(each) > 1 else [whole]


def _after(last: int | str) -> int | str:
    return last + 1 if isinstance(last, int) else str(date.fromisoformat(last) + timedelta(days=1))
