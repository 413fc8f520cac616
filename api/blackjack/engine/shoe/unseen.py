"""What a player can work out about the cards that are hidden from them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from blackjack.engine.cards import DECK, RANKS, SUITS, Card, total
from blackjack.engine.round import Hand, Round
from blackjack.engine.rules import Rules
from blackjack.engine.shoe.shuffle import NO_DISCARDS

Worth: TypeAlias = Mapping[Card, int]
"""For one hidden card: each card that it may be, and what that would be worth."""


def is_concealed(hand: Hand, viewer: str | None) -> bool:
    return hand.hidden and hand.player != viewer


def first_cards_possible(rules: Rules, hand: Hand) -> list[Card]:
    """It would have been shown on reaching 21, and a double says what total it had."""
    shown = hand.cards[1:]

    def fits(first: Card) -> bool:
        reached = [total([first, *shown[:count]]) for count in range(1, len(shown) + 1)]
        return max(reached) < 21 and (not hand.doubled or rules.doubles_on(reached[-2]))

    return [rank + suit for rank in RANKS if fits(rank + SUITS[0]) for suit in SUITS]


def copies_unseen(round: Round, rules: Rules, viewer: str) -> dict[Card, int]:
    """How many copies of each card are unseen, in the round's shoe and any that followed when it ran out."""
    discards = round.shoe.discards if round.shoe else NO_DISCARDS
    copies = [rules.decks - int(gone) for gone in discards]
    while sum(copies) < round.cards_dealt:
        copies = [count + rules.decks for count in copies]
    seen = Counter(round.dealer[not round.hole_shown :])
    for hand in round.hands:
        seen.update(hand.cards[is_concealed(hand, viewer) :])
    return {card: max(count - seen[card], 0) for card, count in zip(DECK, copies, strict=True)}


def greatest_worth(hidden: Sequence[Worth], copies: Mapping[Card, int]) -> int:
    """The most that the hidden cards can be worth together, when no card comes more often than it can."""
    spare = dict(copies)
    chosen: dict[int, Card] = {}
    for place in range(len(hidden)):
        moves = _best_way_in(place, hidden, chosen, spare)
        if moves is None:
            # A stacked shoe can hold more copies of a card than its decks do.
            return sum(max(worth.values()) for worth in hidden)
        chosen.update(moves)
        spare[moves[-1][1]] -= 1
    return sum(hidden[place][card] for place, card in chosen.items())


def _best_way_in(
    place: int, hidden: Sequence[Worth], chosen: Mapping[int, Card], spare: Mapping[Card, int]
) -> list[tuple[int, Card]] | None:
    """The best way to give a card to one more hidden position.

    It takes a spare card, or takes one from a position that then takes another, and so on. This is the
    augmenting path of the assignment problem, so the choice stays the best for the earlier positions too.
    """
    favourite = max(hidden[place], key=lambda card: (hidden[place][card], spare[card]))
    if spare[favourite]:
        return [(place, favourite)]
    ways = {card: (gain, [(place, card)]) for card, gain in hidden[place].items()}
    improved = True
    while improved:
        improved = False
        for holder, held in chosen.items():
            if spare[held] or held not in ways:
                continue
            gain, moves = ways[held]
            gain -= hidden[holder][held]
            for card, worth in hidden[holder].items():
                if card not in ways or gain + worth > ways[card][0]:
                    ways[card], improved = (gain + worth, [*moves, (holder, card)]), True
    open_ways = [way for card, way in ways.items() if spare[card]]
    return max(open_ways, key=lambda way: way[0])[1] if open_ways else None
