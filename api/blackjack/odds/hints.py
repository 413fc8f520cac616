"""The value of each legal action, from the cards that the one deciding can see."""

from collections import Counter

import numpy as np

from blackjack.engine.cards import SUITS, total
from blackjack.engine.rules import Rules
from blackjack.odds.hands import hands_from
from blackjack.odds.outlook import ACTIONS, allowed_actions, best_outlook
from blackjack.odds.shoe import COLUMN, Floats, Shoe, count, draw_chances, fresh_shoe
from blackjack.odds.situation import BankerSituation, Rival, Situation
from blackjack.odds.splits import split_returns


def hint(rules: Rules, situation: Situation | BankerSituation) -> dict[str, float]:
    if isinstance(situation, BankerSituation):
        return banker_values(rules, situation)
    return hand_values(rules, situation)


def hand_values(rules: Rules, situation: Situation) -> dict[str, float]:
    """In bets of the hand, given no dealer blackjack if the dealer has peeked."""
    shoe = _shoe_without(rules, situation.seen)
    cards, hand, ups = count(shoe.elements()), count(situation.hand), (COLUMN[situation.up],)
    split_card = None if situation.split_rank is None else COLUMN[situation.split_rank]
    may_split = "split" in situation.actions

    # A split starts again from one card of the pair.
    hands = hands_from(count(situation.hand[0]) if may_split else hand, cards)
    outlook = best_outlook(rules, cards, hands, ups, allowed_actions(rules, hands, split_card))
    row = hands.row(hand)
    in_play = outlook.in_play[row]

    returns = dict(zip(ACTIONS, outlook.returns[:, row], strict=True), surrender=in_play / 2)
    if may_split:
        returns["split"] = split_returns(
            rules, shoe, situation.hand[0], outlook, situation.box_hands, situation.up
        )
    return {action: float(returns[action][0] / in_play[0] - 1) for action in situation.actions}


def banker_values(rules: Rules, situation: BankerSituation) -> dict[str, float]:
    """The banker's net for each unit staked on the hands that await comparison."""
    rivals = situation.rivals
    cards = count(_shoe_without(rules, situation.seen + "".join(rival.shown for rival in rivals)).elements())
    hands = hands_from(count(situation.hand), cards)
    chances = draw_chances(hands.left_in(cards))

    # Drawing the hidden cards after the banker's changes no chance, and leaves a bust worth nothing.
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
    """By the banker's total and the rival's hidden card: 2 for a win and 1 for a push.

    A hand of 21 or more would have been shown, so the hidden card is none that makes one.
    """
    hidden = "A23456789T" if rival.has_hidden_card else [""] * 10
    totals = np.array([total(rank + SUITS[0] for rank in rival.shown + card) for card in hidden])
    possible = totals < 21 if rival.has_hidden_card else totals <= 21
    takings: Floats = (1 + np.sign(np.arange(22)[:, None] - totals)) * possible / unseen[possible].sum()
    return takings


def _shoe_without(rules: Rules, ranks: str) -> Shoe:
    return fresh_shoe(rules.decks) - Counter(ranks)
