"""The most that bets could win. A banker puts this up in advance, so settlement cannot fail."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import partial

from blackjack.engine.bets.side_bets import best_multiple, lines_within
from blackjack.engine.carryover import Wager
from blackjack.engine.money import WALLET_LIMIT
from blackjack.engine.round import Round, SideBet
from blackjack.engine.rules import PayTable, Rules, at_ratio


def best_win(rules: Rules, wager: Wager) -> int:
    """Box by box, since each is rounded by itself."""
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
    """A stack can deal a line that the decks cannot, for which there was no cover and no room was checked.

    Only the house pays such a line, and only as much as a wallet may hold.
    """
    pays = rules.side_bets[type]
    covered = lines_within(type, pays, _decks_covered(rules))
    if round.banker:
        return covered
    return {name: pays[name] for name in pays if name in covered or amount * pays[name] <= WALLET_LIMIT}


def largest_bet_covered(rules: Rules, cover: int) -> int:
    """0 when not even the least bet is covered."""
    bets = range(rules.min_bet, rules.max_bet + 1, rules.bet_step)
    covered = bisect_right(bets, cover, key=partial(best_win_of_bet, rules))
    return bets[covered - 1] if covered else 0


def _decks_covered(rules: Rules) -> int | None:
    """A lasting shoe can run out during the deal, and the fresh one then brings more copies of a card."""
    return None if rules.cut_card else rules.decks


def _most_stakes(rules: Rules) -> int:
    """How many times its bet a box can come to have at stake."""
    if rules.double_on == "none":
        return rules.max_split_hands
    return 2 * rules.max_split_hands if rules.double_after_split else max(2, rules.max_split_hands)
