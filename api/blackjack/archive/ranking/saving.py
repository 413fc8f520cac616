"""Writing players' standings, and keeping the counts of each board's bands in step with them."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive.ranking.boards import MEASURES, band_of
from blackjack.archive.schema import ranked_books, standing_bands, standings
from blackjack.archive.statements import insert_rows


class Standing(NamedTuple):
    """A row of `standings`."""

    player: int
    board: int
    id: str
    minus_net: int
    minus_rounds: int
    minus_best_round: int


def lock(connection: sa.Connection, book: str) -> sa.Row[tuple[str, int | None]] | None:
    """Keeps other writers from the book's boards until the transaction ends. None if it has no boards."""
    query = ranked_books.select().where(ranked_books.c.book == book)
    return connection.execute(query.with_for_update()).first()


def replace(connection: sa.Connection, players: Collection[int], wanted: Collection[Standing]) -> int:
    """Makes `wanted` the only standings of these players, and returns how many they had.

    The caller must hold the book's lock.
    """
    theirs = standings.delete().where(standings.c.player.in_(players))
    old = connection.execute(theirs.returning(*standings.c)).all()
    insert_rows(connection, standings, list(wanted))
    changes: Counter[tuple[int, str, int]] = Counter()
    for rows, change in ((old, -1), (wanted, 1)):
        for _, board, _, *keys in rows:
            for measure, key in zip(MEASURES, keys, strict=True):
                changes[board, measure, band_of(key)] += change
    _count(connection, [(*band, change) for band, change in changes.items() if change])
    return len(old)


def forget_player(connection: sa.Connection, book: str, number: int) -> int:
    """Deletes an erased player's standings at once, since they hold the player's id. Returns how many."""
    return replace(connection, [number], []) if lock(connection, book) else 0


def _count(connection: sa.Connection, changes: list[tuple[int, str, int, int]]) -> None:
    if not changes:
        return
    values: list[tuple[Any, ...]]
    if connection.dialect.name == "sqlite":
        rows, values = "VALUES (?, ?, ?, ?)", [*changes]
    else:
        # One statement for all the rows costs PostgreSQL a fraction of what one for each does.
        rows = "SELECT * FROM unnest(%s::bigint[], %s::text[], %s::bigint[], %s::bigint[])"
        values = [tuple(map(list, zip(*changes, strict=True)))]
    name = standing_bands.name
    connection.exec_driver_sql(
        f"INSERT INTO {name} (board, measure, band, players) {rows} "
        f"ON CONFLICT (board, measure, band) DO UPDATE SET players = {name}.players + excluded.players",
        values,
    )
