"""Ending a round: every card shown, every stake decided and every wallet paid, in one step."""

from msgspec.structs import replace

from blackjack.engine.events import HandSettled, RoundEnded, SideBetSettled
from blackjack.engine.money import Transfer
from blackjack.engine.results import hand_result, refund, side_bet_result
from blackjack.engine.round import EndReason, Party, Result, Seed
from blackjack.engine.scene import Scene
from blackjack.engine.showing import finish_hand, show_first_card, show_hole_card


def settle(scene: Scene, reason: EndReason) -> None:
    round, rules = scene.round, scene.rules
    banker_quit = reason == "banker_quit"
    round.status = "settled"
    _end(
        scene,
        reason,
        [hand_result(rules, hand, round.dealer, banker_quit) for hand in round.hands],
        [side_bet_result(rules, round, bet, banker_quit) for bet in round.side_bets],
    )


def void(scene: Scene, reason: EndReason) -> None:
    round = scene.round
    round.status = "voided"
    _end(
        scene,
        reason,
        [refund(hand.bet) for hand in round.hands],
        [refund(bet.amount) for bet in round.side_bets],
    )


def _end(scene: Scene, reason: EndReason, hand_results: list[Result], side_bet_results: list[Result]) -> None:
    round = scene.round
    if hand := round.active_hand():
        finish_hand(scene, hand, "stood")
    show_hole_card(scene)
    for hand in round.hands:
        show_first_card(scene, hand)

    results: dict[str, list[Result]] = {}
    for hand, result in zip(round.hands, hand_results, strict=True):
        hand.result = result
        results.setdefault(hand.player, []).append(result)
        scene.events.append(HandSettled(hand.id, result))
    for index, result in enumerate(side_bet_results):
        bet = round.side_bets[index] = replace(round.side_bets[index], result=result)
        results[bet.player].append(result)
        scene.events.append(SideBetSettled(bet))
    _pay(scene, results)

    round.ended_at, round.end_reason = scene.context.now, reason
    round.deadline, round.clock_from = None, 0
    round.seed = Seed(round.seed.secret, epoch="")
    nets = [(party.player, party.net) for party in round.parties if party.net is not None]
    scene.events.append(RoundEnded(reason, nets))


def _pay(scene: Scene, results: dict[str, list[Result]]) -> None:
    round = scene.round
    bank_net = sum(result.staked - result.returned for own in results.values() for result in own)
    # The house pays in first and collects last, so that the round's account is never overdrawn.
    if round.banker is None and bank_net < 0:
        scene.transfers.append(Transfer("house", None, bank_net))
    for party in round.parties:
        if party.player == round.banker:
            scene.give("refund" if round.status == "voided" else "payout", party, party.held + bank_net)
            party.net = bank_net
        elif party.player in results or round.table is None:
            _pay_bettor(scene, party, results.get(party.player, []))
        party.held = 0
    if round.banker is None and bank_net > 0:
        scene.transfers.append(Transfer("house", None, bank_net))


def _pay_bettor(scene: Scene, party: Party, results: list[Result]) -> None:
    returned = sum(result.returned for result in results)
    unplayed = sum(result.returned for result in results if result.outcome == "refund")
    scene.give("payout", party, returned - unplayed)
    scene.give("refund", party, unplayed)
    party.net = returned - party.held
