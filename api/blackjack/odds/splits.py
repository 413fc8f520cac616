"""What splitting a pair returns, resplits included.

Each split hand is played by a fixed plan that looks only at its own cards. The cards that other hands draw
then change its worth no more than cards burnt unseen, so one hand can be valued alone. Only the second cards
matter between hands, since each one that matches the pair makes another hand.
"""

from functools import cache
from math import perm

import numpy as np

from blackjack.engine.rules import Rules
from blackjack.odds.outlook import HIT, STAND, Outlook, allowed_actions, best_actions, planned_outlook
from blackjack.odds.shoe import ACE, COLUMN, Floats, Shoe, count


def split_returns(
    rules: Rules, shoe: Shoe, rank: str, unsplit: Outlook, box_hands: int = 1, up: str | None = None
) -> Floats:
    """By up card, on the scale of `unsplit`, whose best play the split hands follow where they may.

    The shoe includes the pair, and `unsplit` covers every hand that holds one card of it. `up` is the
    up card's rank, where there is only one: a king up leaves fewer kings to resplit than a queen does.
    """
    column, card, cards = COLUMN[rank], count(rank), count(shoe.elements())
    plan = best_actions(unsplit.returns, allowed_actions(rules, unsplit.hands, column))
    reached = unsplit.hands.reached_from(card, drawing=(plan != STAND).any(axis=1))
    hands, plan = unsplit.hands.where(reached), plan[reached]
    single, pair = hands.row(card), hands.row(2 * card)

    most_hands, matches_left = _most_hands(rules, rank), _matches_left(rules, shoe, rank)
    cards_left, column_left = shoe.total() - 2, int(cards[column]) - 2
    nothing = np.zeros(len(unsplit.ups))

    def chance_of(matches: int) -> float:
        chance = perm(matches_left, matches) / perm(cards_left, matches)
        if rules.split_by == "rank" and up is not None and COLUMN[up] == column:
            # An outlook knows only the up card's column, and matches change its rank's share of that.
            share = (shoe[up] - (2 + matches) * (up == rank)) / max(column_left - matches, 1)
            chance *= share * column_left / (shoe[up] - 2 * (up == rank))
        return chance

    @cache
    def one_hand(matches: int) -> tuple[Floats, Floats]:
        """One hand's net result with any second card, and the part of it that comes from a matching card."""
        outlook = planned_outlook(rules, cards - (1 + matches) * card, hands, unsplit.ups, plan)
        nets = outlook.returns[:, [single, pair]] - outlook.in_play[[single, pair]]
        as_pair = np.choose(plan[pair], nets[:, 1])
        return chance_of(matches) * nets[HIT, 0], chance_of(matches + 1) * as_pair

    def net(waiting: int, made: int, matches: int) -> Floats:
        """The net of the hands `waiting` for a second card, over deals where `matches` other cards match."""
        if waiting == 0 or matches > matches_left:
            return nothing
        any_card, matching_card = one_hand(matches)
        if made >= most_hands:
            return waiting * any_card
        # The value with a card that does not match is the value with any card, less that with a match.
        this_hand = any_card - matching_card
        later_hands = net(waiting - 1, made, matches) - net(waiting - 1, made, matches + 1)
        return this_hand + later_hands + net(waiting + 1, made + 1, matches + 1)

    stake: Floats = unsplit.in_play[unsplit.hands.row(2 * card)]
    return net(2, box_hands + 1, 0) + stake


def most_set_aside(rules: Rules, shoe: Shoe, rank: str, box_hands: int) -> int:
    """The most cards like the pair's that `split_returns` takes from the shoe before it values one hand."""
    resplits = max(_most_hands(rules, rank) - box_hands - 1, 0)
    return 1 + min(2 * resplits, _matches_left(rules, shoe, rank))


def _most_hands(rules: Rules, rank: str) -> int:
    return rules.max_split_hands if COLUMN[rank] != ACE or rules.resplit_aces else 2


def _matches_left(rules: Rules, shoe: Shoe, rank: str) -> int:
    return (shoe[rank] if rules.split_by == "rank" else int(count(shoe.elements())[COLUMN[rank]])) - 2
