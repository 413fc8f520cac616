"""What standing returns against a dealer who follows the fixed rule.

The dealer can finish with about 1,700 sets of cards. The chance of drawing one in a given order is a product
of falling factorials, one for each column, over that of the shoe's size. Many hands leave the same cards in a
few columns, so the product is tabled for groups of columns, and a hand multiplies one row from each table.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from blackjack.engine.rules import Rules
from blackjack.odds.hands import Hands
from blackjack.odds.shoe import ACE, COLUMN_PIPS, Floats, Integers

# Across all hands, each group of columns has about a hundred different combinations of cards.
_GROUPS = (slice(0, 2), slice(2, 5), slice(5, 10))

# A block of this many rows stays in the processor's cache, and OpenBLAS multiplies it on one thread.
_ROWS_A_BLOCK = 14


class _Finishes(NamedTuple):
    cards: Integers
    """The dealer's cards, the up card included, by final hand and column."""
    returns: dict[int, Floats]
    """By the player's total, then finish and up card: the bets returned, times the orders of drawing it."""


def stand_returns(rules: Rules, shoe: Integers, hands: Hands, ups: tuple[int, ...]) -> Floats:
    """By hand and up card: the bets that standing returns, times the chance of that up card."""
    finishes = _finishes(_drawing_totals(rules), ups)
    left = hands.left_in(shoe)
    groups = [_ways_to_draw(left[:, group], finishes.cards[:, group]) for group in _GROUPS]
    any_cards, size_rows = _ways_to_draw(left.sum(axis=1)[:, None], finishes.cards.sum(axis=1)[:, None])
    one_way = 1 / np.maximum(any_cards, 1)

    returns = np.empty((len(left), len(ups)))
    totals = np.maximum(hands.totals, min(finishes.returns))
    for total, by_finish in finishes.returns.items():
        rows = np.flatnonzero(totals == total)
        for start in range(0, len(rows), _ROWS_A_BLOCK):
            block = rows[start : start + _ROWS_A_BLOCK]
            chances = one_way[size_rows[block]]
            for ways, group_rows in groups:
                chances *= ways[group_rows[block]]
            returns[block] = chances @ by_finish
    return returns


def dealer_could_run_out(rules: Rules, up: Integers, left: Integers) -> bool:
    """Whether the dealer could take all of some row of `left`, and still have to draw."""
    drawing = _drawing_totals(rules)

    def runs_out(held: Integers, rest: Integers) -> bool:
        if _totals(held.tolist()) not in drawing:
            return False
        next_cards = np.eye(10, dtype=np.int64)[rest > 0]
        return not rest.any() or any(runs_out(held + card, rest - card) for card in next_cards)

    too_few_pips = (left + up) @ COLUMN_PIPS <= max(hard for _, hard in drawing)
    return any(runs_out(up, rest) for rest in left[too_few_pips])


def _ways_to_draw(left: Integers, drawn: Integers) -> tuple[Floats, Integers]:
    """The ways to take each row of `drawn` from each distinct row of `left`, and each row's place in them."""
    codes = np.ravel_multi_index(tuple(left.T), left.max(axis=0) + 1)
    _, distinct, rows = np.unique(codes, return_index=True, return_inverse=True)
    ways = np.ones((len(distinct), len(drawn)))
    for cards_left, cards_drawn in zip(left[distinct].T, drawn.T, strict=True):
        counts = np.arange(cards_left.min(), cards_left.max() + 1)
        falling = np.ones((len(counts), cards_drawn.max() + 1))
        falling[:, 1:] = np.maximum(counts[:, None] - np.arange(cards_drawn.max()), 0.0).cumprod(axis=1)
        ways *= falling.take(cards_drawn, axis=1)[cards_left - counts[0]]
    return ways, rows


def _totals(cards: Sequence[int]) -> tuple[int, int]:
    hard = sum(pips * copies for pips, copies in enumerate(cards, 1))
    return (hard + 10 if cards[ACE] and hard <= 11 else hard), hard


def _drawing_totals(rules: Rules) -> frozenset[tuple[int, int]]:
    every = [(hard, hard) for hard in range(1, 21)] + [(hard + 10, hard) for hard in range(1, 11)]
    return frozenset(totals for totals in every if rules.dealer_draws(*totals))


@cache
def _finishes(drawing: frozenset[tuple[int, int]], ups: tuple[int, ...]) -> _Finishes:
    cards, totals, orders = _draw_out(drawing)
    possible = orders[:, ups].any(axis=1)
    cards, totals, orders = cards[possible], totals[possible], orders[possible][:, ups]

    # All totals below the dealer's lowest final total have the same return.
    returns: dict[int, Floats] = {}
    for total in range(int(totals.min()) - 1, 22):
        bets: Integers = np.where(totals > 21, 2, 1 + np.sign(total - totals))
        returns[total] = np.ascontiguousarray(orders * bets[:, None].astype(np.float64))
    return _Finishes(cards, returns)


@cache
def _draw_out(drawing: frozenset[tuple[int, int]]) -> tuple[Integers, Integers, Floats]:
    """Each hand that the dealer can finish with: its cards, its total, and its orders from each up card.

    A blackjack is left out, because it returns nothing to a hand that is played.
    """
    layer: dict[tuple[int, ...], Floats] = {tuple(map(int, card)): card for card in np.eye(10)}
    finishes = []
    while layer:
        longer: dict[tuple[int, ...], Floats] = defaultdict(lambda: np.zeros(10))
        for cards, orders in layer.items():
            total, hard = _totals(cards)
            if (total, hard) in drawing:
                for column in range(10):
                    longer[(*cards[:column], cards[column] + 1, *cards[column + 1 :])] += orders
            elif (total, sum(cards)) != (21, 2):
                finishes.append((cards, total, orders))
        layer = longer
    all_cards, all_totals, all_orders = zip(*finishes, strict=True)
    return np.array(all_cards), np.array(all_totals), np.array(all_orders)
