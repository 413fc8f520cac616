"""Finds options of a rule set that are each valid but contradict one another."""

from collections.abc import Iterator

from blackjack.engine.rules import Ratio, Rules
from blackjack.engine.shoe.lasting_shoe import deepest_cut


def rule_flaws(rules: Rules) -> list[tuple[str, str]]:
    """Each option at fault, with the reason."""
    return [*_contradictions(rules), *_limits(rules), *_fractions(rules)]


def _contradictions(rules: Rules) -> Iterator[tuple[str, str]]:
    if rules.surrender in ("early", "early_no_ace") and rules.dealer_peeks:
        yield "surrender", "A peek would come before early surrender. Set dealer_peeks to false, or use late."
    if rules.original_bets_only and rules.dealer_peeks:
        yield "original_bets_only", "With a peek no other bet is ever at risk. Set dealer_peeks to false."
    if rules.double_split_aces and not (rules.hit_split_aces and rules.double_after_split):
        yield "double_split_aces", "Doubling split aces needs both hit_split_aces and double_after_split."


def _limits(rules: Rules) -> Iterator[tuple[str, str]]:
    if rules.min_bet % rules.bet_step:
        yield "min_bet", f"No bet could equal min_bet. Make it a multiple of bet_step ({rules.bet_step})."
    if rules.max_bet < rules.min_bet:
        yield "max_bet", f"max_bet must be at least min_bet ({rules.min_bet})."
    if rules.cut_card and rules.cut_card > (deepest := deepest_cut(rules.decks)):
        reason = "The cut card must leave a quarter of the shoe, and 26 cards."
        yield "cut_card", f"{reason} Use at most {deepest}, or more decks."
    if rules.side_bets and rules.max_side_bet < rules.bet_step:
        yield (
            "max_side_bet",
            f"max_side_bet must be at least the least side bet, bet_step ({rules.bet_step}).",
        )


def _fractions(rules: Rules) -> Iterator[tuple[str, str]]:
    if rules.rounding == "down":
        return
    step = rules.bet_step

    def fraction_in(what: str) -> str:
        advice = "Change one of the two, or set rounding to down."
        return f"With a bet_step of {step}, {what} would be a fraction of a unit. {advice}"

    if not _is_whole(step, rules.blackjack_pays):
        yield "blackjack_pays", fraction_in("the payout at blackjack_pays")
    if rules.insurance_pays and step % 2:
        yield "insurance_pays", fraction_in("the insurance premium, half a bet,")
    elif rules.insurance_pays and not _is_whole(step // 2, rules.insurance_pays):
        yield "insurance_pays", fraction_in("the payout at insurance_pays")
    if rules.surrender != "none" and step % 2:
        yield "surrender", fraction_in("the half bet returned on surrender")


def _is_whole(amount: int, ratio: Ratio) -> bool:
    return amount * ratio[0] % ratio[1] == 0
