"""Works out a rule set's exact house edge and strategy chart."""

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
_CHARLIE = (
    "The edge counts on drawing for a Charlie, which the chart cannot show: a hand that is a card or two "
    "short of one should often hit where its row stands. Hints know the number of cards."
)
_ROUNDING = "The edges are for bets that need no rounding. On other bets the house takes more."
_LASTING_SHOE = (
    "These rules keep a shoe from round to round, but the edges and the chart are those of a fresh shoe. "
    "Later rounds differ with the cards that have gone, and a player who counts them can beat the game."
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
        "method": _method(rules),
    }


def _method(rules: Rules) -> str:
    caveats = {_CHARLIE: rules.charlie, _ROUNDING: rules.rounding == "down", _LASTING_SHOE: rules.cut_card}
    return " ".join([METHOD, *(caveat for caveat, applies in caveats.items() if applies)])
