"""A shoe that is dealt from for several rounds, until the cut card.

Only its discards are kept: each round shuffles what is left, with a seed of its own.
"""

from collections import Counter
from collections.abc import Iterable

from blackjack.engine.cards import DECK, Card
from blackjack.engine.round import Shoe
from blackjack.engine.shoe.shuffle import NO_DISCARDS

FIRST_SHOE = Shoe(1, NO_DISCARDS)
LEAST_CARDS_BEHIND_THE_CUT = 26


def deepest_cut(decks: int) -> int:
    """The deepest cut card allowed. It leaves at least a quarter of the shoe, and at least half a deck."""
    size = len(DECK) * decks
    return size - max(size // 4, LEAST_CARDS_BEHIND_THE_CUT)


def cards_gone(shoe: Shoe) -> int:
    return sum(map(int, shoe.discards))


def cards_left(shoe: Shoe, decks: int) -> int:
    return len(DECK) * decks - cards_gone(shoe)


def fresh_shoe_after(shoe: Shoe) -> Shoe:
    """The shoe that replaces this one before its cut card is reached. An unused shoe is kept."""
    return Shoe(shoe.number + 1, NO_DISCARDS) if cards_gone(shoe) else shoe


def shoe_after(shoe: Shoe, dealt: Iterable[Card], cut_card: int) -> Shoe:
    """The shoe that the next round starts with.

    A round that ran the shoe out has also passed the cut card.
    """
    copies = Counter(dealt)
    if cards_gone(shoe) + copies.total() >= cut_card:
        return Shoe(shoe.number + 1, NO_DISCARDS)
    counts = (int(gone) + copies[card] for card, gone in zip(DECK, shoe.discards, strict=True))
    return Shoe(shoe.number, "".join(map(str, counts)))
