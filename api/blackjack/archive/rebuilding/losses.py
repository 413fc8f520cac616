"""Working out from SQL what players have lost on the day that their loss limits are counting."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from blackjack.archive.schema import (
    Id,
    Whole,
    free_bets,
    player_days,
    round_players,
    rounds,
    tournament_entries,
)
from blackjack.archive.statements import in_slices
from blackjack.engine.bets.loss_limits import LossLimits
from blackjack.engine.views.times import utc_day

_Query = sa.Select[Any]


def counted(
    connection: sa.Connection, limits: Mapping[int, Mapping[str, LossLimits]]
) -> defaultdict[int, dict[str, int]]:
    """Each player's net loss in each currency in which they have limits. Players are given by number."""
    wanted = [
        (player, each.day, max(each.day, each.since), currency, utc_day(each.day))
        for player, theirs in limits.items()
        for currency, each in theirs.items()
    ]
    lost: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for some in in_slices(wanted):
        numbers = (sa.column(name, Whole) for name in ("player", "midnight", "since"))
        texts = (sa.column(name, Id) for name in ("currency", "day"))
        limited = sa.values(*numbers, *texts).data(some).cte("limited")
        nets = (_of_rounds(limited), _sum(_of_free_bets(limited)), _sum(_of_tournaments(limited)))
        query = sa.select(limited.c.player, limited.c.currency, *nets)
        for player, currency, *amounts in connection.execute(query):
            lost[player][currency] = -sum(int(each or 0) for each in amounts)
    return lost


def _sum(amounts: _Query) -> sa.ScalarSelect[Any]:
    return amounts.with_only_columns(sa.func.sum(*amounts.selected_columns)).scalar_subquery()


def _of_rounds(limited: sa.CTE) -> sa.ColumnElement[Any]:
    limit, day, part, round = limited.c, player_days.c, round_players.c, rounds.c
    by_days = sa.select(day.net).where(
        day.player == limit.player, day.currency == limit.currency, day.day >= limit.day
    )
    by_rounds = (
        sa.select(part.net)
        .join_from(round_players, rounds, sa.and_(round.book == part.book, round.id == part.round_id))
        .where(part.player == limit.player, round.currency == limit.currency)
        .where(round.ended_at >= limit.since, round.free_bet.is_(None))
    )
    # On the day of a player's first limit, only the rounds that ended after it count.
    played_on_first_day = sa.and_(limit.since > limit.midnight, by_days.exists())
    return sa.case((played_on_first_day, _sum(by_rounds)), else_=_sum(by_days))


def _of_free_bets(limited: sa.CTE) -> _Query:
    """The net results of the player's rounds of free bets, which are in none of their totals.

    A grant changes whenever one of its rounds ends, so grants that have not changed are skipped.
    """
    limit, grant, round, part = limited.c, free_bets.c, rounds.c, round_players.c
    return (
        sa.select(part.net)
        .join_from(free_bets, rounds, sa.and_(round.book == grant.book, round.free_bet == grant.reference))
        .join(round_players, sa.and_(part.book == round.book, part.round_id == round.id))
        .where(grant.player == limit.player, grant.currency == limit.currency)
        .where(grant.changed_at >= limit.since, round.ended_at >= limit.since)
    )


def _of_tournaments(limited: sa.CTE) -> _Query:
    limit, entry = limited.c, tournament_entries.c
    return sa.select(entry.prize + entry.refund - entry.buy_in).where(
        entry.player == limit.player, entry.currency == limit.currency, entry.settled_at >= limit.since
    )
