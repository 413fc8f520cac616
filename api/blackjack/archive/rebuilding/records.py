"""Reading a book's settings, tables, references and open rounds back from SQL."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive import documents, people, schema
from blackjack.archive.database import Database
from blackjack.archive.queries.trimmed import LEDGER, row_of
from blackjack.archive.schema import SET_ASIDE, free_bets, ledger_rows, open_rounds, rewinds, rounds
from blackjack.archive.writing.open_rounds import outline_of
from blackjack.archive.writing.sources import Source
from blackjack.engine.round import Round
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.history.ledger import Row

PAGE = 1000
Rows = Sequence[sa.Row[*tuple[Any, ...]]]


class UnendedRound(NamedTuple):
    id: str
    outline: Round | None
    """None if SQL has nothing of the round but its ledger rows."""
    rows: list[Row]
    commits: dict[int, int]
    """The end of each of its commits in the ledger, with the last balance that the commit records."""


def pages(database: Database, query: sa.Select[*tuple[Any, ...]], key: sa.Column[Any]) -> Iterator[Rows]:
    """The query's rows in the order of `key`, which must be its first column and unique."""

    def read(connection: sa.Connection, after: object) -> Rows:
        following = query if after is None else query.where(key > after)
        return connection.execute(following.order_by(key).limit(PAGE)).all()

    after = None
    while rows := database.ask(partial(read, after=after)):
        yield rows
        after = rows[-1][0]


def rows_of(database: Database, source: Source, key: sa.Column[Any], *more: Any) -> Iterator[Rows]:
    """Pages of the book's rows in the table of `key`, with that column and those in `more`."""
    return pages(database, sa.select(key, *more).where(key.table.c.book == source.book.id), key)


def count(connection: sa.Connection, source: Source, table: sa.Table) -> int:
    return connection.scalar(sa.select(sa.func.count()).where(table.c.book == source.book.id)) or 0


def newest(connection: sa.Connection, source: Source, id: sa.Column[str]) -> str:
    """The index member of the newest round or table in that column, or nothing."""
    found = connection.scalar(sa.select(sa.func.max(id)).where(id.table.c.book == source.book.id))
    return ids.member(found or "")


def last_ledger_time(connection: sa.Connection, source: Source) -> int:
    row = ledger_rows.c
    last = sa.select(row.at).where(row.source == source.id, row.seq == source.position.ledger_seq)
    expired = sa.select(schema.sources.c.expired_at).where(schema.sources.c.id == source.id)
    return connection.scalar(last) or connection.scalar(expired) or 0


def book_row(connection: sa.Connection, source: Source) -> sa.Row[Any]:
    return connection.execute(schema.books.select().where(schema.books.c.id == source.book.id)).one()


def rulesets_created_at(connection: sa.Connection, source: Source) -> dict[str, int]:
    """When each rule set was created, in microseconds, as far as the feed still tells."""
    event = schema.feed.c
    query = sa.select(event.data, event.at).where(
        event.book == source.book.id, event.type == "ruleset.created"
    )
    created, last = {}, 0
    for data, at in connection.execute(query.order_by(event.seq)):
        # Those of one millisecond keep their order.
        last = last + 1 if last // 1000 == at else at * 1000
        created[json.loads(data)["id"]] = last
    return created


def open_tables(database: Database, source: Source) -> Iterator[Rows]:
    """Pages of the open tables. A row has `id`, `document`, `owner`, and its last step's `seq` and `at`."""
    table, step, closed = schema.table_settings.c, schema.table_steps.c, schema.closed_tables.c
    owner = sa.select(schema.players.c.id).where(schema.players.c.number == table.owner)

    def of_last_step(column: sa.Column[int]) -> sa.ScalarSelect[int]:
        steps = sa.select(column).where(step.book == table.book, step.table_id == table.id)
        return steps.order_by(step.last_seq.desc()).limit(1).scalar_subquery()

    query = sa.select(
        table.id,
        table.document,
        owner.scalar_subquery().label("owner"),
        of_last_step(step.last_seq).label("seq"),
        of_last_step(step.at).label("at"),
    )
    is_closed = sa.exists().where(closed.book == table.book, closed.id == table.id)
    return pages(database, query.where(table.book == source.book.id, ~is_closed), table.id)


def unended_rounds(database: Database, source: Source) -> Iterator[UnendedRound]:
    """The rounds that have ledger rows or a free bet, and have not ended. One may be yielded twice."""
    reopened = SET_ASIDE[rounds].c
    ours = sa.select(rewinds.c.number).where(rewinds.c.source == source.id)
    # A round's outline is deleted when it ends. If a rewind has set that end aside, the outline is made again
    # from the set-aside round.
    for table, wanted in ((open_rounds, sa.true()), (SET_ASIDE[rounds], reopened.rewind.in_(ours))):
        row = table.c
        has_ended = sa.exists().where(rounds.c.book == row.book, rounds.c.id == row.id)
        has_rows = sa.exists().where(ledger_rows.c.round_id == row.id, ledger_rows.c.source == source.id)
        grant = free_bets.c
        its_grant = grant.player == row.player if table is open_rounds else grant.reference == row.free_bet
        has_free_bet = sa.exists().where(
            grant.book == row.book, its_grant, grant.open_rounds.contains(row.id)
        )
        query = sa.select(row.id, row.metadata, row.document).where(
            row.book == source.book.id, wanted, ~has_ended, has_rows | has_free_bet
        )
        for page in pages(database, query, row.id):
            yield from database.ask(
                partial(_with_ledger, source=source, page=page, whole=table is not open_rounds)
            )


def _with_ledger(connection: sa.Connection, source: Source, page: Rows, whole: bool) -> list[UnendedRound]:
    outlines: dict[str, Round] = {}
    for row in (row for row in page if row.document):
        name = f"{keys.round(row.id)} in the archive"
        if whole:
            outline = outline_of(codec.unpack_document(name, row.document, documents.WholeRound).round)
        else:
            outline = codec.unpack_document(name, row.document, Round)
        outline.metadata, outlines[row.id] = json.loads(row.metadata or "{}"), outline
    people.from_numbers(connection, [*outlines.values()])
    found = {row.id: UnendedRound(row.id, outlines.get(row.id), [], {}) for row in page}
    # The rows are filtered and sorted in Python, or the planner may walk the whole ledger in order.
    ledger = connection.execute(LEDGER.where(ledger_rows.c.round_id.in_(found))).all()
    for row in sorted((row for row in ledger if row.source == source.id), key=lambda row: row.seq):
        found[row.round_id].rows.append(row_of(row))
        found[row.round_id].commits[row.commit_seq] = row.balance_after or 0
    return [*found.values()]
