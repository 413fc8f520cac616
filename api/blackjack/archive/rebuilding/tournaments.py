"""Reading a book's tournaments back from SQL."""

from collections.abc import Iterator

import sqlalchemy as sa
from msgspec.structs import replace

from blackjack.archive.database import Database
from blackjack.archive.queries.tournaments import tournament_in
from blackjack.archive.rebuilding import records
from blackjack.archive.schema import tournament_entries, tournament_quarters, tournaments
from blackjack.archive.writing import totals
from blackjack.archive.writing.sources import Source
from blackjack.archive.writing.tournaments import tournament_columns
from blackjack.store.format.tournaments import Tournament

_ENTRY = tournament_entries.c


def count(connection: sa.Connection, source: Source) -> int:
    return records.count(connection, source, tournaments)


def pages(database: Database, source: Source) -> Iterator[list[Tournament]]:
    for rows in records.rows_of(database, source, tournaments.c.id, tournaments.c.document):
        yield [tournament_in(row) for row in rows]


def undo_beyond_ledger(connection: sa.Connection, source: Source) -> None:
    """Undoes the joins and settlements whose ledger rows SQL lacks. It is safe to repeat.

    The archiver can copy a busy book's entries a little before their ledger rows. The entries must then give
    way, because the rebuilt balances come from the ledger.
    """
    book, last_seq = source.book.id, source.position.ledger_seq
    unjoined = sa.and_(_ENTRY.book == book, _ENTRY.joined_seq > last_seq)
    unpaid = sa.and_(_ENTRY.book == book, _ENTRY.settled_seq > last_seq)
    affected = connection.scalars(sa.select(_ENTRY.tournament).where(unpaid).distinct()).all()
    if affected:
        totals.count_entries(connection, book, unpaid, sign=-1)
        unsettled = {"settled_at": None, "settled_seq": None, "rank": None, "prize": 0, "refund": 0}
        connection.execute(tournament_entries.update().where(unpaid).values(unsettled))
    connection.execute(tournament_entries.delete().where(unjoined))
    for id in affected:
        its_row = (tournaments.c.book == book, tournaments.c.id == id)
        for tournament in map(tournament_in, connection.execute(tournaments.select().where(*its_row)).all()):
            resumed = replace(
                tournament, stage="refunding" if tournament.is_cancelled else "paying", over_at=None
            )
            connection.execute(tournaments.update().where(*its_row).values(tournament_columns(resumed)))


def currencies_of_prizes(connection: sa.Connection, source: Source) -> list[str]:
    total = tournament_quarters.c
    query = sa.select(total.currency).where(total.book == source.book.id, total.prizes > 0)
    return list(connection.scalars(query.distinct()))
