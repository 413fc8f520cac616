"""Amounts as staff read and type them: in chips. The API counts in units."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from flask import g

from blackjack.engine.money import CHIPS
from blackjack.engine.rules import CLASSIC
from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.routes import games, rounds, rulesets

_PLAIN = re.compile(r"[0-9]+|[0-9]*[.,][0-9]+")
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}|[1-9][0-9]*,[0-9]{3}")
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[., '])[0-9]{3}(?:(?P=mark)[0-9]{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<fraction>[0-9]+))?"
)
_IN_UNITS = re.compile(r"([0-9]{1,20}) units?")
_LONGEST = 40


class TournamentChips(NamedTuple):
    """Stands in place of a currency for a tournament's chips, which are not money."""

    per_chip: int


def its_chips(holder: View) -> TournamentChips:
    """The chips of a tournament, or of one that is about to be made from this game."""
    return TournamentChips(holder["rules"]["units_per_chip"])


def counted_in(round: View) -> str | TournamentChips:
    """What a round's amounts are in: its currency, or else the chips of its tournament's rules."""
    if round["currency"] != CHIPS:
        return str(round["currency"])
    known: dict[str, TournamentChips] = g.setdefault("tournament_chips", {})
    if (ruleset := round["ruleset"]) not in known:
        known[ruleset] = TournamentChips(_of_a_ruleset(ruleset))
    return known[ruleset]


def units_per_chip(currency: str | TournamentChips) -> int:
    """How many units make one chip of a currency.

    Only rule sets say that, so it is taken from the currency's newest game, or else from its latest round.
    """
    if isinstance(currency, TournamentChips):
        return currency.per_chip
    known: dict[str, int] = g.setdefault("units_per_chip", {})
    if currency not in known:
        known[currency] = _of_a_game(currency) or _of_a_round(currency) or CLASSIC.units_per_chip
    return known[currency]


def in_chips(units: int, per_chip: int) -> str:
    """An amount in chips, with no rounding.

    One with no short decimal form is given as `N units of`, for the currency's name to follow.
    """
    chips = Decimal(units) / per_chip
    return f"{chips.normalize():,f}" if round(chips, 8) == chips else f"{units:,} units of"


def parse_chips(text: str, per_chip: int) -> int:
    """The units in a typed amount of chips. Raises `ValueError`, with advice, if it is unclear."""
    typed = " ".join(text.split())[: _LONGEST + 1]
    if in_units := _IN_UNITS.fullmatch(typed):
        return int(in_units[1])
    if _AMBIGUOUS.fullmatch(typed):
        thousands = re.sub("[.,]", "", typed)
        raise ValueError(
            f"{typed} can be read two ways. Type {thousands} for thousands, "
            f"or {as_typed(int(thousands), 1000)} for the smaller amount."
        )
    if grouped := _GROUPED.fullmatch(typed):
        typed = f"{grouped['whole'].replace(grouped['mark'], '')}.{grouped['fraction'] or 0}"
    if len(typed) > _LONGEST or not _PLAIN.fullmatch(typed):
        raise ValueError("Type a number of chips, such as 25 or 12.5.")
    units = Fraction(typed.replace(",", ".")) * per_chip
    if units.denominator != 1:
        raise ValueError(f"A chip divides into only {per_chip} parts. Use fewer decimals.")
    return int(units)


def as_typed(units: int, per_chip: int) -> str:
    """An amount in the form that `parse_chips` reads back. An endless fraction is given in units."""
    chips = Decimal(units) / per_chip
    if units * 10**8 % per_chip:
        return f"{units} units"
    text = f"{chips.normalize():f}"
    return text + "0" if _AMBIGUOUS.fullmatch(text) else text


def _of_a_game(currency: str) -> int | None:
    found = api.part(api.call, games.list_games, currency=currency, limit=1).data
    return found["data"][0]["rules"]["units_per_chip"] if found and found["data"] else None


def _of_a_round(currency: str) -> int | None:
    found = api.part(api.call, rounds.list_rounds, currency=currency, limit=1).data
    return _of_a_ruleset(found["data"][0]["ruleset"]) if found and found["data"] else None


def _of_a_ruleset(id: str) -> int:
    per_chip: int = api.call(rulesets.get_ruleset, id)["rules"]["units_per_chip"]
    return per_chip
