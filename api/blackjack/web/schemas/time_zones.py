"""Input fields for a time zone, and for days that are meant in it."""

from datetime import date
from difflib import get_close_matches
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from marshmallow import ValidationError, fields

from blackjack.web.schemas.fields import Moment


@cache
def _zone_names() -> dict[str, str]:
    """The time zones' names, keyed by their lower case. `localtime` is left out: it varies by server."""
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


class Zone(fields.Field[ZoneInfo]):
    def __init__(self, description: str) -> None:
        super().__init__(metadata={"description": description, "type": "string"})

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> ZoneInfo:
        names, given = _zone_names(), str(value)[:50].lower()
        if given in names:
            return ZoneInfo(names[given])
        nearest = get_close_matches(given, names, n=1)
        hint = f" Did you mean {names[nearest[0]]}?" if nearest else ""
        raise ValidationError(f"Give an IANA time zone, such as Europe/London or UTC.{hint}")


class DayOrMoment(fields.Field[date | int]):
    """A day, left as a date since its zone is another field's, or an RFC 3339 time as milliseconds."""

    def __init__(self, description: str) -> None:
        super().__init__(metadata={"description": description, "type": "string"})

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> date | int:
        try:
            at = Moment("").deserialize(value)
        except ValidationError:
            raise ValidationError("Give a day, as 2030-01-31, or a time, as 2030-01-31T18:00:00Z.") from None
        return at if ":" in value else date.fromisoformat(value)
