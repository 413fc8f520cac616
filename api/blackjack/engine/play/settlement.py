"""Ending a round: every card shown, every stake decided and every wallet paid, in one step."""

from msgspec.structs import replace

from blackjack.engine.bets.free_stake import settle_free_stake
from blackjack.engine.draft import RoundDraft
from blackjack.engine.events import FreeBetSettled, HandSettled, RoundEnded, SideBetSettled
from blackjack.engine.money import Movement
from blackjack.engine.play.results import hand_result, refund, side_bet_result
from blackjack.engine.play.showing import finish_hand, show_first_card, show_hole_card
from blackjack.engine.round import EndReason, Party, Result, Seed


def settle(draft: RoundDraft, reason: EndReason) -> None:
    round, rules = draft.round, draft.rules
    banker_quit = reason == "banker_quit"
    round.status = "settled"
    _end(
        draft,
        reason,
        [hand_result(rules, hand, round.dealer, banker_quit) for hand in round.hands],
        [side_bet_result(rules, round, bet, banker_quit) for bet in round.side_bets],
    )


def void(draft: RoundDraft, reason: EndReason) -> None:
    round = draft.round
    round.status = "voided"
    _end(
        draft,
        reason,
        [refund(hand.bet) for hand in round.hands],
        [refund(bet.amount) for bet in round.side_bets],
    )


def _end(
    draft: RoundDraft, reason: EndReason, hand_results: list[Result], side_bet_results: list[Result]
) -> None:
    round = draft.round
    if hand := round.active_hand():
        finish_hand(draft, hand, "stood")
    show_hole_card(draft)
    for hand in round.hands:
        show_first_card(draft, hand)

    if round.free_bet:
        hand_results[0] = settle_free_stake(draft, hand_results[0])
    results: dict[str, list[Result]] = {}
    for hand, result in zip(round.hands, hand_results, strict=True):
        hand.result = result
        results.setdefault(hand.player, []).append(result)
        draft.events.append(HandSettled(hand.id, result))
    for index, result in enumerate(side_bet_results):
        bet = round.side_bets[index] = replace(round.side_bets[index], result=result)
        results[bet.player].append(result)
        draft.events.append(SideBetSettled(bet))
    if round.free_bet:
        draft.events.append(FreeBetSettled(round.hands[0].id, round.free_bet))
    _pay(draft, results)
    if draft.rules.cut_card:
        draft.carryover = draft.carryover.after_discarding(round, draft.rules, draft.context.now)

    round.ended_at, round.end_reason = draft.context.now, reason
    round.deadline, round.clock_from = None, 0
    round.seed = round.seed.sealed() if round.withholds_seed else Seed(round.seed.secret, epoch="")
    nets = [(party.player, party.net) for party in round.parties if party.net is not None]
    rakes = [party.rake for party in round.parties if party.net is not None] if round.rake else []
    draft.events.append(RoundEnded(reason, nets, rakes))


def _pay(draft: RoundDraft, results: dict[str, list[Result]]) -> None:
    round = draft.round
    bank_net = sum(result.staked - result.returned for own in results.values() for result in own)
    # The house pays in first and collects last, so that the round's account is never overdrawn.
    if round.banker is None and bank_net < 0:
        draft.movements.append(Movement("house", None, bank_net))
    for party in round.parties:
        if party.player == round.banker:
            party.net = _take_rake(draft, party, bank_net)
            draft.give("refund" if round.status == "voided" else "payout", party, party.held + party.net)
        elif party.player in results or round.table is None:
            _pay_bettor(draft, party, results.get(party.player, []))
        party.held = 0
    house_net = round.rake if round.banker else bank_net
    if house_net > 0:
        draft.movements.append(Movement("house", None, house_net))


def _pay_bettor(draft: RoundDraft, party: Party, results: list[Result]) -> None:
    returned = sum(result.returned for result in results)
    unplayed = sum(result.returned for result in results if result.outcome == "refund")
    party.net = _take_rake(draft, party, returned - party.held)
    draft.give("payout", party, returned - unplayed - party.rake)
    draft.give("refund", party, unplayed)


def _take_rake(draft: RoundDraft, party: Party, net: int) -> int:
    """Records the rake on a player's net result, and returns what is left of it."""
    party.rake = draft.rules.rake_on(net) if draft.round.banker else 0
    return net - party.rake
