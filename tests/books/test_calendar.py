"""The hours, days, weeks and months of a time zone."""

from datetime import date
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from blackjack.service.reports.calendar import local_period_asked, period_at, periods_with
from blackjack.store.history.periods import LATEST, QUARTER_MS, Period
from tests.support.calendar import ms

HOUR_MS = 4 * QUARTER_MS


@pytest.mark.parametrize(
    ("zone", "by", "at", "name", "start", "hours"),
    [
        ("Asia/Kathmandu", "day", "2020-01-30T18:15", "2020-01-31", "2020-01-30T18:15", 24),
        ("Asia/Kathmandu", "day", "2020-01-30T18:14", "2020-01-30", "2020-01-29T18:15", 24),
        ("Asia/Kathmandu", "hour", "2020-01-30T18:14", "2020-01-30T23:00:00+05:45", "2020-01-30T17:15", 1),
        ("Europe/London", "day", "2020-03-29T12:00", "2020-03-29", "2020-03-29T00:00", 23),
        ("Europe/London", "day", "2020-10-25T12:00", "2020-10-25", "2020-10-24T23:00", 25),
        ("Europe/London", "hour", "2020-10-25T00:30", "2020-10-25T01:00:00+01:00", "2020-10-25T00:00", 1),
        ("Europe/London", "hour", "2020-10-25T01:30", "2020-10-25T01:00:00+00:00", "2020-10-25T01:00", 1),
        ("Europe/London", "week", "2020-10-25T23:59", "2020-10-19", "2020-10-18T23:00", 169),
        ("America/Santiago", "day", "2020-09-06T12:00", "2020-09-06", "2020-09-06T04:00", 23),
        ("America/Havana", "day", "2020-11-01T05:30", "2020-11-01", "2020-11-01T04:00", 25),
        ("UTC", "week", "2021-01-01T00:00", "2020-12-28", "2020-12-28T00:00", 168),
        ("UTC", "month", "2020-02-29T23:59", "2020-02", "2020-02-01T00:00", 29 * 24),
        ("Pacific/Kiritimati", "month", "2020-12-31T10:00", "2021-01", "2020-12-31T10:00", 31 * 24),
    ],
)
def test_a_time_falls_in_its_period(zone, by, at, name, start, hours):
    since = ms(f"{start}Z")
    assert period_at(ms(f"{at}Z"), by, ZoneInfo(zone)) == (name, (since, since + hours * HOUR_MS - 1))


@pytest.mark.parametrize("by", ["hour", "day", "week", "month"])
@pytest.mark.parametrize(
    "zone", ["Australia/Lord_Howe", "Pacific/Chatham", "America/Santiago", "America/Havana"]
)
def test_a_years_periods_have_no_gap_no_overlap_and_names_of_their_own(zone, by):
    year = Period(ms("2020-01-01T00:00Z"), ms("2021-01-01T00:00Z") - 1)
    named = list(periods_with(range(*year, QUARTER_MS), by, ZoneInfo(zone), year))
    assert (named[0].period.since, named[-1].period.until) == year
    assert all(one.period.until + 1 == other.period.since for one, other in pairwise(named))
    assert len({each.name for each in named}) == len(named)


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Etc/GMT+12", "Africa/Monrovia"])
def test_the_first_and_the_last_day_of_the_calendar_bound_nothing(zone):
    assert local_period_asked(date.min, date.max, ZoneInfo(zone)) == (0, LATEST)
    assert local_period_asked(date.max, date.min, ZoneInfo(zone)).until == 0
