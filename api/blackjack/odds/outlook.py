"""What standing, hitting and doubling return, for many hands at once, by backward induction.

A figure here is the bets returned, stake included, times the chance of its up card given the hand. That makes
a bust zero and lets the up card and the hole card be drawn last, which changes no chance.
"""

from typing import NamedTuple

import numpy as np

from blackjack.engine.rules import Rules
from blackjack.odds.dealer import stand_returns
from blackjack.odds.hands import Hands, hands_from
from blackjack.odds.shoe import ACE, TEN, Flags, Floats, Integers, draw_chances

ACTIONS = ("stand", "hit", "double")
STAND, HIT, DOUBLE = range(3)


class Outlook(NamedTuple):
    hands: Hands
    ups: tuple[int, ...]
    returns: Floats
    """The returns by action, hand and up card. A double's extra stake is already taken off."""
    in_play: Floats
    """By hand and up card: the chance of that up card with a doubled or split stake at risk."""
    up_chances: Floats
    no_blackjack: Floats
    """By hand and up card: the chance of that up card with no blackjack under it."""

    def returns_of(self, row: int, allowed: Flags) -> dict[str, Floats]:
        return {
            name: self.returns[action, row] for action, name in enumerate(ACTIONS) if allowed[action, row]
        }

    def surrender_returns(self, rules: Rules, row: int, share: float = 0.5) -> Floats:
        """By up card, when `share` of the bet comes back. Minus infinity where it is not offered."""
        honoured = self.up_chances if rules.surrender in ("early", "early_no_ace") else self.no_blackjack
        withheld = np.equal(self.ups, ACE) & (rules.surrender == "early_no_ace")
        return np.where(withheld, -np.inf, share * honoured[row])


def hands_under(rules: Rules, start: Integers, shoe: Integers) -> Hands:
    """The hand `start`, and every hand that the rules let it become."""
    hands = hands_from(start, shoe)
    return hands.where(hands.sizes <= rules.charlie) if rules.charlie else hands


def charlies(rules: Rules, hands: Hands) -> Flags:
    return hands.sizes >= (rules.charlie or np.inf)


def allowed_actions(rules: Rules, hands: Hands, split_card: int | None = None) -> Flags:
    """Whether each action is legal for each hand.

    For hands from a split, `split_card` is the pair's column.
    """
    hit = (hands.totals < 21) & ~charlies(rules, hands)
    double = hit & np.array([rules.doubles_on(total) for total in range(22)])[hands.totals]
    double &= hands.sizes >= 2 if rules.double_after_hit else hands.sizes == 2
    if split_card is not None:
        double &= rules.double_after_split
    if split_card == ACE:
        hit &= rules.hit_split_aces | (hands.sizes < 2)
        double &= rules.double_split_aces
    return np.stack([hands.sizes >= 2, hit, double])


def best_actions(returns: Floats, allowed: Flags) -> Integers:
    best: Integers = np.where(allowed[:, :, None], returns, -np.inf).argmax(axis=0)
    return best


def best_outlook(rules: Rules, shoe: Integers, hands: Hands, ups: tuple[int, ...], allowed: Flags) -> Outlook:
    """The returns when each hit is followed by the best of the allowed actions."""
    return _work_back(rules, shoe, hands, ups, allowed[:, :, None])


def planned_outlook(
    rules: Rules, shoe: Integers, hands: Hands, ups: tuple[int, ...], plan: Integers
) -> Outlook:
    """The returns when each hit is followed by the action that `plan` gives for that hand and up card."""
    return _work_back(rules, shoe, hands, ups, np.arange(len(ACTIONS))[:, None, None] == plan)


def blackjack_chances(left: Integers) -> Floats:
    """By row of cards left and up card: the chance of that up card with a blackjack under it."""
    size = left.sum(axis=1)
    chances = np.zeros(left.shape)
    chances[:, ACE] = chances[:, TEN] = left[:, ACE] * left[:, TEN] / np.maximum(size * (size - 1), 1)
    return chances


def _work_back(rules: Rules, shoe: Integers, hands: Hands, ups: tuple[int, ...], choices: Flags) -> Outlook:
    left = hands.left_in(shoe)
    chances = draw_chances(left)
    up_chances, no_blackjack = chances[:, ups], (chances - blackjack_chances(left))[:, ups]
    # If a dealer's blackjack takes only the original bet, the result is the same as if the dealer had peeked.
    # Otherwise it also takes the stakes of doubles and splits.
    in_play = no_blackjack if rules.dealer_peeks or rules.original_bets_only else up_chances

    stood = np.vstack([stand_returns(rules, shoe, hands, ups), np.zeros(len(ups))])
    won = np.flatnonzero(charlies(rules, hands))
    stood[won] = 2 * no_blackjack[won]
    returns = np.empty((len(ACTIONS), *in_play.shape))
    returns[STAND] = stood[:-1]
    returns[DOUBLE] = 2 * hands.one_card_on(slice(None), chances, stood) - in_play

    played = np.zeros_like(stood)
    for rows in hands.layers:
        returns[HIT, rows] = hands.one_card_on(rows, chances, played)
        played[rows] = np.where(choices[:, rows], returns[:, rows], -np.inf).max(axis=0)
    return Outlook(hands, ups, returns, in_play, up_chances, no_blackjack)
