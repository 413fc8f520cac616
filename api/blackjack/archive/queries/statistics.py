"""SQL queries for a player's statistics and the house's edge, from the archive's totals."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.queries.history import History
from blackjack.archive.queries.sums import Conditions, Sums, exactly, total
from blackjack.archive.schema import (
    HOUSE_TOTALS,
    PLAYER_TOTALS,
    player_days,
    player_quarters,
    sources,
)
from blackjack.engine.views.times import utc_day
from blackjack.store.history.periods import Period, Search

_COUNTS = ("rounds", "rounds_banked", "hands", "wins", "blackjacks", "pushes", "losses")
_OF_A_PLAYER = (*_COUNTS, "staked", "returned", "rake", "net")
_OF_THE_HOUSE = ("rounds", "initial_bets", "hands_net")
_PRODUCTS = ("bets_squared", "bets_by_net", "net_squared")


class HouseTotals(NamedTuple):
    currency: str
    ruleset: str
    rounds: int
    initial_bets: int
    hands_net: int
    bets_squared: float
    bets_by_net: float
    net_squared: float


class Statistics(History):
    def of_player(self, player: str, search: Search) -> list[dict[str, Any]]:
        """The player's totals, one row for each currency."""

        def query(sums: Sums) -> sa.Select[Any]:
            row = sums.row
            totals = (part for name in _OF_A_PLAYER for part in sums.of(name))
            return (
                sa.select(row.currency, *totals, sa.func.max(row.best_round).label("best_round"))
                .group_by(row.currency)
                .order_by(row.currency)
            )

        def read(rows: Sequence[sa.Row[Any]]) -> list[dict[str, Any]]:
            return [
                {
                    "currency": row.currency,
                    **{name: total(row, name) for name in _OF_A_PLAYER},
                    "best_round": row.best_round,
                }
                for row in rows
            ]

        # A player's number implies the book. Naming the book could make the query walk everyone's totals.
        wanted = matching(search, player=people.number_of(self._book, player))
        return self._ask(exactly(PLAYER_TOTALS, search.period, wanted, query, read))

    def of_the_house(self, search: Search) -> list[HouseTotals]:
        """The totals of the rounds that the house banked, by currency and rule set."""

        def query(sums: Sums) -> sa.Select[Any]:
            row, game = sums.row, (sums.row.currency, sums.row.ruleset)
            totals = (part for name in _OF_THE_HOUSE for part in sums.of(name))
            return (
                sa.select(*game, *totals, *(sa.func.sum(row[name]).label(name) for name in _PRODUCTS))
                .group_by(*game)
                .order_by(*game)
            )

        def read(row: sa.Row[Any]) -> HouseTotals:
            rounds, bets, net = (total(row, name) for name in _OF_THE_HOUSE)
            products = (getattr(row, name) for name in _PRODUCTS)
            return HouseTotals(row.currency, row.ruleset, rounds, bets, net, *products)

        wanted = matching(search, book=self._book)
        return self._ask(
            exactly(HOUSE_TOTALS, search.period, wanted, query, lambda rows: [*map(read, rows)]), report=True
        )

    def has_quarters(self, day: Period) -> bool:
        """Whether the day's totals by quarter of an hour are complete.

        They are not for a test book's day that had begun to expire before they were first counted.
        """

        def rounds_in(totals: sa.Table, when: sa.ColumnElement[bool]) -> sa.ColumnElement[int]:
            count = sa.func.coalesce(sa.func.sum(totals.c.rounds), 0)
            return sa.select(count).where(totals.c.book == self._book, when).scalar_subquery()

        expired_at = sa.select(sources.c.expired_at).where(sources.c.id == self.link.source)
        if self._ask(lambda connection: connection.scalar(expired_at) or -1) < day.since:
            return True
        by_day = rounds_in(player_days, player_days.c.day == utc_day(day.since))
        by_quarter = rounds_in(player_quarters, player_quarters.c.quarter.between(*day))
        return bool(
            self._ask(lambda connection: connection.scalar(sa.select(by_day == by_quarter)), report=True)
        )


def matching(search: Search, **equal: object) -> Conditions:
    among: dict[str, Collection[str] | None] = {
        "currency": search.currencies,
        "ruleset": search.rulesets,
        "game": search.games,
    }
    return lambda rows: [
        *(rows.c[name] == value for name, value in equal.items()),
        *(rows.c[name].in_(values) for name, values in among.items() if values is not None),
    ]
