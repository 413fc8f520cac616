"""The form of a game: a field for each option, and the game that it describes."""

from typing import Any

from wtforms import BooleanField, Field, HiddenField, SelectField
from wtforms.validators import DataRequired, Regexp

from blackjack.engine.refusal import Refusal
from blackjack.engine.views.view import View
from blackjack.web.console.fields import CurrencyField, KeptTextField, TextField, choices_from
from blackjack.web.console.forms import Form
from blackjack.web.console.screens.games.option_kinds import Chip
from blackjack.web.console.screens.games.options import OPTIONS, Values, chip_of, rules_of, values_of
from blackjack.web.console.screens.games.refusals import bounds_of, reworded
from blackjack.web.schemas.names import CURRENCY, GAME_ID

BANKS = {"house": "The house", "players": "Players, in turn"}


def typed_for(game: View) -> dict[str, str]:
    """What each field holds when it shows this game."""
    values, chip = values_of(game), chip_of(game)
    return {"name": game["name"]} | {name: each.typed(values[name], chip) for name, each in OPTIONS.items()}


class GameForm(Form):
    """Once it is valid, `values` has every option as the API counts it."""

    name = KeptTextField("Name", [DataRequired()], description="What the lobby shows.")
    values: Values

    def currency_code(self) -> str:
        raise NotImplementedError

    def validate(self, extra_validators: Any = None) -> bool:
        super().validate(extra_validators)
        self.values = {}
        # Every amount depends on the size of a chip.
        per_chip, bounds = OPTIONS["units_per_chip"], bounds_of(OPTIONS["units_per_chip"])
        self._read(per_chip.name, Chip("", 1))
        if not bounds.least <= self.values.get(per_chip.name, 0) <= bounds.most:
            self[per_chip.name].errors = [per_chip.range_advice(bounds, Chip("", 1))]
            return False
        for name in OPTIONS:
            self._read(name, self.chip)
        if self.values.get("rake-cap") is not None and self.values.get("rake-basis_points", 0) is None:
            self["rake-cap"].errors = ["Give the rake's percentage too, or leave this empty."]
        return not self.errors

    @property
    def chip(self) -> Chip:
        return Chip(self.currency_code(), self.values["units_per_chip"])

    def applied_to(self, game: View) -> View:
        """The game as it would be with what was typed."""
        switches = {name: self.values[name] for name in ("enabled", "hints")}
        return game | switches | {"name": self.name.or_kept(game["name"]), "rules": rules_of(self.values)}

    def field_for(self, pointer: str) -> Field | None:
        name = "-".join(part for part in pointer.split("/")[1:] if part != "rules" and not part.isdigit())
        # An error about a whole side bet goes beside its first line.
        return next((field for field in self if f"{field.name}-".startswith(f"{name}-")), None)

    def show(self, refusal: Refusal) -> None:
        for flaw in refusal.facts.get("errors", ()):
            field = self.field_for(flaw["pointer"])
            flaw["detail"] = reworded(flaw["detail"], OPTIONS.get(field.name) if field else None, self.chip)
        super().show(refusal)

    def _read(self, name: str, chip: Chip) -> None:
        field = self[name]
        text = "y" if isinstance(field, BooleanField) and field.data else field.data or ""
        try:
            if not field.errors:
                self.values[name] = OPTIONS[name].read(text, chip)
        except ValueError as error:
            field.errors = [str(error)]


for _option in OPTIONS.values():
    setattr(GameForm, _option.name, _option.form_field())


class NewGameForm(GameForm):
    id = TextField(
        "Id",
        [Regexp(GAME_ID.pattern.pattern + "$", message=GAME_ID.advice)],
        description="What your developers and reports call it, such as high-rollers. It never changes.",
    )
    currency = CurrencyField(
        "Currency",
        [Regexp(CURRENCY.pattern.pattern + "$", message=CURRENCY.advice)],
        description="Such as GOLD. It never changes.",
    )
    bank = SelectField(
        "Who banks",
        choices=choices_from(BANKS),
        description="It never changes. A game that players bank is played only at tables.",
    )

    def currency_code(self) -> str:
        return self.currency.data or ""

    def show(self, refusal: Refusal) -> None:
        if refusal.code == "game_exists":
            self.id.errors = ["A game already has this id. Pick another."]
        else:
            super().show(refusal)


class EditGameForm(GameForm):
    version = HiddenField()
    """The version that the form was filled from."""
    opened: View

    def currency_code(self) -> str:
        currency: str = self.opened["currency"]
        return currency

    def move_on_to(self, latest: View) -> None:
        """Takes up someone else's changes, in the fields that this editor has left alone."""
        mine, was = self.applied_to(self.opened), values_of(self.opened)
        kept = {name for name in OPTIONS if self.values[name] != was[name]}
        if mine["name"] != self.opened["name"]:
            kept.add("name")
        chip = self.chip if "units_per_chip" in kept else chip_of(latest)
        values = values_of(latest) | {name: self.values[name] for name in kept & OPTIONS.keys()}
        # If the other editor changed the size of a chip, an amount stays the same money.
        for name, option in OPTIONS.items():
            self[name].process(None, option.typed(values[name], chip))
        if "name" not in kept:
            self.name.process(None, latest["name"])
        self.version.process(None, latest["version"])
        self.idempotency_key.process(None)
