"""The games that a form offers for a table or a promotion."""

from typing import Any

from wtforms import SelectField
from wtforms.validators import StopValidation

from blackjack.engine.rules import CLASSIC
from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.amounts import units_per_chip
from blackjack.web.console.display import chips
from blackjack.web.console.fields import choices_from
from blackjack.web.routes import games


def enabled_games() -> list[View]:
    found = api.all_items(games.list_games, enabled=True, limit=100)
    return sorted(found, key=lambda game: game["name"].casefold())


class HouseGameField(SelectField):
    """One of the enabled games that the house banks. Once the form is valid, `chosen` is that game."""

    def __init__(self, **kwargs: Any) -> None:
        self._games = {game["id"]: game for game in enabled_games() if game["bank"] == "house"}
        labels = {id: _label(game) for id, game in self._games.items()}
        super().__init__("Game", choices=choices_from(labels), **kwargs)
        # Bootstrap-Flask styles a field by this name.
        self.type = "SelectField"

    def pre_validate(self, form: Any) -> None:
        if self.data not in self._games:
            raise StopValidation("Pick a game from the list. It must be enabled, and banked by the house.")

    @property
    def chosen(self) -> View:
        return self._games[self.data]

    def units_per_chip_of_money(self) -> int:
        return units_per_chip(self.chosen["currency"]) if self.data in self._games else CLASSIC.units_per_chip

    def units_per_chip_in_play(self) -> int:
        """The size of a tournament's chip, which comes from the game's own rules."""
        if self.data not in self._games:
            return CLASSIC.units_per_chip
        return int(self.chosen["rules"]["units_per_chip"])


def _label(game: View) -> str:
    least, most = (chips(game["rules"][limit], game["currency"]) for limit in ("min_bet", "max_bet"))
    return f"{game['name']} (bets of {least} to {most})"
