"""SQL statements that must be written differently for PostgreSQL and SQLite, or split to fit their limits."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from blackjack.pacing import batches

T = TypeVar("T")

_MOST_VALUES = 2000


def in_slices(values: Collection[T]) -> Iterator[list[T]]:
    """Splits values into lists that are short enough for one IN clause."""
    return batches(list(values), _MOST_VALUES)


def known_references(
    connection: sa.Connection, table: sa.Table, book: str, references: Collection[str]
) -> set[str]:
    """Those of the references that the book already has in `transfers` or in `adjustments`."""
    query = sa.select(table.c.reference).where(table.c.book == book)
    return {
        known
        for some in in_slices(references)
        for known in connection.scalars(query.where(table.c.reference.in_(some)))
    }


def upsert(dialect: str, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that can say what to do on a conflict."""
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


def insert_rows(
    connection: sa.Connection,
    table: sa.Table,
    rows: Sequence[tuple[Any, ...]],
    columns: tuple[str, ...] = (),
    *,
    skip_repeats: bool = False,
) -> None:
    """Rows are in the order of the table's columns. Plain tuples cost a fraction of what mappings do."""
    if len(rows) > 1 and connection.dialect.name == "postgresql" and not skip_repeats:
        _copy(connection, f"COPY {table.name} ({', '.join(columns or table.c.keys())}) FROM STDIN", rows)
    elif rows:
        connection.exec_driver_sql(_insert(connection.dialect.name, table, columns, skip_repeats), list(rows))


def _copy(connection: sa.Connection, statement: str, rows: Sequence[tuple[Any, ...]]) -> None:
    """SQLAlchemy has no COPY, so this goes to psycopg, within the same transaction."""
    psycopg: Any = connection.connection.driver_connection
    try:
        with psycopg.cursor() as cursor, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)
    except connection.dialect.loaded_dbapi.Error as error:
        if psycopg.broken:
            connection.invalidate()
        raise sa.exc.DBAPIError(statement, None, error) from None


@cache
def _insert(dialect: str, table: sa.Table, columns: tuple[str, ...], skip_repeats: bool) -> str:
    names = columns or table.c.keys()
    marks = ", ".join(["?" if dialect == "sqlite" else "%s"] * len(names))
    ending = " ON CONFLICT DO NOTHING" if skip_repeats else ""
    return f"INSERT INTO {table.name} ({', '.join(names)}) VALUES ({marks}){ending}"
