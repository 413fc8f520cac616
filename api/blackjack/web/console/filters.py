"""The base of a list's filters. They are sent by GET, so that they are in the URL."""

from collections.abc import Callable
from datetime import date, datetime, time
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from flask import request
from wtforms import DateField, SelectField
from wtforms.validators import Optional

from blackjack.engine.refusal import Refusal
from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.display import zone, zone_named
from blackjack.web.console.fields import any_or_one_of
from blackjack.web.console.forms import ShowsRefusals
from blackjack.web.route import Handler
from blackjack.web.routes.games import list_games

T = TypeVar("T")
PAGE_SIZE = 25
_MEND = "Correct the filters above to see the results."
_MOST_GAMES_OFFERED = 200


def zone_of_days() -> ZoneInfo:
    """The time zone in the URL, or else the reader's. A link then means the same hours to everyone."""
    return zone_named(request.args.get("tz", "")) or zone()


class DayField(DateField):
    """An optional day in `zone_of_days`, as the API wants its first or last moment."""

    def __init__(self, label: str, **kwargs: Any) -> None:
        super().__init__(label, [Optional()], **kwargs)

    @property
    def start(self) -> str | None:
        return self._at(time.min)

    @property
    def end(self) -> str | None:
        # Where the clocks go back at midnight, a day's last hour comes twice.
        return self._at(time.max.replace(fold=1))

    def _at(self, time_of_day: time) -> str | None:
        day: date | None = self.data
        if day is None:
            return None
        return datetime.combine(day, time_of_day, zone_of_days()).isoformat(timespec="milliseconds")


class GameField(SelectField):
    """A choice among the newest games, and the game in the URL if it is not one of them."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__("Game", choices=any_or_one_of({}), default="", validate_choice=False, **kwargs)
        # Bootstrap-Flask styles a field by this name.
        self.type = "SelectField"

    def iter_choices(self) -> Any:
        found = api.part(api.call, list_games, limit=_MOST_GAMES_OFFERED).data
        names = {game["id"]: game["name"] for game in (found["data"] if found else ())}
        if self.data:
            names.setdefault(self.data, self.data)
        self.choices = any_or_one_of(names)
        return super().iter_choices()


class Filters(ShowsRefusals):
    """A list's filters. Name each field as the API does. The macro `filters` shows them."""

    def show(self, refusal: Refusal) -> None:
        if any(flaw["pointer"] in ("/cursor", "/after") for flaw in refusal.facts.get("errors", ())):
            self.form_errors.append("This link to a later page is broken. Press Filter to start again.")
        else:
            super().show(refusal)

    def __init__(self) -> None:
        super().__init__(request.args)

    @property
    def zone(self) -> ZoneInfo:
        return zone_of_days()

    @property
    def has_days(self) -> bool:
        return any(isinstance(field, DayField) for field in self)

    def query(self) -> dict[str, Any]:
        """The API's query. A subclass converts the fields that staff type in another form."""
        return {
            field.name: (field.end if field.name.endswith("until") else field.start)
            if isinstance(field, DayField)
            else field.data
            for field in self
        }

    def page_of(self, handler: Handler, /, **fields: Any) -> api.Part[View]:
        """The page of the list that the URL asks for. The macro `listing` shows it."""
        return self.ask(handler, **{"limit": PAGE_SIZE, "cursor": request.args.get("cursor")} | fields)

    def ask(self, handler: Handler, /, *ids: str, **fields: Any) -> api.Part[View]:
        """The route's answer under these filters."""
        return self.read(lambda _: api.call(handler, *ids, **self.query() | fields))

    def read(self, results: Callable[[Any], T]) -> api.Part[T]:
        """Calls `results` with these filters. What is wrong with one is shown beside it."""
        if not self.validate():
            return api.Part(None, _MEND)

        def attempt() -> T:
            try:
                return results(self)
            except Refusal as refusal:
                if refusal.code in ("validation_failed", *self.advice):
                    self.show(refusal)
                raise

        found = api.part(attempt)
        return api.Part(None, _MEND) if self.errors else found
