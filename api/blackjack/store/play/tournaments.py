"""Saves tournaments and their entries, and reads their standings.

A tournament's standings are one sorted set, so a move, a rank and a page each cost about the same for any
number of entrants.
"""

from collections.abc import Sequence

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.format.records import Change
from blackjack.store.format.tournaments import Entrant, Entry, Tournament
from blackjack.store.keys import Book

UNRANKED = 1
"""The score of an entry that has no rank. Every other score is 0 or less, so these come last."""


def member_of(tournament: Tournament) -> str:
    """How a tournament appears in an index."""
    return ids.time_prefix(tournament.created_at * 1000) + tournament.id


def score_of(entry: Entry) -> int:
    return -entry.total_chips if entry.is_ranked else UNRANKED


def tournament_links(tournament: Tournament) -> list[str]:
    return [keys.ruleset(tournament.ruleset)]


def entry_links(entry: Entry) -> list[str]:
    return [keys.tournament(entry.tournament), keys.account(entry.player)]


def save_tournament(commit: Commit, tournament: Tournament) -> None:
    name, member = keys.tournament(tournament.id), member_of(tournament)
    if commit.snapshot.get(name, Tournament) is None:
        commit.write("ZADD", keys.TOURNAMENTS, 0, member)
        commit.write("ZADD", keys.OPEN_TOURNAMENTS, 0, member)
    if tournament.over_at is not None:
        commit.write("ZREM", keys.OPEN_TOURNAMENTS, member)
    commit.put(name, tournament, tournament_links(tournament))
    commit.add_to_outbox(Change(name))


def save_progress(commit: Commit, tournament: Tournament) -> None:
    """Saves a tournament in which only `done` has changed, which the archive has no use for."""
    commit.put(keys.tournament(tournament.id), tournament, tournament_links(tournament))


def save_entry(commit: Commit, entry: Entry) -> None:
    name, member = keys.entry(entry.id), ids.member(entry.id)
    before = commit.snapshot.get(name, Entry)
    if before is None:
        commit.put(keys.entrant(entry.tournament, entry.player), Entrant(entry.id), [name])
        commit.write("ZADD", keys.tournament_entries(entry.tournament), 0, member)
        commit.write("ZADD", keys.player_entries(entry.player), 0, member)
    if before is None or score_of(before) != score_of(entry):
        commit.write("ZADD", keys.standings(entry.tournament), score_of(entry), member)
    commit.put(name, entry, entry_links(entry), stamped=True)
    # The archive hears of an entry between rounds, and of its first deal, which gives it a rank.
    if entry.round is None or before is None or before.is_ranked != entry.is_ranked:
        commit.add_to_outbox(Change(name))


def count_entrants(redis: Redis, book: Book, tournaments: Sequence[str]) -> list[int]:
    counts = [("ZCARD", book.key(keys.tournament_entries(id))) for id in tournaments]
    return redis.gather(counts) if counts else []
