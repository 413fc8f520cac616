"""Working out the daily summary's tallies from SQL's totals, as the commits had added them up in Redis."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from blackjack.archive.queries.summary import FREE_BET_FIGURES
from blackjack.archive.schema import (
    adjustments,
    free_bet_quarters,
    house_quarters,
    ledger_quarters,
    player_quarters,
    revenue_quarters,
    tournament_quarters,
    transfers,
)
from blackjack.archive.writing.totals import quarter_of
from blackjack.store.history.quarters import Quarters

_Part = tuple[tuple[str, ...], sa.Select[Any]]
"""A query, and how to name the field of each of its sums. A name is formatted with the row."""


def span(connection: sa.Connection, book: str) -> tuple[int, int] | None:
    """The first and the last quarter of an hour that has any total."""
    ends = [
        connection.scalar(sa.select(end(table.c.quarter)).where(table.c.book == book))
        for table in (ledger_quarters, revenue_quarters, free_bet_quarters, tournament_quarters)
        for end in (sa.func.min, sa.func.max)
    ]
    known = [each for each in ends if each is not None]
    return (min(known), max(known)) if known else None


def between(connection: sa.Connection, book: str, since: int, before: int) -> Quarters:
    """The tally of each quarter of an hour in that period."""
    quarters: Quarters = defaultdict(Counter)
    for fields, query in _parts(book, since, before):
        for row in connection.execute(query):
            for field, amount in zip(fields, row[-len(fields) :], strict=True):
                if amount:
                    quarters[row[0]][field.format(*row)] += int(amount)
    return quarters


def ledger_totals(connection: sa.Connection, book: str, kind: str) -> dict[str, int]:
    """By currency, what the rows of that kind came to over all time. Those of rounds are left out."""
    total = ledger_quarters.c
    query = sa.select(total.currency, sa.func.sum(total.amount)).where(
        total.book == book, total.kind == kind, ~total.of_round
    )
    return {currency: int(amount) for currency, amount in connection.execute(query.group_by(total.currency))}


def _parts(book: str, since: int, before: int) -> Iterator[_Part]:
    """Each query gives a quarter, a currency, perhaps a rule set, and then its sums."""

    def summed(table: sa.Table, key: tuple[str, ...], *sums: sa.ColumnElement[Any]) -> sa.Select[Any]:
        time = table.c.quarter if "quarter" in table.c else table.c.created_at
        groups = (time if "quarter" in table.c else quarter_of(time), *(table.c[name] for name in key))
        query = sa.select(*groups, *map(sa.func.sum, sums)).group_by(*groups)
        return query.where(table.c.book == book, time >= since, time < before)

    of_ruleset, player, revenue = ("currency", "ruleset"), player_quarters.c, revenue_quarters.c
    played = sa.select(revenue.currency).where(
        revenue.book == book, revenue.quarter >= since, revenue.quarter < before
    )
    # A round is counted once: by the house if it banked, or else by its banker.
    yield ("{1} {2} rounds",), summed(house_quarters, of_ruleset, house_quarters.c.rounds)
    of_players = summed(
        player_quarters, of_ruleset, player.rounds_banked, player.staked, player.returned, -player.net
    )
    fields = ("{1} {2} rounds", "{1} {2} staked", "{1} {2} returned", "{1} {2} house_net")
    yield fields, of_players.where(player.currency.in_(played))
    of_free_bets = summed(free_bet_quarters, of_ruleset, *FREE_BET_FIGURES.values())
    yield tuple("{1} {2} " + name for name in FREE_BET_FIGURES), of_free_bets
    yield ("{1} {2} adjustments",), summed(adjustments, of_ruleset, adjustments.c.amount)
    entered = tournament_quarters.c
    of_tournaments = summed(tournament_quarters, of_ruleset, entered.buy_ins, entered.prizes)
    yield ("{1} {2} tournament_buy_ins", "{1} {2} tournament_prizes"), of_tournaments
    for field, direction in (("{1} deposits", "in"), ("{1} withdrawals", "out")):
        moved = summed(transfers, ("currency",), transfers.c.amount)
        yield (field,), moved.where(transfers.c.direction == direction)
    granted = summed(ledger_quarters, ("currency",), ledger_quarters.c.amount)
    yield ("{1} grants",), granted.where(ledger_quarters.c.kind == "grant")
