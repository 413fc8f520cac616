"""Reads a page of a tournament's standings."""

from typing import NamedTuple

from blackjack.engine.views.view import View
from blackjack.service.core.caller import Request
from blackjack.service.core.load_from_archive import load_from_either_store, trimmed_history
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.promotions.tournaments.archived_standings import ArchivedStandings
from blackjack.service.promotions.tournaments.reading import readable_tournament
from blackjack.service.promotions.tournaments.views import standing_view
from blackjack.store import keys
from blackjack.store.format.tournaments import Entry
from blackjack.store.history import inspection
from blackjack.store.play.standings import Page, Standings
from blackjack.store.play.tournaments import entry_of


class Position(NamedTuple):
    """The last row of a page. The next page starts after it, even if that entry has since moved."""

    entry: str
    score: int


class StandingsPage(NamedTuple):
    rows: list[View]
    last: Position | None
    """None on the last page."""


def read_standings(
    request: Request, id: str, limit: int, after: Position | None, around: str | None, unranked: bool
) -> StandingsPage:
    caller = request.caller
    if caller.player and around not in (None, caller.player):
        raise ServiceRefusal("forbidden", "A player can only look around themselves. Send your own id.")
    if caller.player and unranked:
        raise ServiceRefusal("forbidden", "Only the operator sees those with no rank. Leave out unranked.")
    names = [keys.tournament(id), keys.entrant(id, around)] if around else [keys.tournament(id)]
    snapshot = load_from_either_store(request, names)
    tournament = readable_tournament(snapshot, caller, id)
    history = trimmed_history(request) if keys.tournament(id) in snapshot.archived else None
    standings = (
        ArchivedStandings(history.tournaments, id, unranked)
        if history
        else Standings(request.redis, caller.book, id, unranked)
    )
    if after:
        page = standings.after(after.entry, after.score, limit)
    elif around:
        middle = entry_of(snapshot, id, around)
        page = standings.around(middle.id, limit) if middle else Page([], has_more=False)
    else:
        page = standings.first(limit)

    names = [keys.entry(standing.entry) for standing in page.standings]
    if history:
        archived = history.tournaments.entries([standing.entry for standing in page.standings])
        entries = {keys.entry(entry_id): each.entry for entry_id, each in archived.items()}
    else:
        found = inspection.readable(request.redis, caller.book, names, Entry)
        entries = {name: entry for name, (entry, _) in found.items()}
        if tournament.over_at and not inspection.exists(request.redis, caller.book, keys.tournament(id)):
            # Trimming began after the tournament was read, so the page may lack entries.
            return read_standings(request, id, limit, after, around, unranked)
    rules, rows = snapshot.rules_in_use(tournament.ruleset), []
    for standing, name in zip(page.standings, names, strict=True):
        if name in entries:
            entry = entries[name]
            row = standing_view(entry, tournament, rules, standing.rank, caller.player, snapshot.now)
            # The entries were read a moment after the ranks, so the chips are taken from the ranks' read.
            rows.append(row | {"chips": -standing.score} if standing.rank else row)
    if not page.has_more:
        return StandingsPage(rows, None)
    return StandingsPage(rows, Position(page.standings[-1].entry, page.standings[-1].score))
