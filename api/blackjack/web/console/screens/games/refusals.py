"""Rewords the API's refusals of a game's rules, which speak of fields and units."""

from typing import Any

from blackjack.web.console.screens.games.option_kinds import Amounts, Chip, Option, Payout
from blackjack.web.schemas.fields import Whole
from blackjack.web.schemas.play.rules import RuleOptions

_CONTRADICTIONS = {
    "surrender": "Early surrender comes before a peek. Untick “Dealer peeks for blackjack”, or pick Late.",
    "original_bets_only": "With a peek this does nothing. Untick it, or “Dealer peeks for blackjack”.",
    "double_split_aces": "This needs both “Hit split aces” and “Double after a split”.",
    "min_bet": "Make the minimum bet a multiple of the step that bets go up in.",
    "max_bet": "The maximum bet cannot be less than the minimum.",
    "max_side_bet": "The maximum side bet cannot be less than the step that bets go up in.",
}
_FRACTION = (
    "Some bets would be paid a fraction of a unit. Change this or the step that bets go up in, "
    "or have payouts rounded down under “Parts of a chip”."
)
_PLAYER_EDGE = "Change the rules, or review them again and tick the box that allows it."


def reworded(detail: str, option: Option | None, chip: Chip) -> str:
    if "allow_player_edge" in detail:
        edge = detail.partition("favours the player")[2].partition(". ")[0]
        return f"{'This' if option else 'The main'} bet favours the player{edge}. {_PLAYER_EDGE}"
    if option is None:
        return detail
    if "fraction of a unit" in detail:
        return _FRACTION
    if isinstance(option, Payout):
        return Payout.ADVICE
    if isinstance(option, Amounts):
        return "Give 1 to 20 different chips, each more than 0 and small enough to bet."
    if detail.startswith("Give a whole number"):
        return option.range_advice(bounds_of(option), chip)
    return _CONTRADICTIONS.get(option.name, detail)


def bounds_of(option: Option) -> Whole:
    """The field of the API's schema for an option that is a number."""
    first, *others = option.name.split("-")
    found: Any = RuleOptions().fields[first]
    for name in others:
        found = found.schema.fields[name]
    assert isinstance(found, Whole)
    return found
