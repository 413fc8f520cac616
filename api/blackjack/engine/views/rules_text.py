"""Describes a rule set in sentences, for a player."""

from collections.abc import Iterator
from decimal import Decimal

from blackjack.engine.bets.side_bets import SIDE_BET_TYPES
from blackjack.engine.rules import Ratio, Rules

_DOUBLING_TOTALS = {"any": "", "9-11": " totalling a hard 9, 10 or 11", "10-11": " totalling a hard 10 or 11"}


def rules_text(rules: Rules) -> str:
    """One paragraph a topic, with a blank line between them."""
    topics = (_goal, _bets, _dealer, _insurance, _moves, _splits, _side_bets, _company, _rake)
    return "\n\n".join(filter(None, (" ".join(topic(rules)) for topic in topics)))


def dealer_rule(rules: Rules) -> str:
    """The dealer's rule, as a casino prints it on the felt."""
    if rules.dealer_hits_soft_17:
        return "Dealer must hit soft 17, and must draw to 16"
    return "Dealer must stand on 17, and must draw to 16"


def _goal(rules: Rules) -> Iterator[str]:
    yield "Get closer to 21 than the dealer without going over."
    yield "Court cards count 10, and an ace counts 11 or 1."
    shoe = f"The shoe has {_counted(rules.decks, 'deck')} and"
    if rules.cut_card:
        cards = _counted(rules.cut_card, "card")
        yield f"{shoe} lasts until a round ends with {cards} or more dealt from it."
    else:
        yield f"{shoe} is shuffled for every round."
    yield "A win pays 1 to 1, and equal totals push."
    yield f"A blackjack, 21 on your first two cards, pays {_odds(rules.blackjack_pays)}."
    if rules.charlie:
        yield f"A hand of {rules.charlie} cards that has not bust wins, unless the dealer has blackjack."


def _bets(rules: Rules) -> Iterator[str]:
    most = rules.max_bet - rules.max_bet % rules.bet_step
    boxes = "one hand" if rules.max_boxes == 1 else f"each of up to {rules.max_boxes} hands"
    yield (
        f"Bet from {_chips(rules, rules.min_bet)} to {_chips(rules, most)} on {boxes}, "
        f"in steps of {_chips(rules, rules.bet_step)}."
    )
    if rules.rounding == "down":
        yield f"Payouts and half bets are rounded down to a multiple of {_chips(rules, 1)}."


def _dealer(rules: Rules) -> Iterator[str]:
    yield f"{dealer_rule(rules)}."
    if rules.dealer_peeks:
        yield "With an ace or a ten-value showing, the dealer peeks, and a blackjack ends the round at once."
    elif rules.original_bets_only:
        yield "The dealer does not peek: a dealer blackjack shows last, but takes only your original bet."
    else:
        yield "The dealer does not peek: a dealer blackjack shows last and takes doubles and splits too."


def _insurance(rules: Rules) -> Iterator[str]:
    if rules.insurance_pays is None:
        yield "There is no insurance."
    else:
        yield "When the dealer shows an ace, you may insure each hand for half its bet."
        yield f"Insurance pays {_odds(rules.insurance_pays)} if the dealer has blackjack."
    if rules.offers_even_money:
        yield "With a blackjack of your own you may take even money instead: a sure win of 1 to 1."


def _moves(rules: Rules) -> Iterator[str]:
    yield "Hit for another card, or stand. A hand that reaches 21 stands by itself."
    if rules.double_on == "none":
        yield "You may not double."
    else:
        cards = "any number of cards" if rules.double_after_hit else "any two cards"
        yield f"You may double on {cards}{_DOUBLING_TOTALS[rules.double_on]}, and get exactly one more."
        if rules.double_for_less:
            yield "You may double for less than your bet."
    if rules.surrender != "none":
        yield "You may surrender as your first decision, and get half your bet back."
    if rules.surrender == "late" and not rules.dealer_peeks:
        yield "A dealer blackjack still takes the whole bet."
    if rules.surrender in ("early", "early_no_ace"):
        yield "The half comes back even if the dealer has blackjack."
    if rules.surrender == "early_no_ace":
        yield "There is no surrender against an ace."


def _splits(rules: Rules) -> Iterator[str]:
    if rules.max_split_hands == 1:
        yield "You may not split."
        return
    times = "once" if rules.max_split_hands == 2 else f"to at most {rules.max_split_hands} hands"
    yield f"You may split two cards of the same {rules.split_by}, {times}."
    yield "21 on a split hand is no blackjack."
    yield "Split aces may be hit." if rules.hit_split_aces else "Split aces take one card each."
    if rules.max_split_hands > 2:
        yield f"Aces may {'' if rules.resplit_aces else 'not '}be split again."
    if rules.double_on == "none":
        return
    if not rules.double_after_split:
        yield "You may not double after a split."
    else:
        # A hand with an ace is never a hard 9, 10 or 11.
        aces_too = rules.double_split_aces and rules.double_on == "any"
        yield f"You may double after a split, {'aces too' if aces_too else 'but not aces'}."


def _side_bets(rules: Rules) -> Iterator[str]:
    for type, pays in rules.side_bets.items():
        words, lines = SIDE_BET_TYPES[type]
        paid = ", ".join(
            f"{pays[name]} to 1 for {line.words}" for name, line in lines.items() if name in pays
        )
        yield f"{words}, pays {paid}."
    if rules.side_bets:
        most = rules.max_side_bet - rules.max_side_bet % rules.bet_step
        yield f"A side bet is at most {_chips(rules, most)}, and only its best match pays."


def _company(rules: Rules) -> Iterator[str]:
    if rules.hide_first_card:
        reach = f"21 or {rules.charlie} cards" if rules.charlie else "21"
        yield f"Only you see your first card, until you split, bust or reach {reach}, or the round ends."
    if rules.banker_decides:
        yield "A player who holds the bank is free of the dealer's rule, and may hit or stand under 21."


def _rake(rules: Rules) -> Iterator[str]:
    if rules.rake:
        percent, cap = Decimal(rules.rake["basis_points"]) / 100, rules.rake["cap"]
        most = "" if cap is None else f", and at most {_chips(rules, cap)}"
        yield "Where players bank, everyone who ends a round ahead pays a rake, the banker too."
        yield f"It is {percent:f}% of their net win, rounded down{most}."


def _odds(ratio: Ratio) -> str:
    return f"{ratio[0]} to {ratio[1]}"


def _chips(rules: Rules, units: int) -> str:
    chips = Decimal(units) / rules.units_per_chip
    if round(chips, 4) != chips:
        return _counted(units, "unit")
    return f"{chips.normalize():,f} chip{'' if chips == 1 else 's'}"


def _counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
