"""What every report is asked for by: its days, its time zone, and so on."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from wtforms import DateField, SelectField, ValidationError
from wtforms.validators import Optional

from blackjack.engine.refusal import Refusal
from blackjack.web.console import api
from blackjack.web.console.display import zone
from blackjack.web.console.fields import TextField
from blackjack.web.console.filters import Filters
from blackjack.web.console.screens.signing_in import ZONES
from blackjack.web.routes.games import list_games

T = TypeVar("T")
_MEND = "Correct the choices above to see the report."
_EARLIEST, _LATEST = date(2000, 1, 1), date(2999, 12, 31)


class Days(Filters):
    """This month by default. The zone is in the URL too, so a link gives everyone the same figures."""

    advice = {
        "/since": "That is too much for one report. Pick fewer days, longer periods or one currency.",
        "/currency": "Type a currency as it is shown here, such as GOLD.",
    }

    since = DateField("From", [Optional()])
    until = DateField("To", [Optional()])
    tz = SelectField("Time zone", choices=[(each, each) for each in ZONES], default=lambda: zone().key)

    def __init__(self) -> None:
        super().__init__()
        if not (self.since.raw_data or self.until.raw_data):
            self.since.data, self.until.data = self.presets()["This month"]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.tz.data) if self.tz.data in ZONES else zone()

    def presets(self) -> dict[str, tuple[date, date]]:
        return presets_on(datetime.now(self.zone).date())

    def validate_since(self, field: DateField) -> None:
        if field.data and not _EARLIEST <= field.data <= _LATEST:
            raise ValidationError("Check the year.")

    def validate_until(self, field: DateField) -> None:
        self.validate_since(field)
        if field.data and self.since.data and field.data < self.since.data:
            raise ValidationError("Pick a day that is not before the first.")

    def moments(self) -> dict[str, str]:
        """The first and the last moment, for the routes that take no zone."""
        ends = {"since": (self.since.data, time.min), "until": (self.until.data, time.max.replace(fold=1))}
        return {
            name: datetime.combine(day, at, self.zone).isoformat(timespec="milliseconds")
            for name, (day, at) in ends.items()
            if day
        }

    def file_name(self, report: str) -> str:
        mode = "" if api.session().caller.book.live else "test-"
        return f"{mode}{report}-{self.since.data or 'start'}-to-{self.until.data or 'now'}.csv"

    def read(self, report: Callable[[Any], T]) -> api.Part[T]:
        """Calls `report` with these choices. What is wrong with one is shown beside it."""

        def ask() -> T:
            try:
                return report(self)
            except Refusal as refusal:
                if refusal.code == "validation_failed":
                    self.show(refusal)
                raise

        found = api.part(ask) if self.validate() else None
        return api.Part(None, _MEND) if found is None or self.errors else found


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
    choices = [(unit, unit.capitalize()) for unit in ("hour", "day", "week", "month")]
    return SelectField("A row for each", choices=choices, default="day")


def currency_field() -> TextField:
    return TextField("Currency", filters=[lambda typed: typed and typed.upper()])


class GameField(SelectField):
    """The newest games by name, and whichever the URL names."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__("Game", default="", validate_choice=False, **kwargs)
        # Bootstrap-Flask styles a field by this name.
        self.type = "SelectField"

    def iter_choices(self) -> Any:
        found = api.part(api.call, list_games, limit=200).data
        names = {game["id"]: game["name"] for game in (found["data"] if found else ())}
        if self.data:
            names.setdefault(self.data, self.data)
        self.choices = [("", "All"), *sorted(names.items(), key=lambda choice: choice[1].casefold())]
        return super().iter_choices()
