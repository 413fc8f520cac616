"""Works out the order in which a round's cards were dealt, from where they lie when it ends."""

from collections.abc import Iterator
from typing import NamedTuple

from blackjack.engine.cards import Card
from blackjack.engine.proof.claim import Claim, ShownHand, Unproven
from blackjack.engine.round import DEALER


class Dealt(NamedTuple):
    card: Card
    to: str
    """The hand that the card was dealt to."""
    lies_in: str
    """The hand that holds the card at the end. It differs from `to` if a split moved the card."""
    position: int


def dealing_order(claim: Claim) -> list[Dealt]:
    dealer, hands = claim.dealer.cards, claim.hands
    if claim.status == "voided" and not dealer and not any(hand.cards for hand in hands):
        return []
    if not hands or any(len(cards) < 2 for cards in (dealer, *(hand.cards for hand in hands))):
        raise Unproven(
            "A dealt round has a hand and a dealer, each with two cards or more. This one has not."
        )
    _check_play_order(claim)
    return list(_in_order(claim))


def _in_order(claim: Claim) -> Iterator[Dealt]:
    hands = claim.hands
    dealers = [Dealt(card, DEALER, DEALER, position) for position, card in enumerate(claim.dealer.cards)]
    # A split puts its new hand right after the old one, so the first hand split off is last in the list.
    split_off: dict[str, list[ShownHand]] = {hand.id: [] for hand in hands}
    for hand in reversed(hands):
        if hand.split_from is not None:
            split_off[hand.split_from].append(hand)

    def second_card(hand: ShownHand, splits_before: int) -> Dealt:
        """Each split takes a hand's second card away to begin the new hand, and it is dealt another."""
        own = split_off[hand.id]
        holder, position = (own[splits_before], 0) if splits_before < len(own) else (hand, 1)
        return Dealt(holder.cards[position], hand.id, holder.id, position)

    boxes = [hand for hand in hands if hand.split_from is None]
    yield from (Dealt(box.cards[0], box.id, box.id, 0) for box in boxes)
    yield dealers[0]
    yield from (second_card(box, 0) for box in boxes)
    yield dealers[1]
    for hand in hands:
        for splits, new_hand in enumerate(split_off[hand.id], start=1):
            yield second_card(hand, splits)
            yield second_card(new_hand, 0)
        for position, card in enumerate(hand.cards[2:], start=2):
            yield Dealt(card, hand.id, hand.id, position)
    yield from dealers[2:]


def _check_play_order(claim: Claim) -> None:
    """Checks that the hands are listed in play order.

    Otherwise a server could move cards between hands by swapping the hands' ids.
    """
    if len({DEALER, *(hand.id for hand in claim.hands)}) <= len(claim.hands):
        raise Unproven("Two hands have the same id.")
    turn_of = {result.player: turn for turn, result in enumerate(claim.results)}
    last_box = (-1, 0)
    lineage: list[str] = []
    for hand in claim.hands:
        if hand.player not in turn_of:
            raise Unproven(f"Hand {hand.id} belongs to {hand.player}, who has no result.")
        box = (turn_of[hand.player], hand.box)
        if hand.split_from is None:
            if box <= last_box:
                raise Unproven(f"Hand {hand.id} is out of the order of play.")
            lineage, last_box = [], box
        elif box == last_box and hand.split_from in lineage:
            del lineage[lineage.index(hand.split_from) + 1 :]
        else:
            raise Unproven(f"Hand {hand.id} does not lie where a split from {hand.split_from} would put it.")
        lineage.append(hand.id)
