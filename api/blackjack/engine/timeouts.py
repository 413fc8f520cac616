"""Deciding for those who did not."""

from blackjack.engine.dealing import answer_insurance, ask_for_deal, deal, go_on_if_all_ready
from blackjack.engine.events import By, HandActed
from blackjack.engine.playing import act, dealer_must_draw
from blackjack.engine.quitting import walk_out
from blackjack.engine.round import Party
from blackjack.engine.scene import Scene
from blackjack.engine.settlement import void


def time_out(scene: Scene) -> None:
    """The deadline passes. At a table that costs one decision; a solo round is played to its end."""
    _decide(scene, "timeout")
    while scene.round.table is None and scene.round.is_open:
        _decide(scene, "timeout")


def play_out(scene: Scene) -> None:
    """The operator's finish. It is nobody's fault, so it makes no one quit or go away."""
    while scene.round.is_open:
        _decide(scene, "operator")


def give_time_back(scene: Scene, outages: list[tuple[int, int]]) -> None:
    """Moves the deadline on by as long as the service was down while its clock ran."""
    round = scene.round
    assert round.deadline is not None
    for start, end in outages:
        if start < round.deadline and end > round.clock_from:
            round.deadline += end - max(start, round.clock_from)
            round.clock_from = end


def _decide(scene: Scene, by: By) -> None:
    round = scene.round
    waiting = [(scene.party(player), hand) for player, hand in round.waiting_on()]
    if round.status == "betting":
        _end_betting(scene, [party for party, _ in waiting], by)
    elif round.status == "insurance":
        for party, _ in waiting:
            _mark(scene, party, by)
            answer_insurance(scene, party, [], by)
        go_on_if_all_ready(scene)
    else:
        ((party, hand),) = waiting
        assert hand is not None
        _mark(scene, party, by)
        _end_turn(scene, party, hand, by)


def _end_betting(scene: Scene, silent: list[Party], by: By) -> None:
    if scene.round.table is None:
        _mark(scene, scene.round.parties[0], by)
        void(scene, "expired")
        return
    for party in silent:
        if not party.held:
            _mark(scene, party, by)
            ask_for_deal(scene, party, by)
    deal(scene)


def _end_turn(scene: Scene, party: Party, hand_id: str, by: By) -> None:
    round = scene.round
    if scene.setting.quit_on_timeout and by == "timeout":
        hand = round.active_hand()
        scene.events.append(HandActed(hand_id, "quit", by, hand.bet if hand else None))
        walk_out(scene, party)
        return
    while any(player == party.player for player, _ in round.waiting_on()):
        act(scene, "hit" if round.status == "banker" and dealer_must_draw(scene) else "stand", by)


def _mark(scene: Scene, party: Party, by: By) -> None:
    party.turn += 1
    if by == "timeout":
        scene.timed_out.append(party.player)
