"""Form fields that turn what staff type into what the API takes."""

from collections.abc import Callable, Mapping
from datetime import MAXYEAR, UTC, datetime
from typing import Any

from wtforms import DateTimeLocalField, SelectChoice, StringField
from wtforms.validators import InputRequired, Optional, StopValidation, ValidationError

from blackjack.web.console.amounts import parse_chips, units_per_chip
from blackjack.web.console.display import now, zone

_LATEST = datetime(MAXYEAR, 12, 30, tzinfo=UTC)


def choices_from(labels: Mapping[Any, str]) -> list[SelectChoice]:
    """The choices of a list or of a set of buttons, from the label of each value."""
    return [SelectChoice(str(value), label) for value, label in labels.items()]


def any_or_one_of(labels: Mapping[str, str]) -> list[SelectChoice]:
    """A filter's choices: "Any", and then the labels in alphabetical order."""
    return choices_from({"": "Any"} | dict(sorted(labels.items(), key=lambda each: each[1].casefold())))


class TextField(StringField):
    """Stray spaces are dropped, and an empty field is None."""

    def process_formdata(self, valuelist: list[Any]) -> None:
        if valuelist:
            self.data = valuelist[0].strip() or None


class KeptTextField(TextField):
    """A field for stored text, which stays exactly as it was unless it is edited.

    A form drops outer spaces and line breaks, and that must not count as an edit.
    """

    @staticmethod
    def as_sent(stored: str) -> str:
        """What comes back from a field that was given this text and left alone."""
        return stored.translate({ord("\r"): None, ord("\n"): None, 0: "\ufffd"}).strip()

    def or_kept(self, stored: str) -> str:
        typed = self.data or ""
        return stored if self.as_sent(typed) == self.as_sent(stored) else typed


class CurrencyField(TextField):
    """A currency's code, which may be typed in lower case."""

    def __init__(self, label: str, validators: Any = None, **kwargs: Any) -> None:
        super().__init__(label, validators, filters=[lambda code: code and code.upper()], **kwargs)


class ChipsField(TextField):
    """An amount typed in chips. Once the form is valid, `units` has it as the API wants it, or None.

    `per_chip` is given the form. By default it looks at the form's `currency` field.
    """

    def __init__(self, label: str, per_chip: Callable[[Any], int] | None = None, **kwargs: Any) -> None:
        super().__init__(label, render_kw={"inputmode": "decimal", "autocomplete": "off"}, **kwargs)
        self._per_chip = per_chip or (lambda form: units_per_chip(form.currency.data or ""))
        self.units: int | None = None

    def pre_validate(self, form: Any) -> None:
        try:
            self.units = parse_chips(self.data, self._per_chip(form)) if self.data else None
        except ValueError as error:
            raise StopValidation(str(error)) from None


class TimeField(DateTimeLocalField):
    """A time in the reader's zone, which may be left out. `rfc3339` has it as the API wants it, or None."""

    def __init__(self, label: str, validators: Any = None, **kwargs: Any) -> None:
        super().__init__(
            f"{label} ({zone().key})",
            validators or [Optional()],
            format=["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"],
            **kwargs,
        )

    def process_data(self, value: Any) -> None:
        """The field can start with one of the API's times."""
        self.data = value
        if isinstance(value, str):
            # The zone's offset could carry the last day that Python knows into the year 10000.
            self.data = min(datetime.fromisoformat(value), _LATEST).astimezone(zone())

    @property
    def rfc3339(self) -> str | None:
        typed: datetime | None = self.data
        return typed.replace(tzinfo=zone()).isoformat() if typed else None


class DeadlineField(TimeField):
    """A time that must be given, and must be in the future."""

    def __init__(self, label: str, **kwargs: Any) -> None:
        super().__init__(label, [InputRequired("Pick a day and a time."), _in_the_future], **kwargs)


def _in_the_future(form: Any, time: TimeField) -> None:
    if time.data and time.data.replace(tzinfo=zone()) <= now():
        raise ValidationError("Pick a time in the future.")
