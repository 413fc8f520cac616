"""Which leaderboards are stored, who is on them, and how their values are stored."""

from calendar import monthrange
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive.schema import FOREVER, players, protections, standings
from blackjack.engine.bets.loss_limits import DAY_MS
from blackjack.store.history.periods import Period

MEASURES = ("net", "rounds", "best_round")
EVERY_GAME = ""
TOO_LARGE = 2**63 - 1
"""Stored in place of a value that does not fit 64 bits. It sorts first, where every reader can see it."""
KEPT_AFTER_END_MS = 60_000
"""A board outlives its period by this long, for the requests that were under way when the period ended."""
_BAND_BITS = 8


class Board(NamedTuple):
    currency: str
    game: str
    since: int
    until: int


@lru_cache(maxsize=128)
def periods_of(day_start: int) -> tuple[Period, ...]:
    """The periods that have boards and contain a UTC day: that day, its week, its month, and all time."""
    date = datetime.fromtimestamp(day_start // 1000, UTC)
    monday, first = day_start - date.weekday() * DAY_MS, day_start - (date.day - 1) * DAY_MS
    return (
        Period.day_of(day_start),
        Period(monday, monday + 7 * DAY_MS - 1),
        Period(first, first + monthrange(date.year, date.month)[1] * DAY_MS - 1),
        Period(),
    )


def stored_period(asked: Period, now: int) -> Period | None:
    """The stored period that has the same rounds as `asked`, if any. All ends in the future are alike."""
    current = periods_of(Period.day_of(now).since)
    return next((each for each in current if each.since == asked.since and asked.until >= now), None)


def sort_key(measure: str) -> sa.Column[Any]:
    """The column of `standings` that holds minus the measure."""
    return standings.c[f"minus_{measure}"]


def is_on(board: int) -> sa.ColumnElement[bool]:
    """The condition for a board's rows of `standings`.

    PostgreSQL's statistics make a new day's board look empty, and it would then read the whole board through
    any index. The subquery hides the number, so that it plans for a board of the usual size.
    """
    return standings.c.board == sa.select(sa.literal(board, sa.BigInteger)).scalar_subquery()


def band_of(key: int) -> int:
    """The lowest sort key in the band that `key` is counted in.

    A key below 256 has a band of its own, and a band of larger keys is under 1% wide. So a board has a few
    thousand bands at most, and a rank is the sum of the earlier bands plus a short count within one.
    """
    spare_bits = max(abs(key).bit_length() - _BAND_BITS, 0)
    return key >> spare_bits << spare_bits


def with_protections(rows: sa.FromClause) -> sa.Join:
    """Joins each player's protections to `rows`, which must include the table `players`."""
    theirs = sa.and_(protections.c.book == players.c.book, protections.c.player == players.c.number)
    return rows.outerjoin(protections, theirs)


def hidden_until() -> sa.ColumnElement[int]:
    """For a row of `with_protections`: when the player may next be on a board, or 0."""
    suspended = sa.func.coalesce(protections.c.suspended_until, 0)
    excluded = sa.func.coalesce(protections.c.excluded_until, 0)
    is_erased = sa.or_(players.c.erased_at.is_not(None), protections.c.erasure_asked_at.is_not(None))
    return sa.case(
        (is_erased, sa.literal(FOREVER, sa.BigInteger)), (suspended > excluded, suspended), else_=excluded
    )
