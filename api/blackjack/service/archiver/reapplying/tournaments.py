"""Applying again what was decided about a tournament: its cancelling, disqualifications, and fixed ranks.

An external wallet may have been paid already, and takes each entry's closing credit only once. If the
tournament ended in another way the second time, the ledger and the wallet would disagree, and a prize could
go to two players.
"""

import json
from functools import partial

from msgspec.structs import replace

from blackjack.archive import schema
from blackjack.archive.queries.lost_rows import Row
from blackjack.engine.commands import CatchUp
from blackjack.service.archiver.reapplying.lost import Lost
from blackjack.service.core.hosts import host_of
from blackjack.service.promotions.tournaments.events import add_disqualified_event, add_tournament_event
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import codec
from blackjack.store.format.tournaments import Entry, Totals, Tournament
from blackjack.store.history import inspection
from blackjack.store.play.standings import Standings
from blackjack.store.play.tournaments import count_entrants, save_entry, save_tournament
from blackjack.store.saving import schedule_now


def reapply_tournaments(lost: Lost) -> None:
    if not lost.went_back:
        return
    archived = {
        row.id: codec.unpack_document(f"{keys.tournament(row.id)} in the archive", row.document, Tournament)
        for rows in lost.pages(schema.tournaments)
        for row in rows
    }
    ranked = {id: each for id, each in archived.items() if each.awards is not None}
    for id, each in archived.items():
        if each.is_cancelled or id in ranked:
            lost.commit([keys.tournament(id)], partial(_end_again, lost, each))
    for rows in lost.pages(schema.tournament_entries):
        wanted = {keys.entry(row.id): row for row in rows if row.barred or row.tournament in ranked}
        for name, (entry, _) in inspection.readable(lost.stores.redis, lost.book, [*wanted], Entry).items():
            row = wanted[name]
            if row.tournament not in ranked:
                lost.commit([name], partial(_disqualify_again, row))
            elif entry.settled_at is None and entry != _as_ranked(entry, row):
                lost.commit([name], partial(_end_round, name))
                lost.commit([name], partial(_restore_chips, row))
    for id, each in ranked.items():
        lost.commit([keys.tournament(id)], partial(_fix_ranks_again, lost, each))


def _undecided(commit: Commit, id: str) -> Tournament | None:
    """The tournament, unless Redis lacks it, has cancelled it, or has fixed its ranks."""
    tournament = commit.snapshot.get(keys.tournament(id), Tournament)
    return tournament if tournament and tournament.awards is None and not tournament.is_cancelled else None


def _end_again(lost: Lost, archived: Tournament, commit: Commit) -> bool:
    tournament = _undecided(commit, archived.id)
    if tournament is None or tournament.created_at != archived.created_at:
        return False
    times = {"starts_at": archived.starts_at, "ends_at": archived.ends_at}
    ended = replace(tournament, **times, stage="refunding" if archived.is_cancelled else "closing", done=0)
    save_tournament(commit, ended)
    if archived.is_cancelled:
        schedule_now(commit, [keys.tournament(archived.id)])
        add_tournament_event(lost.stores.redis, commit, "tournament.cancelled", ended)
    return True


def _disqualify_again(row: Row, commit: Commit) -> bool:
    entry = commit.snapshot.need(keys.entry(row.id), Entry)
    tournament = _undecided(commit, entry.tournament)
    if tournament is None or row.barred != "disqualified" or entry.barred == "disqualified":
        return False
    entry = replace(entry, barred="disqualified", reason=json.loads(row.reason or "null"))
    save_entry(commit, entry)
    # Rewriting the tournament stops a commit that would fix the ranks with this entry among them.
    save_tournament(commit, tournament)
    add_disqualified_event(commit, entry)
    return True


def _as_ranked(entry: Entry, row: Row) -> Entry:
    """The entry as it was when the ranks were fixed."""
    played = {"chips": row.chips, "in_play": 0, "round": None, "rounds_played": row.rounds_played}
    return replace(entry, **played, barred=row.barred, reason=json.loads(row.reason or "null"))


def _end_round(name: str, commit: Commit) -> bool:
    """The tournament has ended by now, so catching up plays out the entry's open round."""
    round = commit.snapshot.round(commit.snapshot.need(name, Entry).round)
    if round:
        host_of(commit.snapshot, round).play(commit, round, [CatchUp([])])
    return round is not None


def _restore_chips(row: Row, commit: Commit) -> bool:
    entry = commit.snapshot.need(keys.entry(row.id), Entry)
    tournament = _undecided(commit, entry.tournament)
    if tournament is None or entry.round or entry == _as_ranked(entry, row):
        return False
    save_entry(commit, _as_ranked(entry, row))
    if not tournament.has_lost_play:
        save_tournament(commit, replace(tournament, has_lost_play=True))
    return True


def _fix_ranks_again(lost: Lost, archived: Tournament, commit: Commit) -> bool:
    redis, book, tournament = lost.stores.redis, lost.book, _undecided(commit, archived.id)
    if tournament is None or tournament.created_at != archived.created_at:
        return False
    [entrants] = count_entrants(redis, book, [archived.id])
    totals = Totals(entrants, Standings(redis, book, archived.id).count_ranked())
    fixed = replace(tournament, stage="paying", done=0, awards=archived.awards, totals=totals)
    save_tournament(commit, replace(fixed, has_lost_play=fixed.has_lost_play or totals != archived.totals))
    schedule_now(commit, [keys.tournament(archived.id)])
    return True
