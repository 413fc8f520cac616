"""The strategy chart: the best play, reduced to a row for each total and each pair."""

from collections import defaultdict
from collections.abc import Collection
from typing import TypedDict

from blackjack.engine.cards import SUITS, totals
from blackjack.odds.best_play import Opening
from blackjack.odds.shoe import COLUMN

CHART_RANKS = "23456789TA"
"""`T` stands for every ten-value."""


class Play(TypedDict):
    up: str
    actions: list[str]
    """The actions, best first: take the first that is legal. The last is always `hit` or `stand`."""


class TotalRow(TypedDict):
    total: int
    plays: list[Play]


class PairRow(TypedDict):
    rank: str
    plays: list[Play]


class Chart(TypedDict):
    hard: list[TotalRow]
    soft: list[TotalRow]
    pairs: list[PairRow]


def draw_chart(openings: Collection[Opening]) -> Chart:
    hard: dict[int, list[Opening]] = defaultdict(list)
    soft: dict[int, list[Opening]] = defaultdict(list)
    for opening in openings:
        total, hard_total = totals((opening.first + SUITS[0], opening.second + SUITS[0]))
        if not opening.is_blackjack:
            (hard if total == hard_total else soft)[total].append(opening)
    pairs = {opening.first: opening for opening in openings if opening.first == opening.second}
    return {
        "hard": [_total_row(total, hard[total]) for total in sorted(hard)],
        "soft": [_total_row(total, soft[total]) for total in sorted(soft)],
        "pairs": [
            {"rank": rank, "plays": _plays([pairs[rank]], pairs[rank].returns)} for rank in CHART_RANKS
        ],
    }


def _total_row(total: int, openings: list[Opening]) -> TotalRow:
    # Pairs have their own rows, so a pair decides a total's row only if no other hand makes that total.
    unpaired = [opening for opening in openings if opening.first != opening.second] or openings
    actions = [action for action in unpaired[0].returns if action != "split"]
    return {"total": total, "plays": _plays(unpaired, actions)}


def _plays(openings: list[Opening], actions: Collection[str]) -> list[Play]:
    plays: list[Play] = []
    for up in CHART_RANKS:
        returns = {
            action: sum(opening.chance * opening.returns[action][COLUMN[up]] for opening in openings)
            for action in actions
        }
        ranked = sorted(returns, key=returns.__getitem__, reverse=True)
        always_legal = min(ranked.index("hit"), ranked.index("stand"))
        plays.append({"up": up, "actions": ranked[: always_legal + 1]})
    return plays
