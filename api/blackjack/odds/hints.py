"""Works out a hint: the value of each legal action, from the cards that the player can see.

Where those that are left might not see the hand out, the fresh shoe that would follow is mixed in with them.
"""

from blackjack.engine.rules import Rules
from blackjack.odds.banker import banker_values
from blackjack.odds.dealer import dealer_could_run_out
from blackjack.odds.hands import Hands
from blackjack.odds.outlook import ACTIONS, HIT, allowed_actions, best_outlook, charlies, hands_under
from blackjack.odds.shoe import (
    ACE,
    COLUMN,
    COLUMN_PIPS,
    TEN,
    Flags,
    Floats,
    Integers,
    Shoe,
    count,
    fresh_shoe,
    shoe_without,
)
from blackjack.odds.situation import BankerSituation, Situation
from blackjack.odds.splits import most_set_aside, split_returns

# A hand that is not bust, and one on which the dealer still draws.
_PIPS_THAT_ALWAYS_LAST = 21 + 16
_HOLE_OF_A_BLACKJACK = {ACE: TEN, TEN: ACE}


def hint(rules: Rules, situation: Situation | BankerSituation) -> dict[str, float]:
    if isinstance(situation, BankerSituation):
        return banker_values(rules, situation)
    return hand_values(rules, situation)


def hand_values(rules: Rules, situation: Situation) -> dict[str, float]:
    """The value of each action, as a multiple of the hand's bet.

    If the dealer has peeked, it assumes no dealer blackjack.
    """
    shoe = shoe_without(rules.decks * situation.shoes, situation.seen, held=situation.hand + situation.up)
    if _could_run_out(rules, situation, shoe):
        shoe += fresh_shoe(rules.decks)
    cards = count(shoe.elements())
    hands, allowed = _hands_to_play(rules, situation, cards)
    outlook = best_outlook(rules, cards, hands, (COLUMN[situation.up],), allowed)
    row = hands.row(count(situation.hand))
    in_play = outlook.in_play[row]

    returns = dict(zip(ACTIONS, outlook.returns[:, row], strict=True))
    returns["double"] = in_play + (returns["double"] - in_play) * (1 + situation.double_share) / 2
    returns["surrender"] = outlook.surrender_returns(rules, row, situation.surrender_share)
    if "split" in situation.actions:
        returns["split"] = split_returns(
            rules, shoe, situation.hand[0], outlook, situation.box_hands, situation.up
        )

    possible = in_play if rules.dealer_peeks else outlook.up_chances[row]
    if situation.is_free:
        nets = {
            action: _free_bet_net(situation, action, returns[action], in_play) for action in situation.actions
        }
        return {action: float((net / possible)[0]) for action, net in nets.items()}
    # With original bets only, a box's later hands lose nothing to a blackjack.
    staked = (possible if situation.first_in_box else in_play) / possible
    return {action: float((returns[action] / possible - staked)[0]) for action in situation.actions}


def _free_bet_net(situation: Situation, action: str, paid_returns: Floats, in_play: Floats) -> Floats:
    """What an action nets with a free bet, given what it returns with a paid one.

    A free stake nets one bet if it wins and nothing if it loses. A push gives it back, which is taken to be
    worth half a bet. So it nets half of what a paid stake returns. What a double or a split adds is the
    player's own, and nets as usual. The free stake's share of a split's result is estimated as half.
    """
    if action == "surrender":
        return 0 * in_play
    own_stake = {"double": situation.double_share, "split": 1.0}.get(action, 0.0)
    net_of_each_bet = (paid_returns - in_play) / (1 + own_stake)
    return (in_play + net_of_each_bet) / 2 + own_stake * net_of_each_bet


def _hands_to_play(rules: Rules, situation: Situation, cards: Integers) -> tuple[Hands, Flags]:
    """Every hand that this one can become, with its legal actions. A split starts again from one card."""
    start = situation.hand[0] if "split" in situation.actions else situation.hand
    hands = hands_under(rules, count(start), cards)
    split_card = None if situation.split_rank is None else COLUMN[situation.split_rank]
    return hands, allowed_actions(rules, hands, split_card)


def _could_run_out(rules: Rules, situation: Situation, shoe: Shoe) -> bool:
    """True if the shoe could run out before the hand and the dealer have finished drawing."""
    rank, up = situation.hand[0], count(situation.up)
    cards = spare = count(shoe.elements()) - up
    if "split" in situation.actions:
        spare = cards - most_set_aside(rules, shoe, rank, situation.box_hands) * count(rank)
    if spare @ COLUMN_PIPS > _PIPS_THAT_ALWAYS_LAST:
        return False
    hands, allowed = _hands_to_play(rules, situation, cards)
    left, possible = hands.left_in(spare), ~charlies(rules, hands)
    if rules.dealer_peeks and (ruled_out := _HOLE_OF_A_BLACKJACK.get(COLUMN[situation.up])) is not None:
        # No hand can take the last card that the peek leaves possible, since that is the hole card.
        possible &= (left[:, ruled_out] == 0) | (left[:, ruled_out] < left.sum(axis=1))
    compared = possible & hands.reached_from(hands.cards[0], drawing=possible & allowed[HIT])
    only_hole_card = left.sum(axis=1) == 1
    if (compared & allowed[HIT] & only_hole_card).any():
        return True
    return dealer_could_run_out(rules, up, left[compared])
