"""The periods that reports can count exactly.

Totals are kept for each UTC day, and for each quarter of an hour, since every time zone's day starts on one.
A period is then its whole days, and the quarters of at most two days that it covers in part.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from blackjack.engine.bets.loss_limits import DAY_MS
from blackjack.engine.views.times import utc_day

QUARTER_MS = 15 * 60 * 1000
LATEST = 253_402_300_799_999
"""The last millisecond of the year 9999."""
LONGEST_COMMIT_MS = 60_000
"""A commit is tallied at the time of its read, which may be this long before its time in the ledger."""


def quarter_of(at: int) -> int:
    """The key of the total that a time is counted in, which is the earliest time in that total.

    The first millisecond of a quarter has a total of its own, because an `until` of 10:00:00 includes
    that millisecond and none of the rest.
    """
    return at - at % QUARTER_MS + (at % QUARTER_MS > 0)


def midnight_of(day: str) -> int:
    """When a UTC day, such as `2030-01-31`, begins."""
    return int(datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp()) * 1000


class Period(NamedTuple):
    """The times from `since` to `until`, both included."""

    since: int = 0
    until: int = LATEST

    @classmethod
    def day_of(cls, at: int) -> "Period":
        start = at - at % DAY_MS
        return cls(start, start + DAY_MS - 1)

    def whole_days(self) -> tuple[str, str] | None:
        """The first and the last of the UTC days that the period covers from start to end."""
        start, end = self.since + -self.since % DAY_MS, self.until + 1 - (self.until + 1) % DAY_MS
        return (utc_day(start), utc_day(end - 1)) if start < end else None

    def partial_days(self) -> list["Period"]:
        """The parts of the period that lie in a UTC day which it does not cover in full. At most two."""
        days = sorted({Period.day_of(self.since), Period.day_of(self.until)})
        parts = [Period(max(day.since, self.since), min(day.until, self.until)) for day in days]
        return [part for part in parts if part not in days and part.since <= part.until]


class Search(NamedTuple):
    """Which rounds to count. None means every currency, every rule set, or every game."""

    period: Period
    currencies: Sequence[str] | None = None
    rulesets: Sequence[str] | None = None
    games: Sequence[str] | None = None
