"""Walking out of an open round: free before the deal, and the runaway penalty after it."""

from blackjack.engine.betting import take_back_bets
from blackjack.engine.dealing import go_on_if_all_ready
from blackjack.engine.playing import play_on
from blackjack.engine.round import Party
from blackjack.engine.scene import Scene
from blackjack.engine.settlement import settle, void
from blackjack.engine.showing import finish_hand


def walk_out(scene: Scene, party: Party) -> None:
    round = scene.round
    party.gone, party.awaited = True, False
    if round.status == "betting":
        _leave_before_deal(scene, party)
    elif party.player == round.banker:
        settle(scene, "banker_quit")
    else:
        _forfeit(scene, party)


def _leave_before_deal(scene: Scene, party: Party) -> None:
    if party.player == scene.round.banker:
        void(scene, "banker_left")
        return
    party.client_seed, party.ready = None, False
    take_back_bets(scene, party)
    go_on_if_all_ready(scene)


def _forfeit(scene: Scene, party: Party) -> None:
    round = scene.round
    hands = round.hands_of(party.player)
    was_in_turn = any(hand.status == "active" for hand in hands)
    for hand in hands:
        if hand.status not in ("bust", "surrendered"):
            finish_hand(scene, hand, "forfeited")
    if was_in_turn:
        play_on(scene)
    elif round.status == "insurance":
        go_on_if_all_ready(scene)
    elif round.status == "banker" and all(hand.status != "stood" for hand in round.hands):
        settle(scene, "played")
