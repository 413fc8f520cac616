"""A rule set's exact odds."""

from typing import TypedDict

from blackjack.engine.rules import Rules
from blackjack.odds.best_play import BestPlay
from blackjack.odds.chart import Chart, draw_chart
from blackjack.odds.shoe import fresh_shoe
from blackjack.odds.side_bets import side_bet_edge

METHOD = (
    "Exact combinatorial analysis, with no sampling, of one box dealt from a fresh shoe, without insurance, "
    "against a dealer who follows the fixed rule. An edge is the player's mean loss for each unit first "
    "bet, so a gain is negative. Each hand takes the best action for its exact cards and the up card. "
    "A split hand takes the legal action that would be best had it not been split, and splits again "
    "whenever it may. The chart is an approximation of that play: each row ranks the actions by their mean "
    "value over the two-card hands that make its total."
)


class SideBetOdds(TypedDict):
    house_edge: float


class Odds(TypedDict):
    house_edge: float
    side_bets: dict[str, SideBetOdds]
    strategy: Chart
    method: str


def analyse(rules: Rules) -> Odds:
    play = BestPlay(rules, fresh_shoe(rules.decks))
    return {
        "house_edge": play.house_edge(),
        "side_bets": {
            type: {"house_edge": side_bet_edge(type, pays, rules.decks)}
            for type, pays in sorted(rules.side_bets.items())
        },
        "strategy": draw_chart(play.openings.values()),
        "method": METHOD,
    }
