"""Works out the most that bets could win. A banker puts this up in advance, so settlement cannot fail."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import partial

from blackjack.engine.bets.side_bets import best_multiple, lines_within
from blackjack.engine.carryover import Wager
from blackjack.engine.money import WALLET_LIMIT
from blackjack.engine.round import Round, SideBet
from blackjack.engine.rules import PayTable, Rules, at_ratio


def best_win(rules: Rules, wager: Wager) -> int:
    """The most that a wager could win. It is summed box by box, since each box is rounded separately."""
    main = sum(best_win_of_bet(rules, bet.amount) for bet in wager.bets)
    return main + best_win_of_side_bets(rules, wager.side_bets)


def best_win_of_bet(rules: Rules, amount: int) -> int:
    """Insurance wins only against a blackjack, which the main bet cannot beat, so the two never add up."""
    return max(
        amount * _most_stakes(rules),
        at_ratio(amount, rules.blackjack_pays),
        at_ratio(amount // 2, rules.insurance_pays) if rules.insurance_pays else 0,
    )


def best_win_of_side_bets(rules: Rules, side_bets: Iterable[SideBet]) -> int:
    decks = _decks_covered(rules)
    return sum(bet.amount * best_multiple(bet.type, rules.side_bets[bet.type], decks) for bet in side_bets)


def lines_paid(rules: Rules, round: Round, type: str, amount: int) -> PayTable:
    """The lines of a side bet's pay table that may be paid in this round.

    A stacked shoe can deal a line that real decks cannot, so no cover was held for it and the wallet limit
    was not checked. Only the house pays such a line, and only as much as a wallet may hold.
    """
    pays = rules.side_bets[type]
    covered = lines_within(type, pays, _decks_covered(rules))
    if round.banker:
        return covered
    return {name: pays[name] for name in pays if name in covered or amount * pays[name] <= WALLET_LIMIT}


def largest_bet_covered(rules: Rules, cover: int) -> int:
    """The largest bet that the banker can cover, or 0 if that is below the minimum bet."""
    bets = range(rules.min_bet, rules.max_bet + 1, rules.bet_step)
    covered = bisect_right(bets, cover, key=partial(best_win_of_bet, rules))
    return bets[covered - 1] if covered else 0


def _decks_covered(rules: Rules) -> int | None:
    """How many decks the cover must allow for.

    A lasting shoe can run out during the deal, and the fresh one then brings more copies of a card.
    """
    return None if rules.cut_card else rules.decks


def _most_stakes(rules: Rules) -> int:
    """The most that a box can have at stake after splits and doubles, as a multiple of its bet."""
    if rules.double_on == "none":
        return rules.max_split_hands
    return 2 * rules.max_split_hands if rules.double_after_split else max(2, rules.max_split_hands)
