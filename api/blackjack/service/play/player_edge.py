"""Finds the bets that favour the player, and refuses rules under which the house would lose money."""

from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.rules import Rules
from blackjack.odds.side_bets import insurance_edge
from blackjack.service.play.odds_processes import OddsProcesses


def bets_that_favour_the_player(odds_processes: OddsProcesses, rules: Rules) -> list[tuple[str, str, float]]:
    """For each such bet, a pointer to its rules, its name and the house edge."""
    odds = odds_processes.odds(rules)
    edges = [("/rules", "The main bet", odds["house_edge"])]
    for type, side_bet in odds["side_bets"].items():
        edges.append((f"/rules/side_bets/{type}", f"The side bet {type}", side_bet["house_edge"]))
    if rules.insurance_pays:
        edges.append(
            ("/rules/insurance_pays", "Insurance", insurance_edge(rules.insurance_pays, rules.decks))
        )
    return [(pointer, bet, edge) for pointer, bet, edge in edges if edge < 0]


def require_house_edge(odds_processes: OddsProcesses, rules: Rules) -> None:
    """Raises a 422 with the edge of each bet that favours the player."""
    losing = bets_that_favour_the_player(odds_processes, rules)
    if not losing:
        return
    advice = "Change the rules, or send allow_player_edge: true."
    refusal = invalid(
        Flaw(pointer, f"{bet} favours the player: the house edge is {edge:.3%}. {advice}")
        for pointer, bet, edge in losing
    )
    refusal.facts["house_edge"] = losing[0][2]
    raise refusal
