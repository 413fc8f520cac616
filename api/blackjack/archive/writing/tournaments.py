"""The rows of tournaments and their entries. Each holds the latest state, and stays once Redis is trimmed.

A rewind sets a row aside if its latest change was lost. The scan that follows copies what Redis has instead.
"""

import json
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec.structs import replace

from blackjack.archive import people
from blackjack.archive.schema import tournament_entries, tournaments
from blackjack.archive.statements import in_slices, insert_rows
from blackjack.archive.writing import totals
from blackjack.archive.writing.sources import Source
from blackjack.engine.carryover import Carryover
from blackjack.engine.round import SEALED, Seed
from blackjack.engine.solo import Solo
from blackjack.store.format import codec
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.play.tournaments import score_of

_TOURNAMENT_FACTS = (
    *("id", "game", "ruleset", "currency", "buy_in", "stack", "rounds"),
    *("starts_at", "ends_at", "created_at", "stage", "over_at"),
)
_ENTRY_FACTS = (
    *("id", "tournament", "joined_at", "rounds_played", "barred"),
    *("settled_at", "rank", "prize", "refund"),
)


class TournamentCopy(NamedTuple):
    outbox_entry: int
    tournament: Tournament


class StampedEntry(NamedTuple):
    """An entry, with the places of its commits in the ledger. A commit that moved no money has none."""

    entry: Entry
    joined_seq: int | None
    settled_seq: int | None

    @classmethod
    def of(cls, entry: Entry, stored: bytes, tournament: Tournament) -> "StampedEntry":
        seqs = [stamp.last_seq for stamp in codec.stamps_of(stored)]
        has_settled = entry.settled_at is not None and bool(tournament.buy_in or entry.prize)
        return cls(
            entry, seqs[0] if seqs and tournament.buy_in else None, seqs[-1] if seqs and has_settled else None
        )

    @property
    def seqs(self) -> list[int]:
        return [seq for seq in (self.joined_seq, self.settled_seq) if seq is not None]

    def unsettled(self) -> "StampedEntry":
        entry = replace(self.entry, settled_at=None, rank=None, prize=0, refund=0)
        return StampedEntry(entry, self.joined_seq, None)

    def as_archived(self) -> "StampedEntry":
        """The entry as SQL keeps it: with no secret seed, no shoe and no open round."""
        entry = self.entry
        solo = Solo(Carryover(entry.solo.place.next_seed.sealed()))
        return self._replace(entry=replace(entry, solo=solo, chips=entry.total_chips, in_play=0, round=None))


class EntryCopy(NamedTuple):
    outbox_entry: int
    stamped: StampedEntry
    tournament: Tournament


def write_tournaments(connection: sa.Connection, source: Source, copies: Collection[TournamentCopy]) -> None:
    """Replaces each tournament's row. `copies` must name none twice."""
    for some in in_slices([each.tournament.id for each in copies]):
        connection.execute(
            tournaments.delete().where(tournaments.c.book == source.book.id, tournaments.c.id.in_(some))
        )
    _insert(connection, tournaments, source, [(entry, tournament_columns(each)) for entry, each in copies])


def write_entries(connection: sa.Connection, source: Source, copies: Sequence[EntryCopy]) -> None:
    """Replaces each entry's row, and keeps the totals in step. The entries must name players by number."""
    row = tournament_entries.c
    for some in in_slices(copies):
        these = sa.and_(row.book == source.book.id, row.id.in_([each.stamped.entry.id for each in some]))
        totals.count_entries(connection, source.book.id, these, sign=-1)
        connection.execute(tournament_entries.delete().where(these))
        rows = [(each.outbox_entry, _entry_columns(each.stamped, each.tournament)) for each in some]
        _insert(connection, tournament_entries, source, rows)
        totals.count_entries(connection, source.book.id, these)


def _insert(
    connection: sa.Connection, table: sa.Table, source: Source, rows: list[tuple[int, dict[str, Any]]]
) -> None:
    whole = ({"book": source.book.id, "source": source.id, "entry": entry, **row} for entry, row in rows)
    insert_rows(connection, table, [tuple(row[column.name] for column in table.c) for row in whole])


def tournament_columns(tournament: Tournament) -> dict[str, Any]:
    return {name: getattr(tournament, name) for name in _TOURNAMENT_FACTS} | {
        "name": people.as_json(tournament.name),
        # Changes to `done` add no outbox entry, so a copy of it would soon be out of date.
        "document": codec.pack_document(replace(tournament, done=0)),
    }


def derived_columns(entry: Entry, tournament: Tournament) -> dict[str, Any]:
    """The columns of an entry's row that `entry_in` does not read, because they follow from the rest."""
    terms = {name: getattr(tournament, name) for name in ("game", "ruleset", "currency", "buy_in")}
    return terms | {"score": score_of(entry)}


def _entry_columns(stamped: StampedEntry, tournament: Tournament) -> dict[str, Any]:
    entry = stamped.entry
    return {
        **{name: getattr(entry, name) for name in _ENTRY_FACTS},
        **derived_columns(entry, tournament),
        "player": int(entry.player),
        "display_name": None if entry.display_name is None else int(entry.display_name),
        "chips": entry.total_chips,
        "reason": None if entry.reason is None else people.as_json(entry.reason),
        "joined_seq": stamped.joined_seq,
        "settled_seq": stamped.settled_seq,
        "next_seed_hash": bytes.fromhex(entry.solo.place.next_seed.hash),
    }


def entry_in(row: sa.Row[Any]) -> StampedEntry:
    """The entry that a row holds. It still names its player by number."""
    entry = Entry(
        **{name: getattr(row, name) for name in _ENTRY_FACTS},
        player=str(row.player),
        display_name=None if row.display_name is None else str(row.display_name),
        solo=Solo(Carryover(Seed(bytes(row.next_seed_hash), SEALED))),
        chips=row.chips,
        reason=json.loads(row.reason or "null"),
    )
    return StampedEntry(entry, row.joined_seq, row.settled_seq)
