"""Checks that a round's seed is the one that was promised, and that it gives exactly the round's cards."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from blackjack.engine.cards import total, totals
from blackjack.engine.proof.claim import Claim, Fairness, ShownCards, Unproven, read_claim
from blackjack.engine.proof.order import Dealt, dealing_order
from blackjack.engine.round import DEALER
from blackjack.engine.shoe.lasting_shoe import cards_gone, cards_left, deepest_cut
from blackjack.engine.shoe.shuffle import DISCARDS_ALGORITHM, NO_DISCARDS, cards_to_deal, seed_hash


class Proof(NamedTuple):
    claim: Claim
    dealt: list[Dealt]


def prove(document: Any, noted_hash: str | None = None, own_seeds: Sequence[str] = ()) -> Proof:
    """Raises `Unproven` unless the round was fair.

    The last two arguments are what the player noted before the round.
    """
    claim = read_claim(document)
    _check_seeds(claim.fairness, noted_hash, own_seeds)
    dealt = dealing_order(claim)
    _check_shoe(claim)
    _check_shuffle(claim, dealt)
    hands: dict[str, ShownCards] = {DEALER: claim.dealer} | {hand.id: hand for hand in claim.hands}
    _check_totals(hands)
    _check_events(claim, hands, dealt)
    return Proof(claim, dealt)


def _check_seeds(fairness: Fairness, noted_hash: str | None, own_seeds: Sequence[str]) -> None:
    seed = fairness.server_seed
    actual = fairness.server_seed_hash if seed is None else seed_hash(seed)
    if actual != fairness.server_seed_hash:
        raise Unproven(f"The server seed hashes to {actual}, and not to the round's server_seed_hash.")
    if noted_hash is not None and actual != noted_hash:
        raise Unproven(f"The server seed hashes to {actual}, and not to the hash that you noted.")
    used = [each.seed for each in fairness.client_seeds]
    for seed in own_seeds:
        if seed not in used:
            raise Unproven(
                f"Your client seed {seed!r} is not among the round's: {', '.join(used) or 'none'}."
            )


def _check_shoe(claim: Claim) -> None:
    shoe, decks = claim.shoe, claim.fairness.decks
    if (claim.fairness.algorithm == DISCARDS_ALGORITHM) != (shoe is not None):
        raise Unproven(f"A round has a shoe exactly when its fairness.algorithm is {DISCARDS_ALGORITHM}.")
    if shoe is None:
        return
    if int(max(shoe.discards)) > decks or shoe.cards_left != cards_left(shoe.kept, decks):
        raise Unproven("The shoe's discards do not agree with its decks and its cards_left.")
    if shoe.cut_card > deepest_cut(decks):
        raise Unproven("The shoe's cut card lies deeper than any rule set allows.")
    if cards_gone(shoe.kept) >= shoe.cut_card:
        raise Unproven("The shoe had reached its cut card, and should have been changed before this round.")


def _check_shuffle(claim: Claim, dealt: list[Dealt]) -> None:
    fairness, discards = claim.fairness, claim.shoe.discards if claim.shoe else NO_DISCARDS
    if fairness.server_seed is None:
        return  # `read_claim` allows a missing seed only for a round with no cards.
    client_seeds = [each.seed for each in fairness.client_seeds]
    shoe = cards_to_deal(fairness.server_seed, client_seeds, fairness.decks, discards)
    for number, (shown, card) in enumerate(zip(dealt, shoe, strict=False), start=1):
        if shown.card != card:
            where = f"card {shown.position + 1} of {_named(shown.lies_in)}"
            raise Unproven(
                f"The seeds give {card} as card {number} of the shoe, but {where} is {shown.card}."
            )


def _check_totals(hands: dict[str, ShownCards]) -> None:
    """Checks each hand's total.

    The shuffle alone would not show that a hand's last card was dropped, or passed on to the next hand.
    """
    for id, hand in hands.items():
        if totals(hand.cards) != (hand.total, hand.hard_total):
            raise Unproven(f"The cards of {_named(id)} do not add up to its totals.")
        if any(total(hand.cards[:count]) >= 21 for count in range(2, len(hand.cards))):
            raise Unproven(f"A card went to {_named(id)} after it had reached 21.")


def _check_events(claim: Claim, hands: dict[str, ShownCards], dealt: list[Dealt]) -> None:
    """Checks the round's events.

    The answer to a move has only that move's events, which are the round's last.
    """
    earlier = dealt[:]
    for event in reversed(claim.events):
        if event.type == "card.dealt":
            last = earlier.pop() if earlier else None
            agrees = last is not None and event.hand == last.to and event.card in (None, last.card)
        elif event.type in ("card.revealed", "hand.acted") and event.card:
            hand = hands.get(event.new_hand or event.hand or "")
            agrees = hand is not None and hand.cards[:1] == [event.card]
        else:
            continue
        if not agrees:
            raise Unproven(f"A {event.type} event does not agree with the cards of {_named(event.hand)}.")


def _named(hand: str | None) -> str:
    return "the dealer's hand" if hand == DEALER else f"hand {hand}"
