"""The filters that every report has, such as its days and its time zone."""

from datetime import date, datetime, timedelta
from typing import Any

from wtforms import SelectField, ValidationError

from blackjack.web.console import api
from blackjack.web.console.display import zone
from blackjack.web.console.fields import choices_from
from blackjack.web.console.filters import DayField, Filters
from blackjack.web.console.screens.signing_in import ZONES

_EARLIEST, _LATEST = date(2000, 1, 1), date(2999, 12, 31)


class Days(Filters):
    """A report's days and time zone.

    This month by default. The zone is in the URL too, so a link gives everyone the same figures.
    """

    advice = {
        "/since": "That is too much for one report. Pick fewer days, longer periods or one currency.",
        "/currency": "Type a currency as it is shown here, such as GOLD.",
    }

    since = DayField("From")
    until = DayField("To")
    tz = SelectField(
        "Time zone", choices=choices_from({each: each for each in ZONES}), default=lambda: zone().key
    )

    def __init__(self) -> None:
        super().__init__()
        if not (self.since.raw_data or self.until.raw_data):
            self.since.data, self.until.data = self.presets()["This month"]

    def query(self) -> dict[str, Any]:
        """The reports' routes take the days themselves, with their zone."""
        return {field.name: field.data for field in self}

    def presets(self) -> dict[str, tuple[date, date]]:
        return presets_on(datetime.now(self.zone).date())

    def validate_since(self, field: DayField) -> None:
        if field.data and not _EARLIEST <= field.data <= _LATEST:
            raise ValidationError("Check the year.")

    def validate_until(self, field: DayField) -> None:
        self.validate_since(field)
        if field.data and self.since.data and field.data < self.since.data:
            raise ValidationError("Pick a day that is not before the first.")

    def moments(self) -> dict[str, str | None]:
        """The first and the last moment, for the routes that take no zone."""
        return {"since": self.since.start, "until": self.until.end}

    def file_name(self, report: str) -> str:
        mode = "" if api.session().caller.book.live else "test-"
        return f"{mode}{report}-{self.since.data or 'start'}-to-{self.until.data or 'now'}.csv"


def presets_on(today: date) -> dict[str, tuple[date, date]]:
    first = today.replace(day=1)
    yesterday, end_of_last = today - timedelta(days=1), first - timedelta(days=1)
    following = (first + timedelta(days=31)).replace(day=1)
    return {
        "Today": (today, today),
        "Yesterday": (yesterday, yesterday),
        "Last 7 days": (today - timedelta(days=6), today),
        "This month": (first, following - timedelta(days=1)),
        "Last month": (end_of_last.replace(day=1), end_of_last),
    }


def period_field() -> SelectField:
    choices = choices_from({unit: unit.capitalize() for unit in ("hour", "day", "week", "month")})
    return SelectField("A row for each", choices=choices, default="day")
