"""The best play for one box dealt from a given shoe, and the house edge that it leaves."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from blackjack.engine.rules import Rules
from blackjack.odds.outlook import ACTIONS, allowed_actions, best_outlook, blackjack_chances, hands_under
from blackjack.odds.shoe import ACE, COLUMN, TEN, Floats, Shoe, count
from blackjack.odds.splits import split_returns


class Opening(NamedTuple):
    """A box's first two cards."""

    first: str
    second: str
    chance: float
    returns: dict[str, Floats]
    """The returns by legal action and up card, on the scale of an `Outlook`."""

    @property
    def is_blackjack(self) -> bool:
        return {COLUMN[self.first], COLUMN[self.second]} == {ACE, TEN}


class BestPlay:
    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules = rules
        self._shoe = shoe
        self._cards = count(shoe.elements())
        hands = hands_under(rules, count(""), self._cards)
        self._allowed = allowed_actions(rules, hands)
        self._outlook = best_outlook(rules, self._cards, hands, tuple(range(10)), self._allowed)
        self._splits: dict[tuple[int, int], Floats] = {}
        self.openings = {frozenset((each.first, each.second)): each for each in self._deal()}

    def house_edge(self) -> float:
        return 1 - sum(opening.chance * self._returned(opening) for opening in self.openings.values())

    def choose(self, ranks: Sequence[str], up: str, actions: Collection[str], from_split: bool) -> str:
        """The action, of those legal, that `house_edge` assumes."""
        if from_split and "split" in actions:
            return "split"
        if len(ranks) == 2:
            returns = self.openings[frozenset(ranks)].returns
        else:
            # A hand that outlasts its shoe may hold more of a rank than any one shoe does.
            row = self._outlook.hands.row(np.minimum(count(ranks), self._cards))
            returns = dict(zip(ACTIONS, self._outlook.returns[:, row], strict=True))
        return max(actions, key=lambda action: returns[action][COLUMN[up]])

    def _deal(self) -> Iterator[Opening]:
        shoe, size = self._shoe, self._shoe.total()
        for first, second in combinations_with_replacement(shoe, 2):
            ways = shoe[first] * (shoe[first] - 1 if first == second else 2 * shoe[second])
            if ways:
                yield Opening(first, second, ways / (size * (size - 1)), self._returns(first, second))

    def _returns(self, first: str, second: str) -> dict[str, Floats]:
        rules, outlook = self.rules, self._outlook
        row = outlook.hands.row(count((first, second)))
        returns = outlook.returns_of(row, self._allowed)
        is_pair = first == second if rules.split_by == "rank" else COLUMN[first] == COLUMN[second]
        if is_pair and rules.max_split_hands > 1:
            returns["split"] = self._split(first)
        if rules.surrender != "none":
            returns["surrender"] = outlook.surrender_returns(rules, row)
        return returns

    def _split(self, rank: str) -> Floats:
        # Ten-value ranks with the same number of cards left have the same value when split.
        kind = COLUMN[rank], self._shoe[rank]
        if kind not in self._splits:
            self._splits[kind] = split_returns(self.rules, self._shoe, rank, self._outlook)
        return self._splits[kind]

    def _returned(self, opening: Opening) -> float:
        if not opening.is_blackjack:
            return float(np.max(list(opening.returns.values()), axis=0).sum())
        left = self._cards - count((opening.first, opening.second))
        tie = float(blackjack_chances(left[None]).sum())
        wins, staked = self.rules.blackjack_pays
        return 1 + (1 - tie) * wins / staked
