"""Reading the rows that Redis may have lost in a restore or a failover, whether or not they are set aside."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import sqlalchemy as sa

from blackjack.archive.database import Database
from blackjack.archive.schema import SET_ASIDE, players

Table: TypeAlias = sa.Table
Row: TypeAlias = sa.Row[Any]

PAGE = 100


def pages(
    database: Database, table: Table, book: str, rewinds: Sequence[int], after: Mapping[int, int]
) -> Iterator[Sequence[Row]]:
    """The rows that these rewinds set aside, and then each source's rows after the given outbox entry.

    A row of a table that has a `player` also has that player's `player_id`.
    """
    key = [column.name for column in table.primary_key]
    aside = SET_ASIDE[table]
    for rewind in rewinds:
        yield from _walk(database.ask, aside, key, aside.c.rewind == rewind, aside.c.book == book)
    for source, entry in after.items():
        yield from _walk(
            database.ask, table, ["entry", *key], table.c.source == source, table.c.entry > entry
        )


def _walk(
    ask: Callable[..., Sequence[Row]], table: Table, order: list[str], *where: sa.ColumnElement[bool]
) -> Iterator[Sequence[Row]]:
    columns = [table.c[name] for name in order]
    query = sa.select(table).where(*where).order_by(*columns).limit(PAGE)
    if "player" in table.c:
        player_id = sa.select(players.c.id).where(players.c.number == table.c.player).scalar_subquery()
        query = query.add_columns(player_id.label("player_id"))
    page = query
    while rows := ask(partial(_all, query=page)):
        yield rows
        if len(rows) < PAGE:
            return
        last = (sa.literal(getattr(rows[-1], column.name), column.type) for column in columns)
        page = query.where(sa.tuple_(*columns) > sa.tuple_(*last))


def _all(connection: sa.Connection, query: sa.Select[Any]) -> Sequence[Row]:
    return connection.execute(query).all()
