"""The kinds of option on a game's form. Each has a field, and converts values to and from text."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from wtforms import BooleanField, SelectField

from blackjack.web.console.amounts import as_typed, in_chips, parse_chips
from blackjack.web.console.fields import TextField, choices_from
from blackjack.web.schemas.fields import Whole
from blackjack.web.schemas.play.rules import BEST_RATIO


@dataclass(frozen=True)
class Chip:
    """What a game's amounts are counted in."""

    currency: str
    units: int

    def words(self, amount: int) -> str:
        return f"{in_chips(amount, self.units)} {self.currency}"


@dataclass
class Option:
    name: str
    """The API's name for it. The parts of a nested option are joined by hyphens, as in `rake-cap`."""
    label: str
    help: str = ""
    empty: str | None = field(default=None, kw_only=True)
    """What an empty field means. None if it may not be empty."""
    part_of: str = field(default="", kw_only=True)
    """The name of its side bet, which goes before its label wherever the form's heading is not there."""

    def form_field(self) -> Any:
        return TextField(self.label, description=self.help, render_kw={"autocomplete": "off"})

    def typed(self, value: Any, chip: Chip) -> str:
        """What the field holds for this value."""
        return "" if value is None else self._typed(value, chip)

    def read(self, text: str, chip: Chip) -> Any:
        """The value that was typed. Raises `ValueError`, with advice, if there is none."""
        if text:
            return self._read(text, chip)
        if self.empty is None:
            raise ValueError("Fill this in.")
        return None

    def words(self, value: Any, chip: Chip) -> str:
        return str(self.empty) if value is None else self._words(value, chip)

    def range_advice(self, bounds: Whole, chip: Chip) -> str:
        """What to say when the API finds the number too small or too large."""
        return f"Give from {self._words(bounds.least, chip)} to {self._words(bounds.most, chip)}."

    def _typed(self, value: Any, chip: Chip) -> str:
        return str(value)

    def _read(self, text: str, chip: Chip) -> Any:
        raise NotImplementedError

    def _words(self, value: Any, chip: Chip) -> str:
        return self._typed(value, chip)


class Switch(Option):
    def form_field(self) -> Any:
        return BooleanField(self.label, description=self.help)

    def read(self, text: str, chip: Chip) -> bool:
        return bool(text)

    def _typed(self, value: bool, chip: Chip) -> str:
        return "y" if value else ""

    def _words(self, value: bool, chip: Chip) -> str:
        return "yes" if value else "no"


@dataclass
class Pick(Option):
    choices: dict[Any, str] = field(kw_only=True)

    def form_field(self) -> Any:
        nothing = {"": self.empty} if self.empty else {}
        return SelectField(self.label, description=self.help, choices=choices_from(nothing | self.choices))

    def _read(self, text: str, chip: Chip) -> Any:
        return {str(value): value for value in self.choices}[text]

    def _words(self, value: Any, chip: Chip) -> str:
        return self.choices[value]


class Count(Option):
    def _read(self, text: str, chip: Chip) -> int:
        if not re.fullmatch("[0-9]{1,15}", text):
            raise ValueError("Type a whole number, with digits only.")
        return int(text)


class Multiple(Count):
    def _words(self, value: int, chip: Chip) -> str:
        return f"{value:,} to 1"


class Payout(Option):
    ADVICE = f"Type odds from 1 to 1 up to {BEST_RATIO} to 1, in small whole numbers, such as 3 to 2."

    def _typed(self, value: list[int], chip: Chip) -> str:
        return f"{value[0]} to {value[1]}"

    def _read(self, text: str, chip: Chip) -> list[int]:
        odds = re.fullmatch(r"([0-9]{1,9})\s*(?:to|:|/)\s*([0-9]{1,9})", text.lower())
        if odds is None:
            raise ValueError(self.ADVICE)
        return [int(odds[1]), int(odds[2])]


class Percentage(Option):
    """The API counts in hundredths of one percent."""

    def _typed(self, value: int, chip: Chip) -> str:
        return str(Decimal(value) / 100)

    def _read(self, text: str, chip: Chip) -> int | None:
        number = re.fullmatch(r"([0-9]{1,9}(?:[.,][0-9]{1,2})?)\s*%?", text)
        if number is None:
            raise ValueError("Type a percentage with at most two decimals, such as 5 or 2.5.")
        return int(Decimal(number[1].replace(",", ".")) * 100) or None

    def _words(self, value: int, chip: Chip) -> str:
        return f"{self._typed(value, chip)}%"


class Amount(Option):
    def _typed(self, value: int, chip: Chip) -> str:
        return as_typed(value, chip.units)

    def _read(self, text: str, chip: Chip) -> int:
        return parse_chips(text, chip.units)

    def _words(self, value: int, chip: Chip) -> str:
        return chip.words(value)


class Amounts(Option):
    def _typed(self, value: list[int], chip: Chip) -> str:
        return ", ".join(as_typed(each, chip.units) for each in value)

    def _read(self, text: str, chip: Chip) -> list[int]:
        amounts = [each.rstrip(",") for each in re.findall(r"[^\s,;][^\s;]*(?: units?)?", text)]
        if any("," in each for each in amounts):
            raise ValueError("Put a space after each comma, and write decimals with a point: 0.5, 1, 1000.")
        return [parse_chips(each, chip.units) for each in amounts]

    def _words(self, value: list[int], chip: Chip) -> str:
        return f"{self._typed(value, chip)} {chip.currency}"
