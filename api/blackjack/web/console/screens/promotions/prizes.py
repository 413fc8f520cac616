"""A tournament's prizes: as staff type them, and what they come to with so many entrants."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from wtforms import TextAreaField
from wtforms.validators import StopValidation

from blackjack.engine.views.view import View
from blackjack.service.promotions.tournaments.managing import MOST_PRIZES
from blackjack.service.promotions.tournaments.prizes import WHOLE_POOL, preview
from blackjack.web.console.amounts import parse_chips

ENTRANTS_PREVIEWED = (2, 10, 100, 1000)
_PLACE = r"([0-9]{1,9})(?:st|nd|rd|th)?"
_WITH_PLACES = re.compile(rf"{_PLACE}(?: *(?:-|\N{{EN DASH}}|to) *{_PLACE})? *[:\t](.*)", re.IGNORECASE)
_PERCENT = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?) *%")


class PrizesField(TextAreaField):
    """A line for each place or run of places. Once the form is valid, `prizes` has them for the API."""

    def __init__(self, label: str, per_chip: Callable[[Any], int], **kwargs: Any) -> None:
        super().__init__(label, render_kw={"rows": 5, "spellcheck": "false"}, **kwargs)
        # Bootstrap-Flask styles a field by this name.
        self.type = "TextAreaField"
        self._per_chip = per_chip
        self.prizes: list[View] = []

    def pre_validate(self, form: Any) -> None:
        try:
            self.prizes = parse_prizes(self.data or "", self._per_chip(form))
        except ValueError as error:
            raise StopValidation(str(error)) from None


def parse_prizes(text: str, per_chip: int) -> list[View]:
    """Reads the typed prizes. Raises `ValueError`, with advice that names the line."""
    prizes: list[View] = []
    for number, line in enumerate(text.splitlines(), 1):
        try:
            prizes += _prizes_in(line.strip(), len(prizes) + 1, per_chip) if line.strip() else []
        except ValueError as error:
            raise ValueError(f"Line {number}: {error}") from None
    if (shares := sum(prize.get("pool_basis_points", 0) for prize in prizes)) > WHOLE_POOL:
        raise ValueError(f"The shares add up to {as_percent(shares)} of the pool. Give out 100% at most.")
    return prizes


def _prizes_in(line: str, place: int, per_chip: int) -> list[View]:
    last = place
    if placed := _WITH_PLACES.fullmatch(line):
        last, line = int(placed[2] or placed[1]), placed[3].strip()
        if int(placed[1]) != place or last < place:
            raise ValueError(f"The next place is {place}. List the places in order, and leave none out.")
    if last > MOST_PRIZES:
        raise ValueError(f"At most {MOST_PRIZES:,} places can win a prize.")
    if share := _PERCENT.fullmatch(line):
        prize = {"pool_basis_points": int(Decimal(share[1].replace(",", ".")) * WHOLE_POOL / 100)}
    elif "%" in line:
        raise ValueError("Type one share on a line, such as 50% or 12.25%.")
    else:
        prize = {"amount": parse_chips(line, per_chip)}
    if not any(prize.values()):
        raise ValueError("A prize must be above 0. Leave out the places that win nothing.")
    return [prize] * (last - place + 1)


def as_percent(basis_points: int) -> str:
    return f"{(Decimal(basis_points) * 100 / WHOLE_POOL).normalize():f}%"


class PrizeRow(NamedTuple):
    """A run of places that win the same."""

    places: str
    share: str | None
    """Of the pool. None for a fixed prize."""
    amounts: tuple[int | None, ...]
    """What each of the places pays, in each column. None where nobody takes them."""


def prize_rows(prizes: Sequence[View], columns: Sequence[Sequence[int]]) -> list[PrizeRow]:
    """The rows of a table of prizes. Each of `columns` has what the places pay, up to the last one taken."""

    def terms(place: int) -> tuple[int | None, tuple[int | None, ...]]:
        amounts = tuple(column[place] if place < len(column) else None for column in columns)
        return prizes[place].get("pool_basis_points"), amounts

    rows = []
    for (share, amounts), run in groupby(range(len(prizes)), terms):
        first, *rest = (place + 1 for place in run)
        places = f"{first} to {rest[-1]}" if rest else str(first)
        rows.append(PrizeRow(places, as_percent(share) if share else None, amounts))
    return rows


class Outcome(NamedTuple):
    """How a tournament ends if this many join, and all of them play."""

    entrants: int
    pool: int
    amounts: list[int]

    @property
    def cost(self) -> int:
        """It is negative if the house keeps some of the pool."""
        return sum(self.amounts) - self.pool


def outcome(prizes: Sequence[View], buy_in: int, entrants: int) -> Outcome:
    pool = buy_in * entrants
    return Outcome(entrants, pool, preview(prizes[:entrants], pool))


def outcomes(prizes: Sequence[View], buy_in: int, most: int | None) -> list[Outcome]:
    """For a few numbers of entrants, of which the last is `most` if there is a limit."""
    counts = (
        [*(count for count in ENTRANTS_PREVIEWED[:-1] if count < most), most] if most else ENTRANTS_PREVIEWED
    )
    return [outcome(prizes, buy_in, count) for count in counts]


def costliest(prizes: Sequence[View], buy_in: int, most: int | None) -> Outcome:
    """The outcome that costs the house the most.

    Once every place is taken, another entrant can only add to what the house keeps.
    """
    taken = prizes[:most]
    fixed = [0, *accumulate(prize.get("amount", 0) for prize in taken)]
    shares = [0, *accumulate(prize.get("pool_basis_points", 0) for prize in taken)]
    entrants = max(
        range(len(fixed)),
        key=lambda count: fixed[count] * WHOLE_POOL - buy_in * count * (WHOLE_POOL - shares[count]),
    )
    return outcome(prizes, buy_in, entrants)
