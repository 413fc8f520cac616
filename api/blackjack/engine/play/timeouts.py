"""Makes the decisions of players who ran out of time, and extends deadlines after an outage."""

from collections.abc import Container

from blackjack.engine.draft import RoundDraft
from blackjack.engine.events import By, HandActed
from blackjack.engine.play.dealing import answer_insurance, ask_for_deal, deal, go_on_if_all_ready
from blackjack.engine.play.playing import act, dealer_must_draw
from blackjack.engine.play.quitting import walk_out
from blackjack.engine.play.settlement import void
from blackjack.engine.round import Party


def time_out(draft: RoundDraft) -> None:
    """Applies a missed deadline. At a table it makes one decision; a solo round is played to its end."""
    _decide(draft, "timeout")
    while draft.round.table is None and draft.round.is_open:
        _decide(draft, "timeout")


def play_out(draft: RoundDraft) -> None:
    """Finishes the round at the operator's request. No player is made to quit or marked as away."""
    while draft.round.is_open:
        _decide(draft, "operator")


def decide_for(draft: RoundDraft, players: Container[str]) -> None:
    """Makes decisions as `play_out` would, for as long as the dealt round waits for one of these players."""
    round = draft.round
    while round.in_play and (waiting := [each for each in round.waiting_on() if each[0] in players]):
        _decide(draft, "operator", waiting)


def give_time_back(draft: RoundDraft, outages: list[tuple[int, int]]) -> None:
    """Moves the deadline on by as long as the service was down while its clock ran."""
    round = draft.round
    assert round.deadline is not None
    for start, end in outages:
        if start < round.deadline and end > round.clock_from:
            round.deadline += end - max(start, round.clock_from)
            round.clock_from = end


def _decide(draft: RoundDraft, by: By, only: list[tuple[str, str | None]] | None = None) -> None:
    round = draft.round
    waiting = [(draft.party(player), hand) for player, hand in only or round.waiting_on()]
    if round.status == "betting":
        _end_betting(draft, [party for party, _ in waiting], by)
    elif round.status == "insurance":
        for party, _ in waiting:
            _mark(draft, party, by)
            answer_insurance(draft, party, [], by)
        go_on_if_all_ready(draft)
    else:
        ((party, hand),) = waiting
        assert hand is not None
        _mark(draft, party, by)
        _end_turn(draft, party, hand, by)


def _end_betting(draft: RoundDraft, silent: list[Party], by: By) -> None:
    if draft.round.table is None:
        _mark(draft, draft.round.parties[0], by)
        void(draft, "expired")
        return
    for party in silent:
        if not party.held:
            _mark(draft, party, by)
            ask_for_deal(draft, party, by)
    deal(draft)


def _end_turn(draft: RoundDraft, party: Party, hand_id: str, by: By) -> None:
    round = draft.round
    if draft.terms.quit_on_timeout and by == "timeout" and not party.bot:
        hand = round.active_hand()
        draft.events.append(HandActed(hand_id, "quit", by, hand.bet if hand else None))
        walk_out(draft, party, by)
        return
    while any(player == party.player for player, _ in round.waiting_on()):
        act(draft, "hit" if round.status == "banker" and dealer_must_draw(draft) else "stand", by)


def _mark(draft: RoundDraft, party: Party, by: By) -> None:
    party.turn += 1
    if by == "timeout":
        draft.timed_out.append(party.player)
