"""Puts a game's edges, and the differences between two of its versions, into words."""

import json
from typing import NamedTuple

from blackjack.engine.views.view import View
from blackjack.service.core.refusal import not_found
from blackjack.web.console import api
from blackjack.web.console.screens.games.option_kinds import Amount, Amounts, Chip, Option
from blackjack.web.console.screens.games.options import OPTIONS, chip_of, side_bet_name, values_of
from blackjack.web.routes import games, odds


class Change(NamedTuple):
    label: str
    before: str
    after: str


def version_of(id: str, number: int) -> View:
    found = api.call(games.list_game_versions, id, up_to=number, limit=1)["data"]
    if not found or found[0]["version"] != number:
        raise not_found("version of the game")
    version: View = found[0]
    return version


def changed_rules(before: View, after: View) -> View:
    return {name: value for name, value in after["rules"].items() if value != before["rules"][name]}


def changes_between(before: View, after: View) -> list[Change]:
    changes = [
        Change(label, f"“{before[name]}”", f"“{after[name]}”")
        for name, label in (("name", "Name"), ("base", "Built on the rule set"))
        if before[name] != after[name]
    ]
    old, new, old_chip, new_chip = values_of(before), values_of(after), chip_of(before), chip_of(after)
    for name, option in OPTIONS.items():
        if old[name] != new[name]:
            words = _words if old_chip == new_chip else _words_with_units
            label = f"{option.part_of}, {option.label.lower()}" if option.part_of else option.label
            changes.append(
                Change(label, words(option, old[name], old_chip), words(option, new[name], new_chip))
            )
    for key in sorted(before["metadata"].keys() | after["metadata"].keys()):
        was, now = (
            f"“{each[key]}”" if key in each else "nothing" for each in (before["metadata"], after["metadata"])
        )
        if was != now:
            changes.append(Change(f"Note “{key}”", was, now))
    return changes


def edges_of(ruleset: str, changes: View | None = None) -> dict[str, float]:
    """The exact house edge of each bet, by the bet's name."""
    rules = json.dumps(changes, separators=(",", ":")) if changes else None
    found = api.call(odds.get_odds, ruleset, rules=rules)
    others = {side_bet_name(type): bet for type, bet in found["side_bets"].items()}
    bets = {"Main bet": found, "Insurance": found["insurance"], **others}
    return {name: bet["house_edge"] for name, bet in bets.items() if bet}


def _words(option: Option, value: object, chip: Chip) -> str:
    return option.words(value, chip)


def _words_with_units(option: Option, value: object, chip: Chip) -> str:
    """A value in words, with its units. They are needed when the size of a chip has changed."""
    if value is None or not isinstance(option, Amount | Amounts):
        return option.words(value, chip)
    return f"{option.words(value, chip)} ({option.typed(value, Chip(chip.currency, 1))} in units)"
