"""What hitting and standing are worth to a banker who decides the dealer's hand.

All that is assumed of a hidden card is that its hand is under 21. That condition is applied to each hand
separately. It is exact for one hidden card, and ignores what several hidden cards imply about each other.
"""

import numpy as np

from blackjack.engine.cards import SUITS, total
from blackjack.engine.rules import Rules
from blackjack.odds.hands import hands_from
from blackjack.odds.shoe import Flags, Floats, Integers, count, draw_chances, fresh_shoe, shoe_without
from blackjack.odds.situation import BankerSituation, Rival


def banker_values(rules: Rules, situation: BankerSituation) -> dict[str, float]:
    """The banker's net for each unit staked on the hands that await comparison."""
    rivals, hand = situation.rivals, count(situation.hand)
    gone = situation.seen + "".join(rival.shown for rival in rivals)
    cards = count(shoe_without(rules.decks * situation.shoes, gone, held=situation.hand).elements())
    hands = hands_from(hand, cards)
    if _could_run_out(rivals, hands.left_in(cards)):
        cards += count(fresh_shoe(rules.decks).elements())
        hands = hands_from(hand, cards)
    chances = draw_chances(hands.left_in(cards))

    # Drawing the hidden cards after the banker's cards changes no probability, and makes a bust worth 0.
    staked = sum(rival.stake for rival in rivals)
    takings = np.sum([rival.stake / staked * _takings(rival, chances[0]) for rival in rivals], axis=0)
    stand = (chances * takings[hands.totals]).sum(axis=1)
    hit = np.zeros_like(stand)
    played = np.append(stand, 0)
    for rows in hands.layers:
        hit[rows] = hands.one_card_on(rows, chances, played)
        played[rows] = np.where(hands.totals[rows] < 21, np.maximum(hit[rows], stand[rows]), stand[rows])
    return {"hit": float(hit[0] - 1), "stand": float(stand[0] - 1)}


def _takings(rival: Rival, unseen: Floats) -> Floats:
    """What the banker takes, by their total and the other hand's hidden card: 2 for a win, 1 for a push."""
    totals, possible = _rival_totals(rival)
    takings: Floats = (1 + np.sign(np.arange(22)[:, None] - totals)) * possible / unseen[possible].sum()
    return takings


def _rival_totals(rival: Rival) -> tuple[Integers, Flags]:
    """For each card that could be hidden in a hand: the hand's total, and whether that card is possible.

    A hand of 21 or more would have been shown.
    """
    hidden = "A23456789T" if rival.has_hidden_card else [""] * 10
    totals = np.array([total(rank + SUITS[0] for rank in rival.shown + card) for card in hidden])
    return totals, totals < 21 if rival.has_hidden_card else totals <= 21


def _could_run_out(rivals: tuple[Rival, ...], left: Integers) -> bool:
    """True if the shoe could run out.

    Either a hand leaves only the hidden cards, or a stacked shoe has left no card that a hidden one could be.
    """
    if left.sum(axis=1).min() <= sum(rival.has_hidden_card for rival in rivals):
        return True
    return not left[0].all() and not all(left[0, _rival_totals(rival)[1]].any() for rival in rivals)
