"""Listing tournaments, and paging through the standings of one."""

from collections.abc import Set

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT, Listing, cursor_at, page, position_of
from blackjack.service.history.listing.merging import may_include_trimmed, merged_with_archive
from blackjack.service.promotions.tournaments.reading import names_to_show, show_tournaments
from blackjack.service.promotions.tournaments.standings import Position, read_standings
from blackjack.service.transaction import catch_up_and_load
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.tournaments import Tournament
from blackjack.store.history import indexes
from blackjack.store.history.indexes import TournamentSearch
from blackjack.store.snapshot import Snapshot

_NOT_OVER = {"scheduled", "running", "settling"}


def list_tournaments(
    request: Request,
    status: Set[str] | None = None,
    game: str | None = None,
    limit: int = DEFAULT_LIMIT,
    cursor: str | None = None,
) -> Reply:
    caller = request.caller
    index = keys.OPEN_TOURNAMENTS if status and status <= _NOT_OVER else keys.TOURNAMENTS

    def members(count: int, below: str | None) -> list[str]:
        in_redis = indexes.members(request.redis, caller.book, [index], count, below)
        if index == keys.OPEN_TOURNAMENTS:
            return in_redis
        return merged_with_archive(
            request,
            in_redis,
            count,
            lambda link: may_include_trimmed(link.newest_tournament, in_redis, count),
            lambda history: history.tournaments.members(TournamentSearch(game=game), count, below),
        )

    def document(member: str) -> str:
        return keys.tournament(ids.id_in(member))

    def choose(snapshot: Snapshot, member: str) -> View | None:
        tournament = snapshot.get(document(member), Tournament)
        if tournament is None or game not in (None, tournament.game) or not caller.may_play(tournament):
            return None
        return None if status and tournament.status_at(snapshot.now) not in status else {"id": tournament.id}

    # The page is chosen first, so that the entries, counts and ranks of all its tournaments are read at once.
    body = page(request, Listing("tournaments", members, document, choose), limit, cursor).body
    chosen = [each["id"] for each in body["data"]]
    snapshot = catch_up_and_load(request, [name for id in chosen for name in names_to_show(caller, id)])
    found = [tournament for id in chosen if (tournament := snapshot.get(keys.tournament(id), Tournament))]
    return Reply(body | {"data": show_tournaments(request, snapshot, found)})


def list_standings(
    request: Request,
    id: str,
    limit: int = DEFAULT_LIMIT,
    cursor: str | None = None,
    around: str | None = None,
    unranked: bool = False,
) -> Reply:
    list_name, after = f"standings of {id}", None
    if cursor is not None:
        entry, _, score = position_of(request, list_name, cursor).partition("~")
        after = Position(entry, int(score))
    rows, last = read_standings(request, id, limit, after, around, unranked)
    next_cursor = cursor_at(request, list_name, f"{last.entry}~{last.score}") if last else None
    return Reply({"data": rows, "next_cursor": next_cursor})
