"""How pages show amounts, times and names. Templates get these as filters."""

from datetime import MAXYEAR, UTC, datetime
from zoneinfo import ZoneInfo

from flask import request
from markupsafe import Markup
from marshmallow import ValidationError

from blackjack.web.console import cookies
from blackjack.web.console.amounts import in_chips, units_per_chip
from blackjack.web.schemas.time_zones import Zone


def zone() -> ZoneInfo:
    """The time zone that the reader has picked."""
    return zone_named(request.cookies.get(cookies.ZONE, "UTC")) or ZoneInfo("UTC")


def zone_named(name: str) -> ZoneInfo | None:
    try:
        found: ZoneInfo = Zone("").deserialize(name)
    except ValidationError:
        return None
    return found


def now() -> datetime:
    return datetime.now(zone())


def chips(units: int, currency: str, signed: bool = False) -> str:
    """Such as `12.5 GOLD`. With `signed`, a gain has a plus."""
    sign = "+" if signed and units > 0 else ""
    return f"{sign}{in_chips(units, units_per_chip(currency))} {currency}"


def chips_and_units(units: int, currency: str) -> str:
    """For a question that is about to move money, where there must be no doubt."""
    amount = chips(units, currency)
    return amount if " units of " in amount else f"{amount} chips ({units:,} units)"


def time_text(at: str) -> str:
    """One of the API's times, in the reader's zone."""
    moment = datetime.fromisoformat(at)
    # The zone's offset could carry the last day that Python knows into the year 10000.
    local = moment.astimezone(zone() if moment.year < MAXYEAR else UTC)
    return f"{local.day} {local:%b %Y, %H:%M:%S %Z}"


def when(at: str | None) -> Markup:
    return Markup('<time datetime="{}">{}</time>').format(at, time_text(at)) if at else Markup()


def duration(seconds: int) -> str:
    """Such as `3 hours`, rounded down."""
    count, unit = next(
        (seconds // size, unit)
        for size, unit in ((3600, "hour"), (60, "minute"), (1, "second"))
        if seconds >= size or size == 1
    )
    return f"{count:,} {unit}{'' if count == 1 else 's'}"


def words(name: str) -> str:
    """One of the API's names, such as `banker_quit`, as ordinary words."""
    return name.replace("_", " ")


def percent(fraction: float) -> str:
    return f"{fraction:.3%}"


FILTERS = {
    "duration": duration,
    "percent": percent,
    "chips": chips,
    "when": when,
    "words": words,
    "grouped": "{:,}".format,
}
GLOBALS = {"zone": zone}
