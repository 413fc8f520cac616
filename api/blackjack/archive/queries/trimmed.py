"""SQL queries for the history that has been trimmed from Redis: rounds, tables, transfers and the ledger.

They stop at the link's mark, the last outbox entry whose history Redis may have trimmed. Later rows are
still in Redis, and would be set aside if Redis went back to an earlier state.
"""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from blackjack.archive import documents, people
from blackjack.archive.ledger_entries import ArchivedEntry, Expired
from blackjack.archive.queries import round_search
from blackjack.archive.queries.free_bets import FreeBets
from blackjack.archive.queries.history import History
from blackjack.archive.queries.tournaments import Tournaments
from blackjack.archive.schema import (
    LONG_ROUND_MS,
    adjustments,
    closed_tables,
    ledger_rows,
    players,
    rounds,
    sources,
    table_steps,
    transfers,
)
from blackjack.archive.statements import in_slices
from blackjack.archive.writing import lasting
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.records import Posting, TableLogEntry
from blackjack.store.history.indexes import RoundSearch
from blackjack.store.history.ledger import Row

LEDGER = sa.select(ledger_rows, players.c.id.label("player_id")).outerjoin_from(
    ledger_rows, players, players.c.number == ledger_rows.c.player
)
REFERENCED = {"transfer": transfers, "adjustment": adjustments}
"""The tables whose rows are named by an operator's reference, by the kind of their documents."""
_ANY_ENTRY = 2**53
"""Above the number of every outbox entry."""


class TrimmedHistory(History):
    @property
    def tournaments(self) -> Tournaments:
        return Tournaments(self._database, keys.Book(self._book), self.link)

    @property
    def free_bets(self) -> FreeBets:
        return FreeBets(self._database, keys.Book(self._book), self.link)

    def documents(self, names: Collection[str]) -> dict[str, bytes]:
        """The named documents that the archive has, in the form that Redis stores."""

        def query(connection: sa.Connection) -> dict[str, bytes]:
            found: dict[str, bytes] = {}
            for some in in_slices(_ids_of("round", names)):
                wanted = sa.select(rounds.c.id, rounds.c.metadata, rounds.c.document).where(
                    rounds.c.id.in_(some)
                )
                found |= documents.round_documents(connection, self._rows(connection, rounds, wanted))
            for some in in_slices(_ids_of("table", names)):
                wanted = closed_tables.select().where(closed_tables.c.id.in_(some))
                found |= documents.table_documents(connection, self._rows(connection, closed_tables, wanted))
            for kind, table in REFERENCED.items():
                for some in in_slices(_ids_of(kind, names)):
                    rows = self._rows(connection, table, by_reference(table, some))
                    found |= documents.referenced_documents(kind, rows)
            return found

        return (
            self._ask(query)
            | self.tournaments.documents(names)
            | self.free_bets.documents(_ids_of("freebet", names))
        )

    def holds(self, names: Collection[str], last_entry: int | None = None) -> set[str]:
        """Which of the named documents the archive has."""

        def query(connection: sa.Connection) -> set[str]:
            held = set()
            for kind, id in (
                ("round", rounds.c.id),
                ("table", closed_tables.c.id),
                *((kind, table.c.reference) for kind, table in REFERENCED.items()),
            ):
                for some in in_slices(_ids_of(kind, names)):
                    rows = self._rows(connection, id.table, sa.select(id).where(id.in_(some)), last_entry)
                    held |= {f"{kind}:{row[0]}" for row in rows}
            return held

        return self._ask(query)

    def round_members(
        self, search: RoundSearch, count: int, below: str | None, least: str | None
    ) -> list[str]:
        """Like `indexes.members`: the highest `count` matches, from `least` up to but excluding `below`."""
        ceiling = _just_above(self.link.newest_round, below)

        def ask(connection: sa.Connection) -> list[str]:
            query, id = round_search.matching(connection, self._book, search)
            if search.ended_since is None:
                return self._members(connection, rounds, query, id, ids.ROUND, count, ceiling, least)
            # A round that opened well before `ended_since` matches only if it was long. Those are indexed.
            lately = self.opened_lately(search.ended_since)
            found = self._members(
                connection, rounds, query, id, ids.ROUND, count, ceiling, max(lately, least or "")
            )
            if len(found) < count:
                # Sorting by `id + ""` keeps the planner from walking all the rounds in the order of ids.
                long = query.where(sa.text(f"ended_at - created_at > {LONG_ROUND_MS}"))
                top = min(lately, below or lately)
                found += self._members(
                    connection, rounds, long, id + "", ids.ROUND, count, top, least, last_entry=_ANY_ENTRY
                )
            return found[:count]

        return self._ask(ask)

    @staticmethod
    def opened_lately(ended_since: int) -> str:
        """The lowest index position of a round that ended since then, unless it was a long round.

        `round_members` finds the long rounds below that position, whether or not they have been trimmed.
        """
        return ids.time_prefix(max(ended_since - LONG_ROUND_MS, 0) * 1000)

    def table_members(
        self, game: str | None, ruleset: str | None, count: int, below: str | None
    ) -> list[str]:
        id = closed_tables.c.id
        equal = {"game": game, "ruleset": ruleset}
        query = sa.select(id).where(
            *(closed_tables.c[name] == value for name, value in equal.items() if value)
        )
        return self._ask(
            lambda connection: self._members(
                connection,
                closed_tables,
                query,
                id,
                ids.TABLE,
                count,
                _just_above(self.link.newest_table, below),
            )
        )

    def table_steps(self, table: str, after: int, count: int) -> list[TableLogEntry]:
        """The table's first `count` steps that have events numbered above `after`."""
        step = table_steps.c
        query = (
            sa.select(step.step).where(step.table_id == table, step.last_seq > after).order_by(step.last_seq)
        )

        def ask(connection: sa.Connection) -> list[TableLogEntry]:
            rows = self._rows(connection, table_steps, query.limit(count))
            return documents.steps_of(connection, table, [row.step for row in rows])

        return self._ask(ask)

    def steps_held(self, table: str, first_seq: int, last_seq: int) -> set[int]:
        """The last seq of each of the table's archived steps that ends in that range."""
        step = table_steps.c
        query = sa.select(step.last_seq).where(
            step.table_id == table, step.last_seq.between(first_seq, last_seq)
        )
        return self._ask(lambda connection: {row[0] for row in self._rows(connection, table_steps, query)})

    def ledger(
        self, after: int, last_seq: int, count: int, player: str | None = None, since: int = 0
    ) -> list[Row]:
        """The first `count` rows above `after`, as far as `last_seq`."""
        row = ledger_rows.c
        ours = row.source == self.link.source

        def query(connection: sa.Connection) -> list[Row]:
            start = after + 1
            if since:
                in_time = sa.select(row.seq).where(ours, row.at >= since).order_by(row.at, row.seq).limit(1)
                start = max(start, connection.scalar(in_time) or last_seq + 1)
            in_range = row.seq.between(start, last_seq)
            if player:
                # The subquery needs only the index by player. Without it SQLite walks everyone's rows.
                theirs = sa.select(row.seq).where(
                    ours, in_range, row.player == people.number_of(self._book, player)
                )
                in_range = row.seq.in_(theirs.order_by(row.seq).limit(count).correlate(None))
            wanted = LEDGER.where(ours, in_range).order_by(row.seq).limit(count)
            return [row_of(each) for each in connection.execute(wanted)]

        return self._ask(query)

    def ledger_backwards(self, highest: int, count: int, player: str) -> list[Row]:
        """The player's `count` rows from `highest` down."""
        row = ledger_rows.c
        ours = row.source == self.link.source
        theirs = sa.select(row.seq).where(
            ours, row.seq <= highest, row.player == people.number_of(self._book, player)
        )
        latest = theirs.order_by(row.seq.desc()).limit(count).correlate(None)
        query = LEDGER.where(ours, row.seq.in_(latest)).order_by(row.seq.desc())
        return self._ask(lambda connection: [row_of(each) for each in connection.execute(query)])

    def ledger_of_rounds(self, round_ids: Sequence[str], last_seq: int) -> dict[int, list[Row]]:
        """The ledger rows of these rounds up to `last_seq`, by the seq of each commit's last row."""
        row = ledger_rows.c
        # The rows are filtered and sorted in Python, or the planner may walk the whole ledger in order.
        query = LEDGER.where(row.round_id.in_(round_ids))
        found = self._ask(lambda connection: connection.execute(query).all())
        ours = sorted(
            (each for each in found if each.source == self.link.source and each.seq <= last_seq), key=_seq
        )
        return {seq: [*map(row_of, rows)] for seq, rows in groupby(ours, lambda each: each.commit_seq)}

    def lone_grants(self, last_seqs: Collection[int]) -> dict[int, ArchivedEntry]:
        """The commits among these that hold only grants. Grants come first, so such a commit ends in one."""
        row = ledger_rows.c
        query = LEDGER.where(row.source == self.link.source, row.kind == "grant", row.seq == row.commit_seq)

        def ask(connection: sa.Connection) -> dict[int, ArchivedEntry]:
            found = (connection.execute(query.where(row.seq.in_(some))) for some in in_slices(last_seqs))
            return {each.seq: ArchivedEntry([row_of(each)]) for rows in found for each in rows}

        return self._ask(ask) if last_seqs else {}

    def count_ledger(self, after: int, last_seq: int) -> int:
        row = ledger_rows.c
        query = sa.select(sa.func.count()).where(
            row.source == self.link.source, row.seq.between(after + 1, last_seq)
        )
        return self._ask(lambda connection: connection.scalar(query) or 0)

    def referenced_in_ledger(self, after: int, last_seq: int) -> dict[str, str | None]:
        """The transfers and adjustments whose ledger rows are in that range: their rounds, by name."""

        def ask(connection: sa.Connection) -> dict[str, str | None]:
            found = {}
            for kind, table in REFERENCED.items():
                query = table.select().where(table.c.ledger_seq.between(after + 1, last_seq))
                for row in self._rows(connection, table, query):
                    found[f"{kind}:{row.reference}"] = row.round_id if table is adjustments else None
            return found

        return self._ask(ask)

    def adjustments_of_round(self, round_id: str) -> dict[int, str]:
        """The references of the round's adjustments, by the seq of their ledger entry."""
        made = adjustments.c
        query = sa.select(made.ledger_seq, made.reference).where(made.round_id == round_id)
        return self._ask(
            lambda connection: {
                row.ledger_seq: row.reference for row in self._rows(connection, adjustments, query)
            }
        )

    def count_steps(self, table: str, first_seq: int) -> int:
        query = sa.select(sa.func.count()).where(
            table_steps.c.table_id == table, table_steps.c.last_seq >= first_seq
        )
        return self._ask(lambda connection: int(self._rows(connection, table_steps, query)[0][0]))

    def knows(self, player_ids: Sequence[str]) -> set[str]:
        query = sa.select(players.c.id).where(players.c.book == self._book, players.c.id.in_(player_ids))
        return self._ask(lambda connection: set(connection.scalars(query)))

    def copies(self, kind: lasting.Kind, ids: Collection[str]) -> dict[str, lasting.Columns]:
        """The latest copies of these documents, including those that Redis still has. See `lasting.py`."""
        return self._ask(lambda connection: lasting.read(connection, self._book, kind, ids))

    def expired(self) -> Expired:
        query = sa.select(sources.c.expired_seq, sources.c.expired_at).where(sources.c.id == self.link.source)
        return self._ask(lambda connection: Expired(*connection.execute(query).one()))

    def _rows(
        self, connection: sa.Connection, table: sa.Table, query: sa.Select[Any], last_entry: int | None = None
    ) -> Sequence[sa.Row[Any]]:
        """Runs the query on this book's rows up to outbox entry `last_entry`, by default the link's mark."""
        up_to = self.link.mark if last_entry is None else last_entry
        ours = sa.and_(table.c.source == self.link.source, table.c.entry <= up_to)
        # The CASE keeps both planners from using the index by entry, and makes PostgreSQL expect nearly
        # all rows to pass. With a plain condition they would sort the whole source for one page.
        passes = sa.case((ours, 1)).is_not(None)
        return connection.execute(query.where(table.c.book == self._book, passes)).all()

    def _members(
        self,
        connection: sa.Connection,
        table: sa.Table,
        query: sa.Select[Any],
        id: sa.ColumnElement[str],
        stem: str,
        count: int,
        below: str | None,
        least: str | None = None,
        last_entry: int | None = None,
    ) -> list[str]:
        if below:
            query = query.where(id < stem + below)
        if least:
            query = query.where(id >= stem + least)
        rows = self._rows(connection, table, query.order_by(id.desc()).limit(count), last_entry)
        return [ids.member(row[0]) for row in rows]


def by_reference(table: sa.Table, references: Collection[str]) -> sa.Select[Any]:
    """These rows of `transfers` or `adjustments`, each with its `player_id`."""
    query = sa.select(table, players.c.id.label("player_id"))
    return query.join_from(table, players, players.c.number == table.c.player).where(
        table.c.reference.in_(references)
    )


def _just_above(newest: str, below: str | None) -> str:
    """The upper bound of a search, which skips the archived rows that are still in Redis too."""
    return min(newest + "!", below or "~")


def _ids_of(kind: str, names: Collection[str]) -> list[str]:
    # PostgreSQL refuses a NUL, and no id has one.
    return [id for its_kind, id in map(keys.parse, names) if its_kind == kind and "\0" not in id]


def _seq(row: sa.Row[Any]) -> int:
    return int(row.seq)


def row_of(row: sa.Row[Any]) -> Row:
    posting = Posting(row.kind, row.player_id, row.amount, row.currency)
    return Row(row.seq, row.at, posting, row.balance_after, row.round_id, row.reference)
