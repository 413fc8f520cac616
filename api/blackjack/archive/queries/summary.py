"""SQL queries that count the daily summary where Redis cannot: for one game, or for a part of an old day."""

from collections import Counter, defaultdict
from typing import Any

import sqlalchemy as sa

from blackjack.archive.queries.history import History
from blackjack.archive.queries.sums import Sums, total
from blackjack.archive.queries.tournaments import HAS_BUY_INS_OR_PRIZES
from blackjack.archive.schema import (
    HOUSE_TOTALS,
    LONG_ROUND_MS,
    PLAYER_TOTALS,
    adjustments,
    free_bet_quarters,
    ledger_rows,
    round_players,
    rounds,
    tournament_quarters,
    transfers,
)
from blackjack.archive.writing.totals import counts_as_play, quarter_of
from blackjack.engine.bets.loss_limits import DAY_MS
from blackjack.engine.views.times import utc_day
from blackjack.store.format import ids
from blackjack.store.history.periods import Period
from blackjack.store.history.quarters import Quarters

_OF_ROUNDS = ("rounds", "staked", "returned", "house_net")
_FREE = free_bet_quarters.c
FREE_BET_FIGURES = {
    "staked": _FREE.staked,
    "returned": _FREE.returned,
    "house_net": _FREE.staked - _FREE.returned,
    "free_bet_cost": _FREE.cost,
}
"""What a row of `free_bet_quarters` adds to each of the summary's tallies."""


class Summary(History):
    def of_game(self, game: str, period: Period) -> dict[str, dict[str, int]]:
        """A game's totals by UTC day, with the same fields as the tallies in Redis."""
        whole, paid = period.whole_days(), adjustments.c

        def rows(table: sa.Table, day: Any, when: Any, **figures: Any) -> tuple[sa.Subquery, list[str]]:
            row, labelled = table.c, (value.label(name) for name, value in figures.items())
            query = sa.select(day.label("day"), row.currency, row.ruleset, *labelled)
            return query.where(row.book == self._book, row.game == game, when).subquery(), [*figures]

        # A round is counted by the house's totals, or by those of the player who banked it.
        def of_players(row: Any) -> dict[str, Any]:
            return {
                "rounds": row.rounds_banked,
                "staked": row.staked,
                "returned": row.returned,
                "house_net": -row.net,
            }

        def of_the_house(row: Any) -> dict[str, Any]:
            return {"rounds": row.rounds}

        midnight = paid.created_at - paid.created_at % DAY_MS
        sources = [rows(adjustments, midnight, paid.created_at.between(*period), adjustments=paid.amount)]
        entered = tournament_quarters.c
        has_money = entered.quarter.between(*period) & HAS_BUY_INS_OR_PRIZES
        money = {"tournament_buy_ins": entered.buy_ins, "tournament_prizes": entered.prizes}
        sources.append(
            rows(tournament_quarters, entered.quarter - entered.quarter % DAY_MS, has_money, **money)
        )
        free = free_bet_quarters.c.quarter
        sources.append(
            rows(free_bet_quarters, free - free % DAY_MS, free.between(*period), **FREE_BET_FIGURES)
        )
        for (days, quarters), figures in ((PLAYER_TOTALS, of_players), (HOUSE_TOTALS, of_the_house)):
            if whole:
                in_days = (days.c.day >= whole[0]) & (days.c.day <= whole[1])
                sources.append(rows(days, days.c.day, in_days, **figures(days.c)))
            for part in period.partial_days():
                day, when = sa.literal(utc_day(part.since)), quarters.c.quarter.between(*part)
                sources.append(rows(quarters, day, when, **figures(quarters.c)))

        def ask(connection: sa.Connection) -> dict[str, dict[str, int]]:
            tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
            for source, names in sources:
                sums, key = Sums(connection, source), (source.c.day, source.c.currency, source.c.ruleset)
                query = sa.select(*key, *(part for name in names for part in sums.of(name))).group_by(*key)
                for row in connection.execute(query):
                    day = row.day if isinstance(row.day, str) else utc_day(row.day)
                    tallies[day].update(
                        {f"{row.currency} {row.ruleset} {name}": total(row, name) for name in names}
                    )
            return {**tallies}

        return self._ask(ask, report=True)

    def quarters(self, day: Period) -> Quarters:
        """The day's totals by quarter of an hour, with the same fields as the tallies in Redis."""

        def ask(connection: sa.Connection) -> Quarters:
            counted: Quarters = defaultdict(Counter)
            for query in self._of_rounds(day):
                for at, currency, ruleset, *amounts in connection.execute(query):
                    for figure, amount in zip(_OF_ROUNDS, amounts, strict=True):
                        counted[at][f"{currency} {ruleset} {figure}"] += int(amount)
            for at, currency, direction, amount in connection.execute(self._of_transfers(day)):
                counted[at][f"{currency} {'deposits' if direction == 'in' else 'withdrawals'}"] = int(amount)
            for at, currency, amount in connection.execute(self._of_grants(day)):
                counted[at][f"{currency} grants"] = int(amount)
            for at, currency, ruleset, amount in connection.execute(self._of_adjustments(day)):
                counted[at][f"{currency} {ruleset} adjustments"] = int(amount)
            for row in connection.execute(self._of_tournaments(day)):
                figures = {"tournament_buy_ins": int(row.buy_ins), "tournament_prizes": int(row.prizes)}
                counted[row.quarter].update(
                    {f"{row.currency} {row.ruleset} {name}": each for name, each in figures.items()}
                )
            for at, currency, ruleset, *amounts in connection.execute(self._of_free_bets(day)):
                for figure, amount in zip(FREE_BET_FIGURES, amounts, strict=True):
                    counted[at][f"{currency} {ruleset} {figure}"] += int(amount)
            return counted

        return self._ask(ask, report=True)

    def _of_rounds(self, day: Period) -> list[sa.Executable]:
        """The queries for the totals of the rounds that ended on this day.

        Short rounds are found by their ids, which begin with the time of opening. Long ones have an index.
        """
        round, part = rounds.c, round_players.c
        key = (quarter_of(round.ended_at), round.currency, round.ruleset)
        # The house gains what the players lose between them. Where one of them banks, that is the rake.
        house_net = -part.net
        sums = (sa.func.sum(each) for each in (part.staked, part.returned, house_net))
        # With a bare id, SQLite would walk the whole range of ids again for each round's players.
        its_players = sa.and_(part.book == round.book, part.round_id == round.id + "")
        query = (
            sa.select(*key, sa.func.count(round.id.distinct()), *sums)
            .join_from(rounds, round_players, its_players)
            .where(round.book == self._book, counts_as_play(rounds), round.ended_at.between(*day))
            .group_by(*key)
        )
        # The range has a margin, since a round on an external wallet gets its id a little before it opens.
        earliest = max(day.since - 2 * LONG_ROUND_MS, 0)
        low, high = (ids.ROUND + ids.time_prefix(at * 1000) for at in (earliest, day.until + 1))
        is_long = round.ended_at - round.created_at > sa.literal_column(str(LONG_ROUND_MS))
        return [query.where(~is_long, round.id >= low, round.id < high), query.where(is_long)]

    def _of_transfers(self, day: Period) -> sa.Executable:
        made = transfers.c
        key = (quarter_of(made.created_at), made.currency, made.direction)
        ours = (made.book == self._book, made.created_at.between(*day))
        return sa.select(*key, sa.func.sum(made.amount)).where(*ours).group_by(*key)

    def _of_adjustments(self, day: Period) -> sa.Executable:
        made = adjustments.c
        key = (quarter_of(made.created_at), made.currency, made.ruleset)
        ours = (made.book == self._book, made.created_at.between(*day))
        return sa.select(*key, sa.func.sum(made.amount)).where(*ours).group_by(*key)

    def _of_tournaments(self, day: Period) -> sa.Executable:
        row = tournament_quarters.c
        return tournament_quarters.select().where(row.book == self._book, row.quarter.between(*day))

    def _of_free_bets(self, day: Period) -> sa.Executable:
        figures = sa.select(_FREE.quarter, _FREE.currency, _FREE.ruleset, *FREE_BET_FIGURES.values())
        return figures.where(_FREE.book == self._book, _FREE.quarter.between(*day))

    def _of_grants(self, day: Period) -> sa.Executable:
        row = ledger_rows.c
        key = (quarter_of(row.at), row.currency)
        ours = (row.source == self.link.source, row.at.between(*day), row.kind == "grant")
        return sa.select(*key, sa.func.sum(row.amount)).where(*ours).group_by(*key)
