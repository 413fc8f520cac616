"""Playing the hands in order, and then the dealer's."""

from blackjack.engine.cards import total, totals
from blackjack.engine.commands import Action
from blackjack.engine.draft import RoundDraft
from blackjack.engine.events import By, HandActed, TurnStarted
from blackjack.engine.play.legal import double_cost, has_choice, require_within_limit
from blackjack.engine.play.settlement import settle
from blackjack.engine.play.showing import (
    deal_to,
    deal_to_dealer,
    finish_hand,
    show_first_card,
    show_hole_card,
)
from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.round import DEALER, Hand


def act(draft: RoundDraft, action: Action, by: By, amount: int | None = None) -> None:
    """Plays a legal action on the hand in turn, and moves on to the next decision."""
    hand = draft.round.active_hand()
    if hand is None:
        _act_as_banker(draft, action, by)
        return
    if action == "split":
        _split(draft, hand)
    else:
        if action == "double":
            _double_stake(draft, hand, amount)
        _play_hand(draft, hand, action, by)
    play_on(draft)


def play_on(draft: RoundDraft) -> None:
    round = draft.round
    for hand in round.hands:
        if hand.status not in ("waiting", "active"):
            continue
        if not has_choice(round, draft.rules, hand):
            finish_hand(draft, hand, "stood")
            continue
        if hand.status == "waiting":
            hand.status = "active"
            draft.events.append(TurnStarted(hand.player, hand.id))
        draft.start_clock(draft.terms.turn_ms)
        return
    _start_dealers_turn(draft)


def dealer_must_draw(draft: RoundDraft) -> bool:
    return draft.rules.dealer_draws(*totals(draft.round.dealer))


def _double_stake(draft: RoundDraft, hand: Hand, amount: int | None) -> None:
    purse = draft.context.purse(hand.player)
    if amount is None:
        amount = double_cost(draft.rules, hand, purse)
    elif not draft.rules.double_for_less:
        raise invalid([Flaw("/amount", "These rules double only for the whole bet. Leave amount out.")])
    elif not 1 <= amount <= hand.bet:
        raise invalid([Flaw("/amount", f"Double for 1 to {hand.bet} units.")])
    elif amount > purse.available:
        raise Refusal("insufficient_funds", f"You have {purse.available} units. Double for that, or less.")
    require_within_limit(purse, amount, "Double for that, or less.")
    draft.hold(draft.party(hand.player), amount)
    hand.doubled, hand.doubled_short_by = True, hand.bet - amount
    hand.bet += amount


def _play_hand(draft: RoundDraft, hand: Hand, action: Action, by: By) -> None:
    draft.events.append(HandActed(hand.id, action, by, hand.bet))
    if action in ("stand", "surrender"):
        finish_hand(draft, hand, "stood" if action == "stand" else "surrendered")
        return
    reached = deal_to(draft, hand)
    charlie = len(hand.cards) == draft.rules.charlie
    if reached >= 21 or charlie:
        show_first_card(draft, hand)
    if reached >= 21 or charlie or action == "double":
        finish_hand(draft, hand, "bust" if reached > 21 else "charlie" if charlie else "stood")


def _split(draft: RoundDraft, hand: Hand) -> None:
    round = draft.round
    draft.hold(draft.party(hand.player), hand.bet)
    show_first_card(draft, hand)
    hand.split = True
    card = hand.cards.pop()
    new_hand = Hand(
        round.new_hand_id(), hand.player, hand.box, hand.bet, [card], split=True, split_from=hand.id
    )
    round.hands.insert(round.hands.index(hand) + 1, new_hand)
    draft.events.append(HandActed(hand.id, "split", "player", hand.bet, new_hand.id, card))
    deal_to(draft, hand)
    deal_to(draft, new_hand)
    for half in (hand, new_hand):
        if not has_choice(round, draft.rules, half):
            finish_hand(draft, half, "stood")


def _start_dealers_turn(draft: RoundDraft) -> None:
    round = draft.round
    show_hole_card(draft)
    if any(hand.status == "stood" for hand in round.hands) and total(round.dealer) < 21:
        if round.banker and draft.rules.banker_decides:
            round.status = "banker"
            draft.events.append(TurnStarted(round.banker, DEALER))
            draft.start_clock(draft.terms.turn_ms)
            return
        while dealer_must_draw(draft):
            deal_to_dealer(draft)
    settle(draft, "played")


def _act_as_banker(draft: RoundDraft, action: Action, by: By) -> None:
    draft.events.append(HandActed(DEALER, action, by, None))
    if action == "hit":
        deal_to_dealer(draft)
    if action == "stand" or total(draft.round.dealer) >= 21:
        settle(draft, "played")
    else:
        draft.start_clock(draft.terms.turn_ms)
