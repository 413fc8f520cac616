"""The kinds of side bet, and which cards win them.

To add a side bet, add an entry to `SIDE_BET_TYPES`. That is all it takes if a box's first two cards and the
dealer's up card decide the bet. One that looks at later cards also needs `engine/play/results.py` to pass
them, and its own count in `odds/side_bets.py`.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from blackjack.engine.cards import RANKS, Card, total
from blackjack.engine.rules import PayTable

Match: TypeAlias = Callable[[Card, Card, Card], bool]


class PayLine(NamedTuple):
    """One line of a pay table. `matches` takes a box's first two cards and the dealer's up card."""

    words: str
    matches: Match
    least_decks: int = 1


class SideBetType(NamedTuple):
    words: str
    lines: dict[str, PayLine]
    """The pay table's lines by name, best first."""


def _pair(first: Card, second: Card, up: Card) -> bool:
    return first[0] == second[0]


def _colored_pair(first: Card, second: Card, up: Card) -> bool:
    return first[0] == second[0] and (first[1] in "HD") == (second[1] in "HD")


def _perfect_pair(first: Card, second: Card, up: Card) -> bool:
    return first == second


def _flush(first: Card, second: Card, up: Card) -> bool:
    return first[1] == second[1] == up[1]


# An ace is high or low, never both: Q K A is a run, K A 2 is not.
_RUNS = {frozenset((RANKS + "A")[start : start + 3]) for start in range(12)}


def _straight(first: Card, second: Card, up: Card) -> bool:
    return {first[0], second[0], up[0]} in _RUNS


def _three_of_a_kind(first: Card, second: Card, up: Card) -> bool:
    return first[0] == second[0] == up[0]


def _suited_trips(first: Card, second: Card, up: Card) -> bool:
    return first == second == up


def _sevens(first: Card, second: Card, up: Card) -> bool:
    return first[0] == second[0] == up[0] == "7"


def _six_seven_eight(first: Card, second: Card, up: Card) -> bool:
    return {first[0], second[0], up[0]} == {"6", "7", "8"}


def _totalling(points: int) -> Match:
    return lambda *cards: total(cards) == points


def _suited(matches: Match) -> Match:
    return lambda *cards: _flush(*cards) and matches(*cards)


SIDE_BET_TYPES = {
    "pair": SideBetType(
        "A pair bet, on a box's first two cards",
        {"pair": PayLine("two cards of the same rank", _pair)},
    ),
    "perfect_pairs": SideBetType(
        "Perfect Pairs, on a box's first two cards",
        {
            "perfect": PayLine("a pair of one suit", _perfect_pair, least_decks=2),
            "colored": PayLine("a pair of one color", _colored_pair),
            "mixed": PayLine("any pair", _pair),
        },
    ),
    "twenty_one_plus_three": SideBetType(
        "21+3, on a box's first two cards and the dealer's up card",
        {
            "suited_trips": PayLine("three identical cards", _suited_trips, least_decks=3),
            "straight_flush": PayLine("a straight flush", _suited(_straight)),
            "three_of_a_kind": PayLine("three of a kind", _three_of_a_kind),
            "straight": PayLine("a straight", _straight),
            "flush": PayLine("a flush", _flush),
        },
    ),
    "lucky_lucky": SideBetType(
        "Lucky Lucky, on a box's first two cards and the dealer's up card",
        {
            "suited_777": PayLine("three sevens of one suit", _suited(_sevens), least_decks=3),
            "suited_678": PayLine("6, 7 and 8 of one suit", _suited(_six_seven_eight)),
            "any_777": PayLine("three sevens", _sevens),
            "any_678": PayLine("6, 7 and 8", _six_seven_eight),
            "suited_21": PayLine("a total of 21 in one suit", _suited(_totalling(21))),
            "any_21": PayLine("a total of 21", _totalling(21)),
            "any_20": PayLine("a total of 20", _totalling(20)),
            "any_19": PayLine("a total of 19", _totalling(19)),
        },
    ),
}


def multiple_won(type: str, pays: PayTable, first: Card, second: Card, up: Card) -> int:
    """The multiple of the best line that these cards match and the pay table lists, or 0."""
    for name, line in SIDE_BET_TYPES[type].lines.items():
        if name in pays and line.matches(first, second, up):
            return pays[name]
    return 0


def lines_within(type: str, pays: PayTable, decks: int | None) -> PayTable:
    """The lines that a shoe of this many decks can deal. With None, all lines."""
    lines = SIDE_BET_TYPES[type].lines
    return {name: pays[name] for name in pays if decks is None or lines[name].least_decks <= decks}


def best_multiple(type: str, pays: PayTable, decks: int | None) -> int:
    return max(lines_within(type, pays, decks).values(), default=0)
