"""Shows a player's entry in a tournament. It comes with the tournament, and with each of its rounds."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from blackjack.engine.rules import Rules
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Request
from blackjack.store import keys
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.play.standings import live_ranks
from blackjack.store.snapshot import Snapshot

EntryStatus: TypeAlias = Literal["playing", "out_of_chips", "done", "disqualified", "suspended"]


def show_entries(request: Request, snapshot: Snapshot, entries: Sequence[Entry]) -> list[View]:
    """The entries with their ranks. The ranks that can still change are read from Redis together."""
    tournaments = {each.id: snapshot.need(keys.tournament(each.tournament), Tournament) for each in entries}
    live = [
        entry
        for entry in entries
        if entry.is_ranked and entry.settled_at is None and not tournaments[entry.id].is_cancelled
    ]
    found = live_ranks(request.redis, snapshot.book, live)
    ranks = {entry.id: rank for entry, rank in zip(live, found, strict=True)}
    views = []
    for entry in entries:
        tournament = tournaments[entry.id]
        rules = snapshot.rules_in_use(tournament.ruleset)
        views.append(entry_view(entry, tournament, rules, ranks.get(entry.id, entry.rank), snapshot.now))
    return views


def entry_view(entry: Entry, tournament: Tournament, rules: Rules, rank: int | None, now: int) -> View:
    return {
        "id": entry.id,
        "tournament": entry.tournament,
        "player": entry.player,
        "display_name": entry.display_name,
        "status": status_of(entry, tournament, rules, now),
        "chips": entry.total_chips,
        "in_play": entry.in_play,
        "rounds_played": entry.rounds_played,
        "rounds_left": tournament.rounds - entry.rounds_played,
        "rank": rank,
        "prize": prize_of(entry, tournament),
        "refund": entry.refund,
        "round": entry.round,
        "next_server_seed_hash": entry.solo.place.next_seed.hash,
        "joined_at": rfc3339(entry.joined_at),
        "ends_at": rfc3339(tournament.ends_at),
        "ends_in_ms": 0 if tournament.has_ended(now) else tournament.ends_at - now,
    }


def status_of(entry: Entry, tournament: Tournament, rules: Rules, now: int) -> EntryStatus:
    if entry.barred:
        return entry.barred
    if entry.round:
        return "playing"
    if entry.rounds_played >= tournament.rounds or tournament.has_ended(now):
        return "done"
    return "out_of_chips" if entry.chips < rules.min_bet else "playing"


def prize_of(entry: Entry, tournament: Tournament) -> int | None:
    """What the entry wins, or None until the ranks are fixed."""
    if tournament.awards is None:
        return None
    if not entry.is_ranked:
        return 0
    return next((award.prize for award in tournament.awards if award.chips == entry.total_chips), 0)
