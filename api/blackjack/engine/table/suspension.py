"""Removes suspended players from a round that has not been dealt. They finish a dealt round as usual."""

from collections.abc import Callable

from blackjack.engine.bets.betting import take_back_bets
from blackjack.engine.draft import RoundDraft
from blackjack.engine.money import Purse
from blackjack.engine.play.dealing import ask_for_deal, go_on_if_all_ready
from blackjack.engine.play.settlement import void
from blackjack.engine.round import Party, Round


def suspended_parties(round: Round, purse: Callable[[str], Purse]) -> list[Party]:
    """The suspended players who have a stake in an undealt round, bank it, or are awaited by it."""
    if round.status != "betting":
        return []
    return [
        party
        for party in round.parties
        if party.held or party.player == round.banker or (party.awaited and not party.ready)
        if purse(party.player).suspended
    ]


def sit_out_the_suspended(draft: RoundDraft) -> None:
    parties = suspended_parties(draft.round, draft.context.purse)
    if any(party.player == draft.round.banker for party in parties):
        void(draft, "banker_left")
    elif parties:
        for party in parties:
            party.turn += 1
            take_back_bets(draft, party)
            ask_for_deal(draft, party, "operator")
        go_on_if_all_ready(draft)
