"""Replacing players' ids and names with numbers, so that each is stored in one row and is easy to erase."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any, TypeAlias

import sqlalchemy as sa

from blackjack.archive.schema import display_names, players
from blackjack.archive.statements import in_slices, insert_rows
from blackjack.store.format.renaming import Names

AliasesOf: TypeAlias = Callable[[Sequence[str]], dict[str, str]]
"""Gives the alias of each of these players who is being erased."""

_NUMBERS = sa.select(players.c.id, players.c.number).where(
    players.c.book == sa.bindparam("book"), players.c.id.in_(sa.bindparam("ids", expanding=True))
)
_IDS = sa.select(players.c.number, players.c.id).where(
    players.c.number.in_(sa.bindparam("numbers", expanding=True))
)


def as_json(value: object) -> str | None:
    """The value as JSON for a column. An empty dictionary gives None, which is stored as NULL."""
    return None if value == {} else json.dumps(value, ensure_ascii=False)


def number_of(book: str, player: str) -> sa.ScalarSelect[int]:
    return sa.select(players.c.number).where(players.c.book == book, players.c.id == player).scalar_subquery()


def to_numbers(
    connection: sa.Connection,
    book: str,
    records: Sequence[Any],
    more: Iterable[str],
    aliases_of: AliasesOf | None = None,
) -> dict[str, int]:
    """Replaces ids and names in the records, in place, and adds new players to the database.

    Returns each player's number, including those of the players in `more`.
    """
    names = Names(records)
    numbers = _add_players(connection, book, dict.fromkeys([*more, *names.ids]), aliases_of)
    name_numbers = _add_names(
        connection, {(numbers[player], as_json(name)) for player, name in names.display_names}
    )
    names.replace(
        {player: str(number) for player, number in numbers.items()}.__getitem__,
        lambda player, name: str(name_numbers[numbers[player], as_json(name)]),
    )
    return numbers


def from_numbers(connection: sa.Connection, records: Sequence[Any]) -> None:
    """Changes the records in place. An erased player's display names become None."""
    numbers = Names(records)
    ids = ids_of(connection, [int(number) for number in numbers.ids])
    names: dict[str, str] = {}
    for some in in_slices([int(number) for _, number in numbers.display_names]):
        query = sa.select(display_names.c.number, display_names.c.name).where(
            display_names.c.number.in_(some)
        )
        names |= {str(number): json.loads(name) for number, name in connection.execute(query)}
    numbers.replace(ids.__getitem__, lambda _, number: names.get(number))


def ids_of(connection: sa.Connection, numbers: Collection[int]) -> dict[str, str]:
    """Players' ids, keyed by their numbers as strings, which is how archived records hold them."""
    found = (connection.execute(_IDS, {"numbers": some}) for some in in_slices(numbers))
    return {str(number): id for rows in found for number, id in rows}


def known_numbers(connection: sa.Connection, book: str, ids: Collection[str]) -> dict[str, int]:
    """The numbers of those of these players whom the database has."""
    found = (connection.execute(_NUMBERS, {"book": book, "ids": some}) for some in in_slices(ids))
    return {id: number for rows in found for id, number in rows}


def _add_players(
    connection: sa.Connection, book: str, ids: Collection[str], aliases_of: AliasesOf | None
) -> dict[str, int]:
    known = partial(known_numbers, connection, book)
    numbers = known(ids)
    new = [id for id in ids if id not in numbers]
    if new and aliases_of:
        # A restored Redis may be in the middle of an erasure that SQL has finished. Use the alias's number,
        # so that the erased id is not stored again.
        aliases = aliases_of(new)
        erased = known(aliases.values())
        numbers |= {id: erased[alias] for id, alias in aliases.items() if alias in erased}
        new = [id for id in new if id not in numbers]
    insert_rows(connection, players, [(book, id) for id in new], ("book", "id"), skip_repeats=True)
    return numbers | known(new)


def _add_names(
    connection: sa.Connection, names: set[tuple[int, str | None]]
) -> dict[tuple[int, str | None], int]:
    insert_rows(connection, display_names, list(names), ("player", "name"), skip_repeats=True)
    numbers: dict[tuple[int, str | None], int] = {}
    for some in in_slices(names):
        query = sa.select(display_names).where(
            display_names.c.player.in_({player for player, _ in some}),
            display_names.c.name.in_({name for _, name in some}),
        )
        numbers |= {(row.player, row.name): row.number for row in connection.execute(query)}
    return numbers
