"""Putting cards on the felt and turning them over."""

from blackjack.engine.cards import totals
from blackjack.engine.events import CardDealt, CardDealtToHiddenHand, CardRevealed, HandFinished
from blackjack.engine.round import DEALER, Hand, HandStatus
from blackjack.engine.scene import Scene


def deal_to(scene: Scene, hand: Hand) -> int:
    """Returns the hand's total."""
    card = scene.draw()
    hand.cards.append(card)
    total, hard_total = totals(hand.cards)
    if hand.hidden:
        first = len(hand.cards) == 1
        scene.events.append(CardDealtToHiddenHand(hand.id, card, total, hard_total, hand.player, first))
    else:
        scene.events.append(CardDealt(hand.id, card, total, hard_total))
    return total


def deal_to_dealer(scene: Scene) -> None:
    round = scene.round
    card = scene.draw()
    round.dealer.append(card)
    if len(round.dealer) == 1:
        scene.events.append(CardDealt(DEALER, None, None, None))
    else:
        scene.events.append(CardDealt(DEALER, card, *totals(round.dealer if round.hole_shown else [card])))


def show_first_card(scene: Scene, hand: Hand) -> None:
    if hand.hidden:
        hand.hidden = False
        scene.events.append(CardRevealed(hand.id, hand.cards[0], *totals(hand.cards)))


def show_hole_card(scene: Scene) -> None:
    round = scene.round
    if round.dealer and not round.hole_shown:
        round.hole_shown = True
        scene.events.append(CardRevealed(DEALER, round.dealer[0], *totals(round.dealer)))


def finish_hand(scene: Scene, hand: Hand, status: HandStatus) -> None:
    hand.status = status
    scene.events.append(HandFinished(hand.id, status))
