"""From the deal to the first decision: the cards, insurance and the peek."""

from blackjack.engine.cards import PIPS, is_ace, is_blackjack
from blackjack.engine.commands import Insure
from blackjack.engine.events import By, DealerPeeked, InsuranceAnswered, InsuranceOffered, PlayerReady
from blackjack.engine.playing import play_on
from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.round import INSURANCE, Hand, Party, SideBet
from blackjack.engine.scene import Scene
from blackjack.engine.settlement import settle, void
from blackjack.engine.showing import deal_to, deal_to_dealer, finish_hand, show_first_card


def ask_for_deal(scene: Scene, party: Party, by: By) -> None:
    party.ready = True
    scene.events.append(PlayerReady(party.player, by))


def go_on_if_all_ready(scene: Scene) -> None:
    """Ends betting, or insurance, once it waits for nobody."""
    if scene.round.waiting_on():
        return
    if scene.round.status == "betting":
        deal(scene)
    else:
        _peek(scene)


def deal(scene: Scene) -> None:
    round = scene.round
    if not round.hands:
        void(scene, "no_bets")
        return
    if scene.place.stack:
        round.stack = scene.place.stack.in_dealing_order(len(round.hands))
    scene.place = scene.place.after_deal(round)
    for hand in round.hands:
        hand.hidden = scene.rules.hide_first_card
    for _ in range(2):
        for hand in round.hands:
            deal_to(scene, hand)
        deal_to_dealer(scene)
    for hand in round.hands:
        if is_blackjack(hand.cards):
            show_first_card(scene, hand)
            finish_hand(scene, hand, "blackjack")
    if is_ace(round.dealer[1]) and scene.rules.insurance_pays:
        _offer_insurance(scene)
    else:
        _peek(scene)


def insure(scene: Scene, party: Party, command: Insure) -> None:
    hands = scene.round.hands_of(party.player) if command.accept else []
    if command.accept and command.boxes is not None:
        boxes = [hand.box for hand in hands]
        if not set(command.boxes) <= set(boxes):
            raise invalid([Flaw("/boxes", f"Choose among the boxes that you bet on: {boxes}.")])
        hands = [hand for hand in hands if hand.box in command.boxes]
    premium, funds = sum(hand.bet // 2 for hand in hands), scene.context.purse(party.player).available
    if premium > funds:
        detail = f"Insurance costs {premium} units and you have {funds}. Insure fewer boxes, or decline."
        raise Refusal("insufficient_funds", detail)
    if premium:
        scene.hold(party, premium)
    answer_insurance(scene, party, hands, "player")


def answer_insurance(scene: Scene, party: Party, insured: list[Hand], by: By) -> None:
    policies = [SideBet(INSURANCE, party.player, party.player, hand.box, hand.bet // 2) for hand in insured]
    scene.round.side_bets += policies
    party.ready = True
    scene.events.append(InsuranceAnswered(party.player, policies, by))


def _offer_insurance(scene: Scene) -> None:
    round = scene.round
    round.status = "insurance"
    for party in round.parties:
        party.awaited, party.ready = bool(round.hands_of(party.player)), False
    scene.events.append(InsuranceOffered())
    scene.start_clock(scene.setting.turn_ms)


def _peek(scene: Scene) -> None:
    round = scene.round
    if scene.rules.dealer_peeks and PIPS[round.dealer[1]] in (1, 10):
        round.peeked = True
        blackjack = is_blackjack(round.dealer)
        scene.events.append(DealerPeeked(blackjack))
        if blackjack:
            settle(scene, "played")
            return
    round.status = "playing"
    play_on(scene)
