"""Every option of a game, in a card player's words and in the order of its form."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from blackjack.engine.bets.side_bets import SIDE_BET_TYPES
from blackjack.engine.views.view import View
from blackjack.web.console.screens.games.option_kinds import (
    Amount,
    Amounts,
    Chip,
    Count,
    Multiple,
    Option,
    Payout,
    Percentage,
    Pick,
    Switch,
)

Values = dict[str, Any]
"""A value for each option, by its name. One that is not set is None."""


class Group(NamedTuple):
    title: str
    options: list[Option]
    help: str = ""


def side_bet_name(type: str) -> str:
    name = SIDE_BET_TYPES[type].words.partition(",")[0].removeprefix("A ")
    return name[0].upper() + name[1:]


def _numbers(least: int, most: int, words: str = "{}") -> dict[int, str]:
    return {number: words.format(number) for number in range(least, most + 1)}


def _pay_table(type: str) -> Group:
    name, (words, lines) = side_bet_name(type), SIDE_BET_TYPES[type]
    options: list[Option] = [
        Multiple(f"side_bets-{type}-{id}", line.words.capitalize(), empty="nothing", part_of=name)
        for id, line in lines.items()
    ]
    return Group(name, options, f"{words}.")


SWITCHES: list[Option] = [
    Switch("enabled", "Enabled", "A disabled game takes no new rounds, tables or seats."),
    Switch("hints", "Players may ask for hints"),
]
RULE_GROUPS = [
    Group(
        "Bet limits",
        [
            Amount("min_bet", "Minimum bet", "On each box."),
            Amount("max_bet", "Maximum bet", "On each box."),
            Amount("bet_step", "Bets go up in steps of", "This is also the minimum side bet."),
            Amount("max_side_bet", "Maximum side bet"),
            Amounts("chips", "Chips in the rack", "What players can pick up, such as 1, 5, 25."),
            Pick("max_boxes", "Boxes for each player", choices=_numbers(1, 3)),
        ],
        "Amounts are in chips.",
    ),
    Group(
        "Payouts",
        [
            Payout("blackjack_pays", "Blackjack pays", "Such as 3 to 2, or 6 to 5."),
            Payout(
                "insurance_pays", "Insurance pays", "Leave it empty for no insurance.", empty="not offered"
            ),
            Pick(
                "charlie",
                "Charlie",
                "So many cards without busting beat all but a dealer's blackjack.",
                empty="No Charlie",
                choices=_numbers(5, 7, "{} cards win"),
            ),
            Pick(
                "surrender",
                "Surrender",
                "Early surrender needs a dealer who does not peek.",
                choices={
                    "none": "Not allowed",
                    "late": "Late",
                    "early": "Early",
                    "early_no_ace": "Early, except against an ace",
                },
            ),
        ],
    ),
    Group(
        "The shoe and the dealer",
        [
            Pick("decks", "Decks", choices=_numbers(1, 8)),
            Count(
                "cut_card",
                "Cards dealt before a shuffle",
                "Leave it empty to shuffle every round. A cut card lets players count cards.",
                empty="a shuffle every round",
            ),
            Switch("dealer_hits_soft_17", "Dealer hits soft 17"),
            Switch("dealer_peeks", "Dealer peeks for blackjack"),
            Switch(
                "original_bets_only",
                "Dealer's blackjack takes original bets only",
                "With no peek, it would otherwise take doubles and splits too.",
            ),
            Switch("hide_first_card", "A player's first card is face down", "Only its owner sees it."),
        ],
    ),
    Group(
        "Doubling",
        [
            Pick(
                "double_on",
                "Double on",
                choices={
                    "any": "Any total",
                    "9-11": "Hard 9 to 11",
                    "10-11": "Hard 10 or 11",
                    "none": "Nothing",
                },
            ),
            Switch("double_after_split", "Double after a split"),
            Switch("double_after_hit", "Double after a hit"),
            Switch("double_for_less", "Double for less"),
        ],
    ),
    Group(
        "Splitting",
        [
            Pick("max_split_hands", "Split up to", choices={1: "No splitting"} | _numbers(2, 4, "{} hands")),
            Pick(
                "split_by",
                "A pair to split is",
                "A king and a ten have the same value.",
                choices={"value": "The same value", "rank": "The same rank only"},
            ),
            Switch("resplit_aces", "Resplit aces"),
            Switch("hit_split_aces", "Hit split aces", "Otherwise each gets one card and stands."),
            Switch("double_split_aces", "Double split aces"),
        ],
    ),
    Group(
        "When players bank",
        [
            Percentage(
                "rake-basis_points",
                "Rake",
                "The house's percentage of each player's net win in a round. Leave it empty for none.",
                empty="none",
            ),
            Amount("rake-cap", "Most rake from a player in a round", "In chips. Optional.", empty="no limit"),
            Switch("banker_decides", "Banker plays the dealer's hand freely"),
        ],
        "These do nothing where the house banks.",
    ),
    Group(
        "Parts of a chip",
        [
            Count(
                "units_per_chip",
                "Units in a chip",
                "Balances are kept in whole units, as cents are. Changing this changes what every amount "
                "on this form is worth.",
            ),
            Pick(
                "rounding",
                "A payout that is not a whole unit",
                choices={"none": "Must never arise", "down": "Is rounded down"},
            ),
        ],
    ),
]
SIDE_BETS = {type: _pay_table(type) for type in SIDE_BET_TYPES}
RULE_OPTIONS = [option for group in (*RULE_GROUPS, *SIDE_BETS.values()) for option in group.options]
OPTIONS = {option.name: option for option in SWITCHES + RULE_OPTIONS}


def chip_of(game: View) -> Chip:
    return Chip(game["currency"], game["rules"]["units_per_chip"])


def values_of(game: View) -> Values:
    return {name: _at(game | game["rules"], name.split("-")) for name in OPTIONS}


def rules_of(values: Values) -> View:
    """The rules as the API takes and shows them."""
    rules: View = {"side_bets": {}}
    for option in RULE_OPTIONS:
        *parents, last = option.name.split("-")
        if parents and values[option.name] is None:
            continue
        within = rules
        for parent in parents:
            within = within.setdefault(parent, {})
        within[last] = values[option.name]
    rules["rake"] = {"cap": None} | rules["rake"] if "rake" in rules else None
    return rules


def _at(within: Mapping[str, Any], path: list[str]) -> Any:
    found = within.get(path[0])
    return _at(found or {}, path[1:]) if path[1:] else found
