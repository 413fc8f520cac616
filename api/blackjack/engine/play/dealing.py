"""Deals the opening cards, offers insurance, and has the dealer peek for blackjack."""

from blackjack.engine.cards import PIPS, is_ace, is_blackjack
from blackjack.engine.commands import Insure
from blackjack.engine.draft import RoundDraft
from blackjack.engine.events import By, DealerPeeked, InsuranceAnswered, InsuranceOffered, PlayerReady
from blackjack.engine.play.legal import may_take_even_money, premium, require_within_limit
from blackjack.engine.play.playing import play_on
from blackjack.engine.play.settlement import settle, void
from blackjack.engine.play.showing import deal_to, deal_to_dealer, finish_hand, show_first_card
from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.round import INSURANCE, Hand, Party, SideBet


def ask_for_deal(draft: RoundDraft, party: Party, by: By) -> None:
    party.ready = True
    draft.events.append(PlayerReady(party.player, by))


def go_on_if_all_ready(draft: RoundDraft) -> None:
    """Ends the betting or insurance phase if every player has answered."""
    if draft.round.waiting_on():
        return
    if draft.round.status == "betting":
        deal(draft)
    else:
        _peek(draft)


def deal(draft: RoundDraft) -> None:
    round = draft.round
    if not round.hands:
        void(draft, "no_bets")
        return
    if draft.carryover.stack:
        round.stack = draft.carryover.stack.in_dealing_order(len(round.hands))
        round.shoe = None
    draft.carryover = draft.carryover.after_deal(round)
    for hand in round.hands:
        hand.hidden = draft.rules.hide_first_card
    for _ in range(2):
        for hand in round.hands:
            deal_to(draft, hand)
        deal_to_dealer(draft)
    for hand in round.hands:
        if is_blackjack(hand.cards):
            show_first_card(draft, hand)
            finish_hand(draft, hand, "blackjack")
    if asked := _asked_about_insurance(draft):
        _offer_insurance(draft, asked)
    else:
        _peek(draft)


def insure(draft: RoundDraft, party: Party, command: Insure) -> None:
    if not command.accept:
        answer_insurance(draft, party, [], "player")
    elif command.even_money:
        _take_even_money(draft, party, _hands_named(draft, party, command.boxes))
    else:
        _buy_insurance(draft, party, _hands_to_insure(draft, party, command.boxes))


def answer_insurance(draft: RoundDraft, party: Party, insured: list[Hand], by: By) -> None:
    policies = [SideBet(INSURANCE, party.player, party.player, hand.box, premium(hand)) for hand in insured]
    draft.round.side_bets += policies
    party.ready = True
    draft.events.append(InsuranceAnswered(party.player, policies, by))


def _hands_named(draft: RoundDraft, party: Party, boxes: list[int] | None) -> list[Hand]:
    hands = draft.round.hands_of(party.player)
    if boxes is None:
        return hands
    own = [hand.box for hand in hands]
    if not set(boxes) <= set(own):
        raise invalid([Flaw("/boxes", f"Choose among the boxes that you bet on: {own}.")])
    return [hand for hand in hands if hand.box in boxes]


def _hands_to_insure(draft: RoundDraft, party: Party, boxes: list[int] | None) -> list[Hand]:
    """The hands that an answer insures.

    A box whose premium would be 0 is skipped, unless the player names it.
    """
    named = _hands_named(draft, party, boxes)
    hands = [hand for hand in named if premium(hand)]
    if not hands:
        raise Refusal("action_not_allowed", "A bet of one unit is too small to insure. Decline instead.")
    if boxes and len(hands) < len(named):
        detail = f"A bet of one unit is too small to insure. Name only boxes {[hand.box for hand in hands]}."
        raise Refusal("action_not_allowed", detail)
    return hands


def _buy_insurance(draft: RoundDraft, party: Party, hands: list[Hand]) -> None:
    cost, purse = sum(map(premium, hands)), draft.context.purse(party.player)
    advice = "Insure fewer boxes, or decline."
    if any(may_take_even_money(draft.rules, hand) for hand in hands):
        advice += " Even money, on a blackjack, costs nothing."
    if cost > purse.available:
        detail = f"Insurance costs {cost} units and you have {purse.available}. {advice}"
        raise Refusal("insufficient_funds", detail)
    require_within_limit(purse, cost, advice)
    draft.hold(party, cost)
    answer_insurance(draft, party, hands, "player")


def _take_even_money(draft: RoundDraft, party: Party, named: list[Hand]) -> None:
    hands = [hand for hand in named if may_take_even_money(draft.rules, hand)]
    if not hands:
        detail = "Even money is only for the boxes in you.even_money. Insure, or decline."
        raise Refusal("action_not_allowed", detail)
    answer_insurance(draft, party, [], "player")
    for hand in hands:
        finish_hand(draft, hand, "even_money")


def _asked_about_insurance(draft: RoundDraft) -> set[str]:
    """The players who are asked about insurance: those who could do something other than decline."""
    round, rules = draft.round, draft.rules
    if not (is_ace(round.dealer[1]) and rules.insurance_pays):
        return set()
    return {hand.player for hand in round.hands if premium(hand) or may_take_even_money(rules, hand)}


def _offer_insurance(draft: RoundDraft, asked: set[str]) -> None:
    round = draft.round
    round.status = "insurance"
    for party in round.parties:
        party.awaited, party.ready = party.player in asked, False
    draft.events.append(InsuranceOffered())
    draft.start_clock(draft.terms.turn_ms)


def _peek(draft: RoundDraft) -> None:
    round = draft.round
    if draft.rules.dealer_peeks and PIPS[round.dealer[1]] in (1, 10):
        round.peeked = True
        blackjack = is_blackjack(round.dealer)
        draft.events.append(DealerPeeked(blackjack))
        if blackjack:
            settle(draft, "played")
            return
    round.status = "playing"
    play_on(draft)
