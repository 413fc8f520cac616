"""Playing the hands in order, and then the dealer's."""

from blackjack.engine.cards import total, totals
from blackjack.engine.commands import Action
from blackjack.engine.events import By, HandActed, TurnStarted
from blackjack.engine.legal import has_choice
from blackjack.engine.round import DEALER, Hand
from blackjack.engine.scene import Scene
from blackjack.engine.settlement import settle
from blackjack.engine.showing import deal_to, deal_to_dealer, finish_hand, show_first_card, show_hole_card


def act(scene: Scene, action: Action, by: By) -> None:
    """Plays a legal action on the hand in turn, and moves on to the next decision."""
    hand = scene.round.active_hand()
    if hand is None:
        _act_as_banker(scene, action, by)
        return
    if action == "split":
        _split(scene, hand)
    else:
        _play_hand(scene, hand, action, by)
    play_on(scene)


def play_on(scene: Scene) -> None:
    round = scene.round
    for hand in round.hands:
        if hand.status not in ("waiting", "active"):
            continue
        if not has_choice(round, scene.rules, hand):
            finish_hand(scene, hand, "stood")
            continue
        if hand.status == "waiting":
            hand.status = "active"
            scene.events.append(TurnStarted(hand.player, hand.id))
        scene.start_clock(scene.setting.turn_ms)
        return
    _start_dealers_turn(scene)


def dealer_must_draw(scene: Scene) -> bool:
    return scene.rules.dealer_draws(*totals(scene.round.dealer))


def _play_hand(scene: Scene, hand: Hand, action: Action, by: By) -> None:
    if action == "double":
        scene.hold(scene.party(hand.player), hand.bet)
        hand.bet *= 2
        hand.doubled = True
    scene.events.append(HandActed(hand.id, action, by, hand.bet))
    if action in ("stand", "surrender"):
        finish_hand(scene, hand, "stood" if action == "stand" else "surrendered")
        return
    reached = deal_to(scene, hand)
    if reached >= 21:
        show_first_card(scene, hand)
    if reached >= 21 or action == "double":
        finish_hand(scene, hand, "bust" if reached > 21 else "stood")


def _split(scene: Scene, hand: Hand) -> None:
    round = scene.round
    scene.hold(scene.party(hand.player), hand.bet)
    show_first_card(scene, hand)
    hand.split = True
    card = hand.cards.pop()
    twin = Hand(round.new_hand_id(), hand.player, hand.box, hand.bet, [card], split=True, split_from=hand.id)
    round.hands.insert(round.hands.index(hand) + 1, twin)
    scene.events.append(HandActed(hand.id, "split", "player", hand.bet, twin.id, card))
    deal_to(scene, hand)
    deal_to(scene, twin)
    for half in (hand, twin):
        if not has_choice(round, scene.rules, half):
            finish_hand(scene, half, "stood")


def _start_dealers_turn(scene: Scene) -> None:
    round = scene.round
    show_hole_card(scene)
    if any(hand.status == "stood" for hand in round.hands) and total(round.dealer) < 21:
        if round.banker and scene.rules.banker_decides:
            round.status = "banker"
            scene.events.append(TurnStarted(round.banker, DEALER))
            scene.start_clock(scene.setting.turn_ms)
            return
        while dealer_must_draw(scene):
            deal_to_dealer(scene)
    settle(scene, "played")


def _act_as_banker(scene: Scene, action: Action, by: By) -> None:
    scene.events.append(HandActed(DEALER, action, by, None))
    if action == "hit":
        deal_to_dealer(scene)
    if action == "stand" or total(scene.round.dealer) >= 21:
        settle(scene, "played")
    else:
        scene.start_clock(scene.setting.turn_ms)
