"""A shoe as the odds see it: how many cards of each rank, in no order."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from blackjack.engine.cards import DECK, PIPS

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]

Shoe: TypeAlias = Counter[str]

COLUMN = {card[0]: pips - 1 for card, pips in PIPS.items()}
"""Arrays have ten columns, ace first. Every ten-value shares the last."""

ACE, TEN = COLUMN["A"], COLUMN["T"]
COLUMN_PIPS = np.arange(1, 11)


def fresh_shoe(decks: int) -> Shoe:
    return Counter(card[0] for card in DECK * decks)


def shoe_without(decks: int, gone: str, held: str) -> Shoe:
    """The shoe less the cards seen.

    It always includes the ranks `held`, even if a stacked deal used more of one than the shoe has.
    """
    return (fresh_shoe(decks) - Counter(gone)) | Counter(held)


def count(ranks: Iterable[str]) -> Integers:
    return np.bincount([COLUMN[rank] for rank in ranks], minlength=10)


def draw_chances(left: Integers) -> Floats:
    """The chance of each column as the next card, for each row of cards left."""
    chances: Floats = left / np.maximum(left.sum(axis=-1, keepdims=True), 1)
    return chances
