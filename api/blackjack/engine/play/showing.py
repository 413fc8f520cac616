"""Deals single cards and turns hidden ones over, recording an event for each."""

from blackjack.engine.cards import totals
from blackjack.engine.draft import RoundDraft
from blackjack.engine.events import CardDealt, CardDealtToHiddenHand, CardRevealed, HandFinished
from blackjack.engine.round import DEALER, Hand, HandStatus


def deal_to(draft: RoundDraft, hand: Hand) -> int:
    """Deals the next card to a hand, and returns the hand's total."""
    card = draft.draw()
    hand.cards.append(card)
    total, hard_total = totals(hand.cards)
    if hand.hidden:
        first = len(hand.cards) == 1
        draft.events.append(CardDealtToHiddenHand(hand.id, card, total, hard_total, hand.player, first))
    else:
        draft.events.append(CardDealt(hand.id, card, total, hard_total))
    return total


def deal_to_dealer(draft: RoundDraft) -> None:
    round = draft.round
    card = draft.draw()
    round.dealer.append(card)
    if len(round.dealer) == 1:
        draft.events.append(CardDealt(DEALER, None, None, None))
    else:
        draft.events.append(CardDealt(DEALER, card, *totals(round.dealer if round.hole_shown else [card])))


def show_first_card(draft: RoundDraft, hand: Hand) -> None:
    if hand.hidden:
        hand.hidden = False
        draft.events.append(CardRevealed(hand.id, hand.cards[0], *totals(hand.cards)))


def show_hole_card(draft: RoundDraft) -> None:
    round = draft.round
    if round.dealer and not round.hole_shown:
        round.hole_shown = True
        draft.events.append(CardRevealed(DEALER, round.dealer[0], *totals(round.dealer)))


def finish_hand(draft: RoundDraft, hand: Hand, status: HandStatus) -> None:
    hand.status = status
    draft.events.append(HandFinished(hand.id, status))
