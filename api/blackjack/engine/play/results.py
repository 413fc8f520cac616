"""Decides whether each hand and side bet has won, and how much it returns."""

from blackjack.engine.bets.cover import lines_paid
from blackjack.engine.bets.side_bets import multiple_won
from blackjack.engine.cards import Card, is_blackjack, total
from blackjack.engine.round import INSURANCE, Hand, Result, Round, SideBet
from blackjack.engine.rules import Rules, at_ratio


def refund(stake: int) -> Result:
    return Result("refund", stake, stake)


def hand_result(rules: Rules, hand: Hand, dealer: list[Card], banker_quit: bool) -> Result:
    bet = hand.bet
    if hand.status == "forfeited":
        return Result("forfeit", bet, 0)
    if hand.status == "even_money":
        return Result("even_money", bet, 2 * bet)
    dealer_blackjack = is_blackjack(dealer) and not banker_quit
    if hand.status == "surrendered" and not (dealer_blackjack and rules.surrender == "late"):
        return Result("surrender", bet, bet // 2)
    if hand.status == "blackjack":
        if dealer_blackjack:
            return Result("push", bet, bet)
        return Result("blackjack", bet, bet + at_ratio(bet, rules.blackjack_pays))
    if banker_quit:
        return Result("win", bet, 2 * bet)
    spared = bet - hand.initial_bet if dealer_blackjack and rules.original_bets_only else 0
    if hand.status == "bust":
        return Result("bust", bet, spared)
    if dealer_blackjack:
        return Result("lose", bet, spared)
    if hand.status == "charlie":
        return Result("win", bet, 2 * bet)
    own, dealers = total(hand.cards), total(dealer)
    if own < dealers <= 21:
        return Result("lose", bet, 0)
    return Result("push", bet, bet) if own == dealers else Result("win", bet, 2 * bet)


def side_bet_result(rules: Rules, round: Round, bet: SideBet, banker_quit: bool) -> Result:
    if bet.type == INSURANCE:
        assert rules.insurance_pays
        if banker_quit and not (round.peeked or round.hole_shown):
            return refund(bet.amount)
        won = at_ratio(bet.amount, rules.insurance_pays) if is_blackjack(round.dealer) else 0
    else:
        box = [hand for hand in round.hands_of(bet.on) if hand.box == bet.box]
        if not box:
            return refund(bet.amount)
        first, second = _first_two_cards(box)
        pays = lines_paid(rules, round, bet.type, bet.amount)
        won = bet.amount * multiple_won(bet.type, pays, first, second, round.dealer[1])
    return Result("win", bet.amount, bet.amount + won) if won else Result("lose", bet.amount, 0)


def _first_two_cards(box: list[Hand]) -> tuple[Card, Card]:
    original = box[0]
    # A split puts its new hand right after the old one, so the first hand split off is last in the list.
    split_off = [hand for hand in box if hand.split_from == original.id]
    return original.cards[0], split_off[-1].cards[0] if split_off else original.cards[1]
