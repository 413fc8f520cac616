"""Playing cards, and the totals of hands."""

from collections.abc import Iterable
from typing import TypeAlias

Card: TypeAlias = str
"""Rank then suit, such as `AS` or `TD`."""

RANKS = "A23456789TJQK"
SUITS = "SHDC"
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)

PIPS: dict[Card, int] = {card: min(RANKS.index(card[0]) + 1, 10) for card in DECK}
"""What each card counts, an ace as 1."""


def is_ace(card: Card) -> bool:
    return card[0] == "A"


def totals(cards: Iterable[Card]) -> tuple[int, int]:
    """The best total and the hard total. They differ when the hand is soft."""
    hard = 0
    has_ace = False
    for card in cards:
        pips = PIPS[card]
        hard += pips
        if pips == 1:
            has_ace = True
    return (hard + 10 if has_ace and hard <= 11 else hard), hard


def total(cards: Iterable[Card]) -> int:
    return totals(cards)[0]


def is_blackjack(cards: list[Card]) -> bool:
    """Whether cards that no split has touched are a blackjack."""
    return len(cards) == 2 and total(cards) == 21
