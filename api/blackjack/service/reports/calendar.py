"""The hours, days, weeks and months of a time zone, as periods that the totals can count exactly."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Literal, NamedTuple, TypeAlias

from blackjack.service.reports.periods import period_asked
from blackjack.store.history.periods import LATEST, QUARTER_MS, Period

Unit: TypeAlias = Literal["hour", "day", "week", "month"]
Bound: TypeAlias = int | date | None
"""A time in milliseconds, a day of the zone, or no bound."""

_HOUR_MS = 4 * QUARTER_MS


class NamedPeriod(NamedTuple):
    name: str
    period: Period


def local_period_asked(since: Bound, until: Bound, zone: tzinfo) -> Period:
    if isinstance(since, date):
        since = _start_of(since, zone)
    if isinstance(until, date):
        until = LATEST if until == date.max else max(_start_of(until + timedelta(days=1), zone) - 1, 0)
    return period_asked(since, until)


def periods_with(times: Iterable[int], by: Unit, zone: tzinfo, within: Period) -> Iterator[NamedPeriod]:
    """The periods in which these ascending times fall, each cut to fit `within`."""
    reached = -1
    for at in times:
        if at > reached:
            name, (since, reached) = period_at(at, by, zone)
            yield NamedPeriod(name, Period(max(since, within.since), min(reached, within.until)))


def period_at(at: int, by: Unit, zone: tzinfo) -> NamedPeriod:
    """The hour, day, week or month in which a time falls. A week begins on Monday."""
    if by == "hour":
        return _hour_at(at, zone)
    day = _local(at, zone).date()
    if by == "month":
        first = day.replace(day=1)
        name, following = first.isoformat()[:7], (first + timedelta(days=31)).replace(day=1)
    else:
        first = day - timedelta(days=day.weekday() if by == "week" else 0)
        name, following = first.isoformat(), first + timedelta(days=7 if by == "week" else 1)
    return NamedPeriod(name, Period(_start_of(first, zone), _start_of(following, zone) - 1))


def _hour_at(at: int, zone: tzinfo) -> NamedPeriod:
    """The hour in which a time falls. Its name has the UTC offset, since clock changes repeat an hour."""
    local = _local(at, zone)
    start = at - at % 1000 - (local.minute * 60 + local.second) * 1000
    # Some zones change their clocks within an hour. Each offset then has a part of it.
    quarters = [
        each
        for each in range(start, start + _HOUR_MS, QUARTER_MS)
        if _local(each, zone).utcoffset() == local.utcoffset()
    ]
    name = f"{local:%Y-%m-%dT%H}:00:00{local.isoformat()[19:]}"
    return NamedPeriod(name, Period(quarters[0], quarters[-1] + QUARTER_MS - 1))


def _local(at: int, zone: tzinfo) -> datetime:
    return datetime.fromtimestamp(at // 1000, zone)


def _start_of(day: date, zone: tzinfo) -> int:
    """The first moment of a day in the zone. If the clocks skip midnight, it is the moment of the change."""
    at = int(datetime.combine(day, time(), zone).timestamp()) * 1000
    # Until the 1970s some zones were at odd offsets. No history is that old.
    return max(at - at % QUARTER_MS, 0)
