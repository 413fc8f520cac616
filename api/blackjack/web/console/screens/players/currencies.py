"""Choosing a currency, on the forms that move or limit a player's money."""

from collections.abc import Collection
from typing import Any

from wtforms import SelectField
from wtforms.validators import Optional, Regexp

from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.fields import CurrencyField, choices_from
from blackjack.web.console.forms import Form
from blackjack.web.routes import games, money
from blackjack.web.schemas.names import CURRENCY


class InACurrency(Form):
    """A form with a choice of currency. No list of them is complete, so another code can be typed."""

    currency = SelectField("Currency")
    other_currency = CurrencyField(
        "Or another currency",
        [Optional(), Regexp(CURRENCY.pattern.pattern + "$", message=CURRENCY.advice)],
        description="Only if the list lacks it.",
    )

    def offer_currencies(self, player: View, but: Collection[str] = ()) -> None:
        offered = [each for each in _known_currencies(player) if each not in but]
        if typed := self.other_currency.data:
            offered, self.currency.data = [*dict.fromkeys([*offered, typed])], typed
        self.currency.choices = choices_from({each: each for each in offered})

    def validate(self, extra_validators: Any = None) -> bool:
        is_valid: bool = super().validate(extra_validators)
        if self.currency.errors:
            self.currency.errors = ["Pick a currency, or type one below."]
        return is_valid

    @property
    def spelling_check(self) -> str:
        """The end of the form's question, if the currency was typed."""
        typed = self.other_currency.data
        return f" Check the spelling of {typed}, as a misspelt currency is a new one." if typed else ""


def _known_currencies(player: View) -> list[str]:
    """The currencies to offer: first those that the player holds, and play money last in each group."""
    held = {currency for currency, balance in player["balances"].items() if balance["available"]}
    known = {*player["balances"], *player["limits"]}
    for handler in (games.list_games, money.list_transfers):
        found = api.part(api.call, handler).data
        known.update(each["currency"] for each in (found["data"] if found else ()))
    return sorted(known, key=lambda currency: (currency not in held, currency == "PLAY", currency))
