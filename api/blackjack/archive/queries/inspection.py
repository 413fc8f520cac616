"""The SQL queries of the audit. They read a page at a time, and assume that any row may be damaged."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive import documents, people
from blackjack.archive.database import Database
from blackjack.archive.documents import WholeRound
from blackjack.archive.ledger_entries import ArchivedEntry
from blackjack.archive.queries.trimmed import LEDGER, REFERENCED, TrimmedHistory, by_reference, row_of
from blackjack.archive.schema import (
    books,
    closed_tables,
    house_quarters,
    identity,
    ledger_rows,
    round_players,
    rounds,
    sources,
    table_steps,
    tournaments,
)
from blackjack.archive.writing import batches, lasting
from blackjack.engine.table.state import Table
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import TableLogEntry
from blackjack.store.history.ledger import is_sound
from blackjack.store.keys import Book

_Reader = Callable[[sa.Connection, Sequence[sa.Row[Any]]], dict[str, bytes]]
_DAMAGE = (LookupError, TypeError, ValueError)
"""The errors raised by a row with an unknown player number, or with text in a numeric column of SQLite."""


class Copy(NamedTuple):
    """The archive's copy of a round or a closed table."""

    entry: int
    """The outbox entry that it was copied from."""
    document: bytes
    """The document in the form that Redis stores. Empty if it cannot be read."""
    wrong_columns: list[str]
    """The columns of the row that disagree with the document."""


class StepCopy(NamedTuple):
    last_seq: int
    step: TableLogEntry | None
    """None if the step cannot be read, or disagrees with the other columns of its row."""


def is_set_up(database: Database) -> bool:
    """Whether the database has a schema. A missing SQLite file is not opened, since that would create it."""
    if database.file and not Path(database.file).exists():
        return False
    return database.ask(lambda connection: sa.inspect(connection).has_table(identity.name))


def has_earlier_schema(database: Database) -> bool:
    """True until a server of this release has migrated the database. The audit is read-only, so cannot."""
    return not database.ask(lambda connection: sa.inspect(connection).has_table(house_quarters.name))


def followed_books(connection: sa.Connection) -> dict[Book, str]:
    """The books that are being archived, each with the name of its operator."""
    query = sa.select(books.c.id, books.c.operator).join_from(books, sources, sources.c.book == books.c.id)
    return {Book(id): operator for id, operator in connection.execute(query.where(~sources.c.retired))}


class InspectedHistory(TrimmedHistory):
    """Reads damaged rows without failing, and can also read rows that Redis still has.

    `last_entry` is the last outbox entry whose rows are wanted, and may be later than the link's mark.
    """

    def entries(self, after: int, last_seq: int, most_rows: int) -> list[ArchivedEntry]:
        """The ledger rows above `after` and up to `last_seq`, grouped by commit."""
        row = ledger_rows.c
        query = LEDGER.where(row.source == self.link.source, row.seq.between(after + 1, last_seq))
        found = self._ask(
            lambda connection: connection.execute(query.order_by(row.seq).limit(most_rows)).all()
        )
        commits = [self._entry(list(rows)) for _, rows in groupby(found, lambda each: each.commit_seq)]
        # The limit may have cut the last commit short.
        return commits[:-1] if len(found) == most_rows and len(commits) > 1 else commits

    def _entry(self, found: Sequence[sa.Row[Any]]) -> ArchivedEntry:
        rows, last = [row_of(each) for each in found], found[-1]
        is_whole = last.commit_seq - rows[0].seq + 1 == len(rows) and all(
            (each.book, each.at) == (self._book, last.at)
            and _matches_its_commit(each, last)
            and (each.player is None) == (each.player_id is None) == (each.balance_after is None)
            and is_sound(row.posting)
            for each, row in zip(found, rows, strict=True)
        )
        return ArchivedEntry(rows, is_whole)

    def round_ids(self, last_entry: int, at_once: int) -> Iterator[str]:
        return self._values(rounds.c.id, last_entry, at_once)

    def closed_table_ids(self, last_entry: int, at_once: int) -> Iterator[str]:
        return self._values(closed_tables.c.id, last_entry, at_once)

    def ids_of_tables_with_steps(self, last_entry: int, at_once: int) -> Iterator[str]:
        return self._values(table_steps.c.table_id, last_entry, at_once)

    def tournament_members(self, last_entry: int, at_once: int) -> Iterator[str]:
        """Every tournament as a member of the index in Redis, lowest first."""
        order = (tournaments.c.created_at, tournaments.c.id)
        rest = first = sa.select(*order).order_by(*order).limit(at_once)
        while page := self._read(tournaments, rest, last_entry):
            yield from (ids.time_prefix(row.created_at * 1000) + row.id for row in page)
            rest = first.where(
                sa.tuple_(*order) > sa.tuple_(sa.literal(page[-1].created_at, sa.BigInteger), page[-1].id)
            )

    def referenced_names(self, last_entry: int, at_once: int) -> Iterator[str]:
        """The name of every transfer and adjustment."""
        for kind, table in REFERENCED.items():
            yield from (f"{kind}:{each}" for each in self._values(table.c.reference, last_entry, at_once))

    def _values(self, column: sa.Column[str], last_entry: int, at_once: int) -> Iterator[str]:
        """Every distinct value of the column, lowest first."""
        query = sa.select(column).distinct().order_by(column).limit(at_once)
        rest = query
        while page := self._read(column.table, rest, last_entry):
            yield from (row[0] for row in page)
            rest = query.where(column > page[-1][0])

    def rounds(self, ids: Sequence[str], last_entry: int) -> dict[str, Copy]:
        """The copies of these rounds, by document name."""
        part = round_players.c
        # The players are read first, or a round that expired in between would seem to have lost them.
        query = round_players.select().where(part.book == self._book, part.round_id.in_(ids))
        parts = defaultdict(list)
        for row in self._ask(lambda connection: connection.execute(query.order_by(part.player)).all()):
            parts[row.round_id].append(row)
        found = self._read(rounds, rounds.select().where(rounds.c.id.in_(ids)), last_entry)
        named, copies = self._documents(documents.round_documents, found), {}
        for row in found:
            data = named.get(keys.round(row.id), b"")
            copies[keys.round(row.id)] = Copy(
                row.entry, data, _wrong_in_round(row, parts[row.id]) if data else []
            )
        return copies

    def closed_tables(self, ids: Sequence[str], last_entry: int) -> dict[str, Copy]:
        found = self._read(
            closed_tables, closed_tables.select().where(closed_tables.c.id.in_(ids)), last_entry
        )
        named, copies = self._documents(documents.table_documents, found), {}
        for row in found:
            name = keys.table(row.id)
            data = named.get(name, b"")
            table = codec.unpack_document(name, data, Table) if data else None
            due = (
                {"id": table.id, "ruleset": table.settings.ruleset, "game": table.settings.game}
                if table
                else {}
            )
            copies[name] = Copy(row.entry, data, _wrong(row, due))
        return copies

    def lasting_rows(
        self, kind: lasting.Kind, ids: Sequence[str], last_entry: int
    ) -> dict[str, lasting.Columns]:
        """The rows that copy these documents, by id. The kind must not be keyed by player."""
        table = kind.key.table
        found = self._read(table, table.select().where(kind.key.in_(ids)), last_entry)
        return {row._mapping[kind.key]: row._asdict() for row in found}

    def _documents(self, read: _Reader, rows: Sequence[sa.Row[Any]]) -> dict[str, bytes]:
        """The documents of these rows, except any too damaged to have its player numbers turned into ids."""
        try:
            return self._ask(lambda connection: read(connection, rows))
        except _DAMAGE:
            singly = (self._documents(read, [row]) for row in rows if len(rows) > 1)
            return {name: data for each in singly for name, data in each.items()}

    def trimmed_documents(self, names: Sequence[str]) -> dict[str, bytes]:
        """The named rounds, transfers and adjustments. Unlike `documents`, a damaged row does not fail it."""
        named = [keys.parse(name) for name in names]
        wanted = sa.select(rounds).where(rounds.c.id.in_([id for kind, id in named if kind == "round"]))
        found = self._read(rounds, wanted, self.link.mark) if named else []
        damaged = {keys.round(row.id): documents.DAMAGED for row in found}
        made = self.referenced(names, self.link.mark)
        return damaged | self._documents(documents.round_documents, found) | made

    def referenced(self, names: Sequence[str], last_entry: int) -> dict[str, bytes]:
        """The documents of the transfers and adjustments among these names."""
        return {
            name: data for kind in REFERENCED for name, data in self._of_kind(kind, names, last_entry).items()
        }

    def _of_kind(self, kind: str, names: Sequence[str], last_entry: int) -> dict[str, bytes]:
        table, references = (
            REFERENCED[kind],
            [id for its_kind, id in map(keys.parse, names) if its_kind == kind],
        )
        if not references:
            return {}
        found = self._read(table, by_reference(table, references), last_entry)
        return self._documents(lambda _, rows: documents.referenced_documents(kind, rows), found)

    def steps(self, table: str, after: int, count: int, last_entry: int) -> list[StepCopy]:
        step = table_steps.c
        query = table_steps.select().where(step.table_id == table, step.last_seq > after)
        found = self._read(table_steps, query.order_by(step.last_seq).limit(count), last_entry)
        copies = [StepCopy(row.last_seq, _step_in(row)) for row in found]
        self._ask(lambda connection: people.from_numbers(connection, [step for _, step in copies if step]))
        return copies

    def _read(self, table: Any, query: sa.Select[Any], last_entry: int) -> Sequence[sa.Row[Any]]:
        return self._ask(lambda connection: self._rows(connection, table, query, last_entry))


def _wrong_in_round(row: sa.Row[Any], parts: list[sa.Row[Any]]) -> list[str]:
    round = codec.unpack_document(row.id, row.document, WholeRound).round
    if round.is_open:
        return ["status"]
    wrong = _wrong(
        row, {"id": round.id} | dict(zip(batches.ROUND_FACTS, batches.round_facts(round), strict=True))
    )
    due = sorted(batches.parts_of(row.book, round))
    if [each.player for each in parts] != [each[2] for each in due]:
        return [*wrong, "its players"]
    for part, values in zip(parts, due, strict=True):
        columns = _wrong(part, dict(zip(part._fields, values, strict=True)))
        wrong += [f"a player's {column}" for column in columns]
    return wrong


def _wrong(row: sa.Row[Any], due: dict[str, Any]) -> list[str]:
    return [column for column, value in due.items() if getattr(row, column) != value]


def _step_in(row: sa.Row[Any]) -> TableLogEntry | None:
    try:
        step = codec.unpack_entry(row.table_id, row.step, TableLogEntry)
    except (Unreadable, *_DAMAGE):
        return None
    return step if (row.last_seq, row.at) == (step.batch.last_seq, step.batch.at) else None


def _matches_its_commit(row: sa.Row[Any], last: sa.Row[Any]) -> bool:
    """Whether a row has its commit's round or transfer. In a round, few kinds have a reference."""
    if row.kind == "grant":
        return (row.round_id, row.reference) == (None, None)
    if last.round_id is None:
        return (row.round_id, row.reference) == (None, last.reference)
    has_reference = row.kind in ("deposit", "withdrawal", "adjustment")
    return bool(row.round_id == last.round_id and (row.reference is not None) == has_reference)
