"""SQL queries for the leaderboard."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.queries.history import History
from blackjack.archive.queries.statistics import matching
from blackjack.archive.queries.sums import Sums, exactly, total
from blackjack.archive.schema import PLAYER_TOTALS, players
from blackjack.store.history.periods import Search


class Ranked(NamedTuple):
    rank: int
    player: str
    value: int


class Leaderboard(History):
    def leaders(self, by: str, search: Search, count: int, player: str | None) -> list[Ranked]:
        """The top `count` players or more, in order, and `player` whatever their rank."""

        def query(sums: Sums) -> sa.Select[Any]:
            row = sums.row
            parts = sums.parts(by, sa.func.max(row.best_round)) if by == "best_round" else sums.of(by)
            totals = sa.select(row.player, *parts).group_by(row.player).subquery()
            highest_first = [totals.c[part.name].desc().nulls_first() for part in parts]
            ranked = sa.select(totals, sa.func.rank().over(order_by=highest_first).label("place")).subquery()
            is_theirs = ranked.c.player == people.number_of(self._book, player or "").correlate(None)
            return (
                sa.select(ranked, players.c.id)
                .join_from(ranked, players, players.c.number == ranked.c.player)
                .where(sa.or_(ranked.c.place <= count, is_theirs))
                .order_by(sa.case((is_theirs, 0), else_=ranked.c.place), players.c.id)
                .limit(count + 1)
            )

        def read(rows: Sequence[sa.Row[Any]]) -> list[Ranked]:
            return sorted(Ranked(row.place, row.id, total(row, by)) for row in rows)

        wanted = matching(search, book=self._book, bot=False)
        return self._ask(exactly(PLAYER_TOTALS, search.period, wanted, query, read), report=True)
