"""Lists every hand that is not bust. The order of the cards does not matter, so there are only 3,072."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from blackjack.odds.shoe import ACE, COLUMN_PIPS, Flags, Floats, Integers

# A hand's code has five bits for each column, under its hard total, so sorting codes sorts by hard total.
_CARD_CODES = (COLUMN_PIPS << 50) + (1 << 5 * np.arange(10))


@dataclass(frozen=True)
class Hands:
    """A row for each hand, lowest hard total first."""

    cards: Integers

    @cached_property
    def codes(self) -> Integers:
        return self.cards @ _CARD_CODES

    @cached_property
    def sizes(self) -> Integers:
        sizes: Integers = self.cards.sum(axis=1)
        return sizes

    @cached_property
    def hard_totals(self) -> Integers:
        return self.cards @ COLUMN_PIPS

    @cached_property
    def totals(self) -> Integers:
        soft = (self.cards[:, ACE] > 0) & (self.hard_totals <= 11)
        return np.where(soft, self.hard_totals + 10, self.hard_totals)

    @cached_property
    def after_draw(self) -> Integers:
        """The row that each card leads to. One past the last row stands for a bust."""
        wanted = self.codes[:, None] + _CARD_CODES
        rows = np.searchsorted(self.codes, wanted)
        return np.where(np.append(self.codes, -1)[rows] == wanted, rows, len(self.codes))

    @cached_property
    def layers(self) -> list[slice]:
        """Rows by hard total, highest first: any draw leads to an earlier layer."""
        edges = [0, *(np.flatnonzero(np.diff(self.hard_totals)) + 1).tolist(), len(self.codes)]
        return [slice(start, stop) for start, stop in pairwise(edges)][::-1]

    def row(self, cards: Integers) -> int:
        row = int(np.searchsorted(self.codes, cards @ _CARD_CODES))
        if row == len(self.codes) or (self.cards[row] != cards).any():
            raise ValueError("That hand is bust, or the shoe does not hold its cards.")
        return row

    def where(self, wanted: Flags) -> "Hands":
        return Hands(self.cards[wanted])

    def reached_from(self, start: Integers, drawing: Flags) -> Flags:
        """The hands that `start` can become when only those marked `drawing` take a card."""
        reached = np.zeros(len(self.cards) + 1, dtype=np.bool_)
        reached[self.row(start)] = True
        for rows in reversed(self.layers):
            reached[self.after_draw[rows][reached[rows] & drawing[rows]]] = True
        return reached[:-1]

    def left_in(self, shoe: Integers) -> Integers:
        """The cards that each hand leaves in the shoe.

        A hand that the shoe cannot supply is never reached, so its row may hold anything.
        """
        left: Integers = np.maximum(shoe - self.cards, 0)
        return left

    def one_card_on(self, rows: slice, chances: Floats, returns: Floats) -> Floats:
        """The mean of `returns`, which has a last row for a bust, over the next card."""
        mean: Floats = np.einsum("hc,hc...->h...", chances[rows], returns[self.after_draw[rows]])
        return mean


def hands_from(start: Integers, shoe: Integers) -> Hands:
    """`start`, in the first row, and all that it can grow into. The shoe includes the cards of `start`."""
    every = _every_hand()
    return every.where(np.all((every.cards >= start) & (every.cards <= shoe), axis=1))


@cache
def _every_hand() -> Hands:
    cards = np.zeros((1, 10), dtype=np.int64)
    for card, pips in zip(np.eye(10, dtype=np.int64), COLUMN_PIPS, strict=True):
        cards = np.concatenate([cards + copies * card for copies in range(21 // pips + 1)])
        cards = cards[cards @ COLUMN_PIPS <= 21]
    return Hands(cards[np.argsort(cards @ _CARD_CODES)])
