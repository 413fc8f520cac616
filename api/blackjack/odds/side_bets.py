"""Works out a side bet's house edge, by asking the engine about every three cards that can decide it."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product
from math import perm

from blackjack.engine.bets.side_bets import multiple_won
from blackjack.engine.cards import DECK
from blackjack.engine.rules import PayTable, Ratio


def side_bet_edge(type: str, pays: PayTable, decks: int) -> float:
    lines = tuple(sorted(pays))
    ways_by_distinct_cards = {3: decks**3, 2: decks * perm(decks, 2), 1: perm(decks, 3)}
    returned = sum(
        deals * ways_by_distinct_cards[distinct] * (1 + pays[line])
        for line, distinct, deals in _winning_deals(type, lines)
    )
    every_way = perm(len(DECK) * decks, 3)
    return (every_way - returned) / every_way


def insurance_edge(pays: Ratio, decks: int) -> float:
    """The edge of insuring every hand against an ace, whatever the player holds."""
    (won, staked), tens, cards_left = pays, 16 * decks, len(DECK) * decks - 1
    return (cards_left * staked - tens * (won + staked)) / (cards_left * staked)


@cache
def _winning_deals(type: str, lines: tuple[str, ...]) -> list[tuple[str, int, int]]:
    """How many deals each line wins, by how many of the three cards differ.

    The counts do not depend on what the lines pay.
    """
    numbered = {line: number for number, line in enumerate(lines, 1)}
    deals: Counter[tuple[int, int]] = Counter()
    # No line cares which of a box's two cards came first.
    for (first, second), up in product(combinations_with_replacement(DECK, 2), DECK):
        if number := multiple_won(type, numbered, first, second, up):
            deals[number, len({first, second, up})] += 1 if first == second else 2
    return [(lines[number - 1], distinct, count) for (number, distinct), count in deals.items()]
