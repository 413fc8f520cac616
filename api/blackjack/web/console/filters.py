"""The base of a list's filters. They are sent by GET, so that they are in the URL."""

from datetime import date, datetime, time
from typing import Any

from flask import request
from wtforms import DateField
from wtforms.validators import Optional

from blackjack.engine.refusal import Refusal
from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.display import zone
from blackjack.web.console.fields import TextField
from blackjack.web.console.forms import ShowsRefusals
from blackjack.web.route import Handler

PAGE_SIZE = 25
_MEND = "Correct the filter above to see the list."


class DayField(DateField):
    """An optional day in the reader's zone, as the API wants its first or last moment."""

    def __init__(self, label: str, **kwargs: Any) -> None:
        super().__init__(label, [Optional()], **kwargs)

    @property
    def start(self) -> str | None:
        return self._at(time.min)

    @property
    def end(self) -> str | None:
        return self._at(time.max)

    def _at(self, time_of_day: time) -> str | None:
        day: date | None = self.data
        return datetime.combine(day, time_of_day, zone()).isoformat(timespec="milliseconds") if day else None


class CurrencyField(TextField):
    """A currency's code, which may be typed in lower case."""

    def __init__(self, label: str, **kwargs: Any) -> None:
        super().__init__(label, filters=[lambda code: code and code.upper()], **kwargs)


class Filters(ShowsRefusals):
    """Name each field as the API does. The macro `filters` shows them."""

    def show(self, refusal: Refusal) -> None:
        if any(flaw["pointer"] in ("/cursor", "/after") for flaw in refusal.facts.get("errors", ())):
            self.form_errors.append("This link to a later page is broken. Press Filter to start again.")
        else:
            super().show(refusal)

    def __init__(self) -> None:
        super().__init__(request.args)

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
        """The route's answer under these filters. What is wrong with a filter is shown beside it."""
        if not self.validate():
            return api.Part(None, _MEND)

        def read() -> View:
            try:
                return api.call(handler, *ids, **self.query() | fields)
            except Refusal as refusal:
                if refusal.code in ("validation_failed", *self.advice):
                    self.show(refusal)
                raise

        found = api.part(read)
        return api.Part(None, _MEND) if self.errors else found
