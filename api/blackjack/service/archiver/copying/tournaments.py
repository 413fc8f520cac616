"""Reading tournaments and their entries from Redis, for their rows in SQL.

A document may have moved on since the commit that wrote its outbox entry. Its copy leaves out a later stage
or settlement, so that SQL never has a prize without its ledger rows, or awards without the chips behind them.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from blackjack.archive.writing.tournaments import EntryCopy, StampedEntry, TournamentCopy
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.records import Change
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.history import erasures, inspection
from blackjack.store.keys import Book
from blackjack.store.play.tournaments import UNSETTLED, stage_in

if TYPE_CHECKING:
    from blackjack.archive.queries.tournaments import Tournaments


def copies_for(
    redis: Redis, book: Book, changes: Iterable[tuple[int, Change]]
) -> tuple[list[TournamentCopy], list[EntryCopy]]:
    """One copy of each tournament and entry that the changes name, as of the last change that names it."""
    last = {
        change.name: (number, change)
        for number, change in changes
        if change.name.startswith((keys.tournament(""), keys.entry("")))
    }
    entries = inspection.readable(
        redis, book, [name for name in last if keys.parse(name)[0] == "entry"], Entry
    )
    names = {keys.tournament(entry.tournament) for entry, _ in entries.values()}
    names.update(name for name in last if keys.parse(name)[0] == "tournament")
    tournaments = {
        name: each for name, (each, _) in inspection.readable(redis, book, [*names], Tournament).items()
    }

    entry_copies = []
    for name, (entry, stored) in entries.items():
        # An entry whose tournament has gone is being trimmed, so the database has it already.
        if tournament := tournaments.get(keys.tournament(entry.tournament)):
            (number, change), stamped = last[name], StampedEntry.of(entry, stored, tournament).as_archived()
            stamped = stamped.unsettled() if change.first_seq == UNSETTLED else stamped
            entry_copies.append(EntryCopy(number, stamped, tournament))
    return [
        TournamentCopy(last[name][0], _as_of(each, last[name][1]))
        for name, each in tournaments.items()
        if name in last
    ], entry_copies


def _as_of(tournament: Tournament, change: Change) -> Tournament:
    stage = stage_in(change)
    if stage is None or stage == tournament.stage:
        return tournament
    if stage == "paying":
        return replace(tournament, stage=stage, over_at=None)
    return replace(tournament, stage=stage, awards=None, totals=None, over_at=None)


def outdated(
    redis: Redis, book: Book, copied: "Tournaments", tournament: Tournament
) -> Iterator[list[Change]]:
    """A change for the tournament and for each entry whose row is missing or differs, a page at a time."""
    for members in inspection.index_pages(redis, book, keys.tournament_entries(tournament.id)):
        wanted = [ids.ENTRY + member for member in members]
        in_sql = copied.entries(wanted)
        in_redis = entries_in_redis(redis, book, tournament, wanted)
        yield [Change(keys.entry(id)) for id, each in in_redis.items() if not is_copy(in_sql.get(id), each)]
    # The tournament comes last, so that SQL has its entries by the time that it has its awards.
    if copied.tournament(tournament.id) != replace(tournament, done=0):
        yield [Change(keys.tournament(tournament.id))]


def is_copy(copy: StampedEntry | None, original: StampedEntry) -> bool:
    """Whether SQL's copy matches the entry in Redis.

    After a restore, Redis can still name a player whom SQL has erased. That does not count as a difference.
    """
    due = original.as_archived()
    if copy and erasures.is_alias(copy.entry.player):
        personal = {name: getattr(copy.entry, name) for name in ("player", "display_name", "reason")}
        due = due._replace(entry=replace(due.entry, **personal))
    return copy == due


def entries_in_redis(
    redis: Redis, book: Book, tournament: Tournament, wanted: Sequence[str]
) -> dict[str, StampedEntry]:
    """Those of these entries that can be read, by id."""
    found = inspection.readable(redis, book, [*map(keys.entry, wanted)], Entry)
    return {entry.id: StampedEntry.of(entry, stored, tournament) for entry, stored in found.values()}
