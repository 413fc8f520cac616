"""Why a rule set cannot be played, when its options are each in range but do not fit together."""

from collections.abc import Iterator
from math import ceil

from blackjack.engine.rules import Ratio, Rules

MOST_PIPS_A_HAND = 30
PIPS_A_DECK = 340


def rule_flaws(rules: Rules) -> list[tuple[str, str]]:
    """Each option at fault, with the reason."""
    flaws = [*_contradictions(rules), *_limits(rules), *_fractions(rules)]
    if (needed := decks_needed(rules, bettors=1)) > rules.decks:
        reason = f"{rules.max_boxes} boxes of {rules.max_split_hands} hands could empty the shoe."
        flaws.append(("decks", f"{reason} Use {needed} decks, or lower max_boxes or max_split_hands."))
    return flaws


def decks_needed(rules: Rules, bettors: int) -> int:
    hands = bettors * rules.max_boxes * rules.max_split_hands + 1
    return ceil(hands * MOST_PIPS_A_HAND / PIPS_A_DECK)


def _contradictions(rules: Rules) -> Iterator[tuple[str, str]]:
    if rules.surrender == "late" and not rules.dealer_peeks:
        yield "surrender", "Late surrender comes after the peek. Set dealer_peeks, or surrender to none."
    if rules.double_split_aces and not (rules.hit_split_aces and rules.double_after_split):
        yield "double_split_aces", "Doubling split aces needs both hit_split_aces and double_after_split."


def _limits(rules: Rules) -> Iterator[tuple[str, str]]:
    if rules.min_bet % rules.bet_step:
        yield "min_bet", f"No bet could equal min_bet. Make it a multiple of bet_step ({rules.bet_step})."
    if rules.max_bet < rules.min_bet:
        yield "max_bet", f"max_bet must be at least min_bet ({rules.min_bet})."
    if rules.side_bets and rules.max_side_bet < rules.bet_step:
        yield (
            "max_side_bet",
            f"max_side_bet must be at least the least side bet, bet_step ({rules.bet_step}).",
        )


def _fractions(rules: Rules) -> Iterator[tuple[str, str]]:
    step = rules.bet_step

    def fraction_in(what: str) -> str:
        return f"With a bet_step of {step}, {what} would be a fraction of a unit. Change one of the two."

    if not _is_whole(step, rules.blackjack_pays):
        yield "blackjack_pays", fraction_in("the payout at blackjack_pays")
    if rules.insurance_pays and step % 2:
        yield "insurance_pays", fraction_in("the insurance premium, half a bet,")
    elif rules.insurance_pays and not _is_whole(step // 2, rules.insurance_pays):
        yield "insurance_pays", fraction_in("the payout at insurance_pays")
    if rules.surrender == "late" and step % 2:
        yield "surrender", fraction_in("the half bet returned on surrender")


def _is_whole(amount: int, ratio: Ratio) -> bool:
    return amount * ratio[0] % ratio[1] == 0
