"""Reads tournaments, each with the caller's own entry."""

from collections.abc import Sequence

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Caller, Reply, Request
from blackjack.service.core.entries import show_entries
from blackjack.service.core.refusal import not_found
from blackjack.service.play.rulesets import rules_view
from blackjack.service.promotions.tournaments.views import tournament_view
from blackjack.service.transaction import Effect, catch_up_and_load
from blackjack.store import keys
from blackjack.store.format.tournaments import Tournament
from blackjack.store.play.tournaments import count_entrants, entry_of
from blackjack.store.snapshot import Snapshot


def get_tournament(request: Request, id: str) -> Reply:
    snapshot = catch_up_and_load(request, names_to_show(request.caller, id))
    return Reply(present(request, snapshot, Effect(keys.tournament(id))))


def names_to_show(caller: Caller, id: str) -> list[str]:
    """What to read in order to show the tournament to this caller."""
    return [keys.tournament(id), keys.entrant(id, caller.player)] if caller.player else [keys.tournament(id)]


def readable_tournament(snapshot: Snapshot, caller: Caller, id: str) -> Tournament:
    tournament = snapshot.get(keys.tournament(id), Tournament)
    if tournament is None or not caller.may_play(tournament):
        raise not_found("tournament")
    return tournament


def playable_tournament(snapshot: Snapshot, caller: Caller, id: str) -> Tournament:
    """Like `readable_tournament`, but a token that may not play it gets `forbidden`, not `not_found`."""
    if tournament := snapshot.get(keys.tournament(id), Tournament):
        caller.require_may_play(tournament)
    return readable_tournament(snapshot, caller, id)


def present(request: Request, snapshot: Snapshot, effect: Effect) -> View:
    [view] = show_tournaments(request, snapshot, [readable_tournament(snapshot, request.caller, effect.id)])
    return view


def show_tournaments(request: Request, snapshot: Snapshot, tournaments: Sequence[Tournament]) -> list[View]:
    """The snapshot must have been asked for each one's `names_to_show`."""
    book, now = snapshot.book, snapshot.now
    entrants = {each.id: each.totals.entrants for each in tournaments if each.totals}
    uncounted = [each.id for each in tournaments if each.totals is None]
    entrants |= zip(uncounted, count_entrants(request.redis, book, uncounted), strict=True)
    entries = [entry for each in tournaments if (entry := entry_of(snapshot, each.id, request.caller.player))]
    own = {view["tournament"]: view for view in show_entries(request, snapshot, entries)}
    return [
        tournament_view(each, entrants[each.id], now, book.live)
        | rules_view(snapshot.rules_in_use(each.ruleset))
        | {"entry": own.get(each.id)}
        for each in tournaments
    ]
