"""How a bot chooses its action. It looks the hand up in a chart, so it never waits for an analysis."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeAlias

from blackjack.engine.cards import PIPS, RANKS, Card, totals
from blackjack.engine.commands import Action
from blackjack.engine.views.view import View

BotChart: TypeAlias = dict[str, str]
"""A strategy chart as it is printed. A row has a cell for each of `UP_CARDS`, best action first."""

UP_CARDS = "23456789TA"
LETTERS: dict[Action, str] = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}
_ACTIONS = {letter: action for action, letter in LETTERS.items()}
_ONE_OF_EACH_RANK = [rank + "S" for rank in RANKS]

BASIC_STRATEGY: BotChart = {
    "hard 4": "H H H H H H H H H H",
    "hard 5": "H H H H H H H H H H",
    "hard 6": "H H H H H H H H H H",
    "hard 7": "H H H H H H H H H H",
    "hard 8": "H H H H H H H H H H",
    "hard 9": "H DH DH DH DH H H H H H",
    "hard 10": "DH DH DH DH DH DH DH DH H H",
    "hard 11": "DH DH DH DH DH DH DH DH DH H",
    "hard 12": "H H S S S H H H H H",
    "hard 13": "S S S S S H H H H H",
    "hard 14": "S S S S S H H H H H",
    "hard 15": "S S S S S H H H H H",
    "hard 16": "S S S S S H H H H H",
    "hard 17": "S S S S S S S S S S",
    "hard 18": "S S S S S S S S S S",
    "hard 19": "S S S S S S S S S S",
    "hard 20": "S S S S S S S S S S",
    "soft 12": "H H H H DH H H H H H",
    "soft 13": "H H H DH DH H H H H H",
    "soft 14": "H H H DH DH H H H H H",
    "soft 15": "H H DH DH DH H H H H H",
    "soft 16": "H H DH DH DH H H H H H",
    "soft 17": "H DH DH DH DH H H H H H",
    "soft 18": "S DS DS DS DS S S H H H",
    "soft 19": "S S S S S S S S S S",
    "soft 20": "S S S S S S S S S S",
    "pairs 2": "PH PH PH PH PH PH H H H H",
    "pairs 3": "PH PH PH PH PH PH H H H H",
    "pairs 4": "H H H PH PH H H H H H",
    "pairs 5": "DH DH DH DH DH DH DH DH H H",
    "pairs 6": "PH PH PS PS PS H H H H H",
    "pairs 7": "PS PS PS PS PS PH H H H H",
    "pairs 8": "PS PS PS PS PS PH PH PH PH PH",
    "pairs 9": "PS PS PS PS PS S PS PS S S",
    "pairs T": "S S S S S S S S S S",
    "pairs A": "PH PH PH PH PDH PH PH PH PH PH",
}
"""The chart of `classic`. A bot plays it under other rules too, until their own chart has been worked out."""


def bot_chart(strategy: Mapping[str, Any]) -> BotChart:
    """Makes a bot's chart from the `strategy` of a rule set's odds."""
    return {
        f"{part} {row['rank' if part == 'pairs' else 'total']}": " ".join(
            "".join(LETTERS[action] for action in play["actions"]) for play in row["plays"]
        )
        for part, rows in strategy.items()
        for row in rows
    }


def best_actions(chart: BotChart, view: View) -> list[Action]:
    """Legal actions for the viewer's hand in turn, best first. The last one stakes nothing."""
    if view["status"] == "banker":
        return [_bankers_action(view)]
    you = view["you"]
    hand = next(hand for hand in view["hands"] if hand["id"] == you["hand"])
    cell = chart[_row_of(hand["cards"])].split()[UP_CARDS.index(_rank_of(view["dealer"]["cards"][1]))]
    legal = [action for letter in cell if (action := _ACTIONS[letter]) in you["actions"]]
    # The rules may not let a split ace hit, and the chart may then give no other action.
    return legal if {"hit", "stand"} & set(legal) else [*legal, "stand"]


def _row_of(cards: list[Card]) -> str:
    if len(cards) == 2 and PIPS[cards[0]] == PIPS[cards[1]]:
        return f"pairs {_rank_of(cards[0])}"
    total, hard_total = totals(cards)
    return f"{'hard' if total == hard_total else 'soft'} {total}"


def _rank_of(card: Card) -> str:
    return "T" if PIPS[card] == 10 else card[0]


def _bankers_action(view: View) -> Action:
    """Chooses whether a bot that is the banker hits or stands, by comparing with the players' hands.

    No chart covers this. Every rank is taken to be equally likely, which comes close to the exact hint and is
    quick enough to need no odds process.
    """
    rivals = [
        (hand["bet"], _possible_totals(hand["cards"])) for hand in view["hands"] if hand["status"] == "stood"
    ]
    staked = sum(bet for bet, _ in rivals)

    @cache
    def standing(total: int) -> float:
        return float(
            sum(
                bet * sum((total > each) - (total < each) for each in theirs) / len(theirs)
                for bet, theirs in rivals
            )
        )

    @cache
    def hitting(hard_total: int, is_soft: bool) -> float:
        pips = [PIPS[card] for card in _ONE_OF_EACH_RANK]
        return sum(best(hard_total + each, is_soft or each == 1) for each in pips) / len(pips)

    def best(hard_total: int, has_ace: bool) -> float:
        is_soft = has_ace and hard_total <= 11
        total = hard_total + 10 * is_soft
        if total >= 21:
            return standing(total) if total == 21 else -staked
        return max(standing(total), hitting(hard_total, is_soft))

    total, hard_total = totals(view["dealer"]["cards"])
    return "hit" if hitting(hard_total, total != hard_total) > standing(total) else "stand"


def _possible_totals(cards: list[Card | None]) -> list[int]:
    """The hand's total for each rank that its face-down card can be.

    A hand of 21 or more would have been turned over, so those ranks are left out.
    """
    shown = [card for card in cards if card]
    if len(shown) == len(cards):
        return [totals(shown)[0]]
    return [total for card in _ONE_OF_EACH_RANK if (total := totals([*shown, card])[0]) < 21]
