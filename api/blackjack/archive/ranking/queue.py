"""The queue of players whose standings must be worked out again. A book with no stored boards queues nobody.

Rows are only ever added and deleted. A reader that deletes a player's rows and then reads their totals has
therefore seen every change that those rows stood for.
"""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from blackjack.archive.schema import SET_ASIDE, protections, ranked_books, round_players, standings_due
from blackjack.archive.statements import in_slices, insert_rows

AFTER_PLAY_MS = 15_000
"""How long a round waits to be ranked. All that its player plays meanwhile is ranked with it."""

_COLUMNS = ("book", "player", "due_at")
_IS_RANKED = sa.select(ranked_books.c.book).where(ranked_books.c.book == sa.bindparam("book"))


def add(connection: sa.Connection, book: str, due_at: dict[int, int]) -> None:
    """Queues players to be ranked. `due_at` gives the time for each, by the player's number."""
    if due_at and _is_ranked(connection, book):
        insert_rows(connection, standings_due, [(book, *each) for each in due_at.items()], _COLUMNS)


def add_selected(connection: sa.Connection, book: str, players: sa.Select[Any], due_at: int) -> None:
    """Queues the players whose numbers the query `players` selects."""
    if _is_ranked(connection, book):
        numbers = players.distinct().subquery()
        rows = sa.select(sa.literal(book), *numbers.c, sa.literal(due_at, sa.BigInteger))
        connection.execute(standings_due.insert().from_select(_COLUMNS, rows))


def add_set_aside(connection: sa.Connection, book: str, rewind: int, due_at: int) -> None:
    """Queues the players whose rounds or protections a rewind holds."""
    for aside in (SET_ASIDE[round_players], SET_ASIDE[protections]):
        add_selected(connection, book, sa.select(aside.c.player).where(aside.c.rewind == rewind), due_at)


def next_due(book: str | sa.ColumnElement[str]) -> sa.ScalarSelect[int]:
    due_at = standings_due.c.due_at
    return sa.select(due_at).where(standings_due.c.book == book).order_by(due_at).limit(1).scalar_subquery()


def due(connection: sa.Connection, book: str, now: int, count: int) -> set[int]:
    row = standings_due.c
    query = sa.select(row.player).where(row.book == book, row.due_at <= now).order_by(row.due_at)
    return set(connection.scalars(query.limit(count)))


def remove(connection: sa.Connection, players: Collection[int]) -> None:
    for some in in_slices(players):
        connection.execute(standings_due.delete().where(standings_due.c.player.in_(some)))


def _is_ranked(connection: sa.Connection, book: str) -> bool:
    return connection.scalar(_IS_RANKED, {"book": book}) is not None
