"""Saves tournaments and their entries, and reads the indexes of them."""

from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from blackjack.engine.round import Round
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.format.records import Change
from blackjack.store.format.tournaments import Entrant, Entry, Stage, Tournament
from blackjack.store.history import inspection
from blackjack.store.keys import Book
from blackjack.store.snapshot import Snapshot

UNRANKED = 1
"""The score of an entry that has no rank. Every other score is 0 or less, so these come last."""
UNSETTLED = 1
"""The `first_seq` of an entry's change in the outbox, if the commit left the entry unsettled."""
_STAGES: tuple[Stage, ...] = get_args(Stage)


def stage_in(change: Change) -> Stage | None:
    """The stage in which a commit left a tournament. None if no commit made the change, as in a scan."""
    return _STAGES[change.first_seq - 1] if 0 < change.first_seq <= len(_STAGES) else None


def member_of(tournament: Tournament) -> str:
    """How a tournament appears in an index."""
    return ids.time_prefix(tournament.created_at * 1000) + tournament.id


def score_of(entry: Entry) -> int:
    return -entry.total_chips if entry.is_ranked else UNRANKED


def tournament_links(tournament: Tournament) -> list[str]:
    return [keys.ruleset(tournament.ruleset)]


def entry_links(entry: Entry) -> list[str]:
    links = [keys.tournament(entry.tournament), keys.account(entry.player)]
    return [*links, keys.round(entry.round)] if entry.round else links


def entry_of(snapshot: Snapshot, tournament: str, player: str | None) -> Entry | None:
    """The player's entry. The snapshot must have been asked for `keys.entrant`."""
    entrant = snapshot.get(keys.entrant(tournament, player), Entrant) if player else None
    return snapshot.need(keys.entry(entrant.entry), Entry) if entrant else None


def tournament_of(snapshot: Snapshot, round: Round) -> Tournament | None:
    """The round's tournament. None if it has none, or if the tournament has since been removed."""
    return snapshot.get(keys.tournament(round.tournament), Tournament) if round.tournament else None


def save_tournament(commit: Commit, tournament: Tournament) -> None:
    name, member = keys.tournament(tournament.id), member_of(tournament)
    if commit.snapshot.get(name, Tournament) is None:
        commit.write("ZADD", keys.TOURNAMENTS, 0, member)
        commit.write("ZADD", keys.OPEN_TOURNAMENTS, 0, member)
    if tournament.over_at is not None:
        commit.write("ZREM", keys.OPEN_TOURNAMENTS, member)
    commit.put(name, tournament, tournament_links(tournament))
    commit.add_to_outbox(Change(name, _STAGES.index(tournament.stage) + 1))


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
        commit.add_to_outbox(Change(name, UNSETTLED if entry.settled_at is None else 0))


def bar_as_suspended(commit: Commit, tournament: Tournament, entry: Entry) -> None:
    save_entry(commit, replace(entry, barred="suspended"))
    # Rewriting the tournament stops a commit that would fix the ranks with this entry among them.
    save_progress(commit, tournament)


def require_fewer(commit: Commit, index: str, count: int) -> None:
    """Makes the commit conflict if the index has `count` members by the time that it is sent."""
    commit.expect_at_most(count - 1, "ZCARD", index)


def count_entrants(redis: Redis, book: Book, tournaments: Sequence[str]) -> list[int]:
    counts = [("ZCARD", book.key(keys.tournament_entries(id))) for id in tournaments]
    return redis.gather(counts) if counts else []


def count_open(redis: Redis, book: Book) -> int:
    """How many of the book's tournaments are not over."""
    return int(redis.call("ZCARD", book.key(keys.OPEN_TOURNAMENTS)))


def entry_ids(redis: Redis, book: Book, tournament: str, offset: int, count: int) -> list[str]:
    """Some of a tournament's entries, in the order of joining."""
    members = redis.call("ZRANGE", book.key(keys.tournament_entries(tournament)), offset, offset + count - 1)
    return [ids.ENTRY + member.decode() for member in members]


def open_entries(redis: Redis, book: Book, player: str) -> dict[str, str]:
    """The id of the player's entry in each tournament that is not over, by the tournament's id."""
    found: dict[str, str] = {}
    for members in inspection.index_pages(redis, book, keys.OPEN_TOURNAMENTS):
        tournaments = {keys.entrant(id, player): id for id in map(ids.id_in, members)}
        entrants = inspection.readable(redis, book, [*tournaments], Entrant)
        found |= {tournaments[name]: entrant.entry for name, (entrant, _) in entrants.items()}
    return found


def is_entered(redis: Redis, book: Book, player: str) -> bool:
    """Whether the player has an entry in a tournament that is not over."""
    return bool(open_entries(redis, book, player))
