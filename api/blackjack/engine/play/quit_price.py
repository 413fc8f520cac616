"""Works out how much a player could win or lose by quitting now, from the cards that they can see."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from msgspec.structs import replace

from blackjack.engine.bets.cover import lines_paid
from blackjack.engine.bets.side_bets import multiple_won
from blackjack.engine.cards import DECK, PIPS, Card, is_blackjack
from blackjack.engine.play.quitting import is_forfeited_by_quitting
from blackjack.engine.play.results import hand_result, side_bet_result
from blackjack.engine.refusal import Refusal
from blackjack.engine.round import INSURANCE, Hand, Result, Round, SideBet
from blackjack.engine.rules import Rules
from blackjack.engine.shoe.unseen import (
    Worth,
    copies_unseen,
    first_cards_possible,
    greatest_worth,
    is_concealed,
)

_PLAIN_CARD = "2S"
"""Stands in for a hole card that makes no blackjack.

Which such card it is makes no difference to a player who quits.
"""
_MAKING_BLACKJACK = {pips: [card for card in DECK if PIPS[card] == 11 - pips] for pips in (1, 10)}


class Bounds(NamedTuple):
    least: int
    most: int


def net_if_quit(round: Round, rules: Rules, player: str) -> Bounds | None:
    """The bounds on a seated player's net result if they quit now. None if leaving costs nothing."""
    if round.table is None or not round.in_play or not round.has_stake(player):
        return None
    bounds = _before_rake(round, rules, player)
    # Rake never makes a larger win worth less than a smaller one, so it can be taken from each bound.
    return Bounds(*(net - rules.rake_on(net) for net in bounds)) if round.banker else bounds


def require_price(round: Round, rules: Rules, player: str, min_net: int) -> None:
    """Refuses a quit that could come to less than the player agreed to."""
    bounds = net_if_quit(round, rules, player)
    if bounds and bounds.least < min_net:
        detail = f"Quitting now could come to {bounds.least}. Show the new price, and ask again."
        raise Refusal("price_changed", detail)


def _before_rake(round: Round, rules: Rules, player: str) -> Bounds:
    banks = player == round.banker
    concealed = {(hand.player, hand.box): hand for hand in round.hands if is_concealed(hand, player)}
    bets = [bet for bet in round.side_bets if banks or bet.player == player]
    blind = [bet for bet in bets if bet.type != INSURANCE and (bet.on, bet.box) in concealed]
    plain = [bet for bet in bets if bet.type == INSURANCE or (bet.on, bet.box) not in concealed]

    def nets_with(hole: Card) -> Bounds:
        nets = [
            _net(ending, rules, player, plain, banker_quit)
            for ending, banker_quit in _endings(round, rules, player, hole)
        ]
        return Bounds(min(nets), max(nets))

    usual = nets_with(round.dealer[0] if round.hole_shown else _PLAIN_CARD)
    blackjack_holes = [] if round.hole_shown else _MAKING_BLACKJACK.get(PIPS[round.dealer[1]], [])
    to_blackjack = nets_with(blackjack_holes[0]) if blackjack_holes and not round.peeked else usual
    if usual == to_blackjack and not blind:
        return usual

    # Each hidden card has its own part in the result, but they all come out of one shoe.
    least, most = [], []
    if not round.hole_shown:
        holes = dict.fromkeys(DECK, usual) | dict.fromkeys(blackjack_holes, to_blackjack)
        possible = [card for card in DECK if not (round.peeked and card in blackjack_holes)]
        least.append({card: -holes[card].least for card in possible})
        most.append({card: holes[card].most for card in possible})
    stakes: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for bet in blind:
        stakes[bet.on, bet.box][bet.type] += -bet.amount if banks else bet.amount
    for box, hand in concealed.items():
        worth = _worth_of_first_card(round, rules, hand, stakes[box])
        least.append({card: -net for card, net in worth.items()})
        most.append(dict(worth))
    copies = copies_unseen(round, rules, player)
    known = usual if round.hole_shown else Bounds(0, 0)
    return Bounds(known.least - greatest_worth(least, copies), known.most + greatest_worth(most, copies))


def _endings(round: Round, rules: Rules, player: str, hole: Card) -> Iterator[tuple[Round, bool]]:
    """The ways that the round could be settled after a quit, each with whether the banker quit.

    After a bettor quits, the round is either played out or the banker quits next. Every other ending has a
    result between those two.
    """
    ending = copy(round)
    ending.dealer = [hole, *round.dealer[1:]]
    if player == round.banker:
        yield ending, True
        return
    yield ending, False
    others = {hand.status for hand in round.hands if hand.player != player}
    if round.banker and (round.status == "insurance" or others & {"waiting", "active"}):
        yield ending, True
    elif round.banker and rules.banker_decides and "stood" in others and not is_blackjack(ending.dealer):
        yield replace(ending, hole_shown=True), True


def _net(round: Round, rules: Rules, player: str, bets: list[SideBet], banker_quit: bool) -> int:
    banks = player == round.banker
    hands = round.hands if banks else [_given_up(hand) for hand in round.hands_of(player)]
    results: list[Result] = [hand_result(rules, hand, round.dealer, banker_quit) for hand in hands]
    results += [side_bet_result(rules, round, bet, banker_quit) for bet in bets]
    net = sum(result.returned - result.staked for result in results)
    return -net if banks else net


def _given_up(hand: Hand) -> Hand:
    return replace(hand, status="forfeited") if is_forfeited_by_quitting(hand) else hand


def _worth_of_first_card(round: Round, rules: Rules, hand: Hand, stakes: Counter[str]) -> Worth:
    """What each possible face-down first card would be worth.

    `stakes` are the side bets on its box, by type. They are negative for the banker, who pays them.
    """
    worth = dict.fromkeys(first_cards_possible(rules, hand), 0)
    for type, stake in stakes.items():
        pays = lines_paid(rules, round, type, abs(stake))
        for card in worth:
            worth[card] += stake * (multiple_won(type, pays, card, hand.cards[1], round.dealer[1]) or -1)
    return worth
