"""Quitting an open round. It is free before the deal, and costs the runaway penalty after it."""

from blackjack.engine.bets.betting import take_back_bets
from blackjack.engine.draft import RoundDraft
from blackjack.engine.events import By, HandForfeited
from blackjack.engine.play.dealing import go_on_if_all_ready
from blackjack.engine.play.playing import play_on
from blackjack.engine.play.settlement import settle, void
from blackjack.engine.round import Hand, Party


def walk_out(draft: RoundDraft, party: Party, by: By = "player") -> None:
    round = draft.round
    party.gone, party.awaited = True, False
    if round.status == "betting":
        _leave_before_deal(draft, party)
    elif party.player == round.banker:
        settle(draft, "banker_quit")
    else:
        _forfeit(draft, party, by)


def is_forfeited_by_quitting(hand: Hand) -> bool:
    return hand.status not in ("bust", "surrendered", "even_money")


def _leave_before_deal(draft: RoundDraft, party: Party) -> None:
    if party.player == draft.round.banker:
        void(draft, "banker_left")
        return
    party.departures += 1
    party.client_seed, party.ready = None, False
    take_back_bets(draft, party)
    go_on_if_all_ready(draft)


def _forfeit(draft: RoundDraft, party: Party, by: By) -> None:
    round = draft.round
    hands = round.hands_of(party.player)
    was_in_turn = any(hand.status == "active" for hand in hands)
    for hand in hands:
        if is_forfeited_by_quitting(hand):
            hand.status = "forfeited"
            draft.events.append(HandForfeited(hand.id, by))
    if was_in_turn:
        play_on(draft)
    elif round.status == "insurance":
        go_on_if_all_ready(draft)
    elif round.status == "banker" and all(hand.status != "stood" for hand in round.hands):
        settle(draft, "played")
