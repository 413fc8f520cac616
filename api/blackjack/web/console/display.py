"""How pages show amounts, times and names. Templates get these as filters."""

from datetime import MAXYEAR, MINYEAR, UTC, datetime
from zoneinfo import ZoneInfo

from flask import request
from markupsafe import Markup
from marshmallow import ValidationError

from blackjack.engine.views.view import View
from blackjack.web.console import cookies
from blackjack.web.console.amounts import TournamentChips, counted_in, in_chips, its_chips, units_per_chip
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


def chips(units: int, currency: str | TournamentChips, signed: bool = False) -> str:
    """Such as `12.5 GOLD`. With `signed`, a gain has a plus."""
    sign = "+" if signed and units > 0 else ""
    name = "tournament chips" if isinstance(currency, TournamentChips) else currency
    return f"{sign}{in_chips(units, units_per_chip(currency))} {name}"


def stack(units: int, tournament: View) -> str:
    """A number of a tournament's chips, for a column whose heading says what they are."""
    return in_chips(units, its_chips(tournament).per_chip).removesuffix(" of")


def chips_and_units(units: int, currency: str) -> str:
    """An amount in both chips and units, for a confirmation before money moves."""
    amount = chips(units, currency)
    return amount if " units of " in amount else f"{amount} chips ({units:,} units)"


def chips_and_units_in(units: int, game: View) -> str:
    """Like `chips_and_units`, and adds what the game's players see if its chip has another size."""
    currency, own = game["currency"], game["rules"]["units_per_chip"]
    if own == units_per_chip(currency):
        return chips_and_units(units, currency)
    seen = f"{in_chips(units, own)} {currency}"
    return f"{chips(units, currency)} chips ({units:,} units, which this game shows as {seen})"


def time_text(at: str) -> str:
    """One of the API's times, in the reader's zone."""
    moment = datetime.fromisoformat(at)
    # The zone's offset could carry the first or the last day that Python knows out of its range.
    local = moment.astimezone(zone() if MINYEAR < moment.year < MAXYEAR else UTC)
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
    return counted(count, unit)


def counted(number: int, noun: str) -> str:
    """Such as `1 round` or `1,200 rounds`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def words(name: str) -> str:
    """One of the API's names, such as `banker_quit`, as ordinary words."""
    return name.replace("_", " ")


def percent(fraction: float) -> str:
    return f"{fraction:.3%}"


FILTERS = {
    "duration": duration,
    "percent": percent,
    "chips": chips,
    "its_chips": its_chips,
    "stack": stack,
    "counted": counted,
    "counted_in": counted_in,
    "when": when,
    "words": words,
    "grouped": "{:,}".format,
}
GLOBALS = {"zone": zone}
