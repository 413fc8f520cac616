"""Finds seats in a table group: a table created with `overflow`, and the overflow tables opened for it.

The overflow tables are indexed fullest first, and then oldest first.
"""

from typing import NamedTuple

from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.keys import Book
from blackjack.store.lua import script

FULL = 1
"""The rank of a table that can seat nobody. Every other is lower."""

_SURVEY = script("table_group")


class Survey(NamedTuple):
    seated_at: str | None
    """The table of the group at which the player sits."""
    with_room: list[str]
    """The best few overflow tables for a newcomer, best first."""
    overflow_count: int
    """How many overflow tables have not closed."""


def rank(table: Table, round: Round | None) -> int:
    """How good a table is for a newcomer: the lowest is best. `round` is the table's open or last round."""
    return -table.headcount if table.has_room(round) else FULL


def survey(redis: Redis, book: Book, first: str, player: str, count: int = 0) -> Survey:
    """Where the player sits in the group, and up to `count` overflow tables with a free seat.

    Taking a seat writes the player's account, so a commit that read the account first fails if they sit down.
    """
    names = [book.key(keys.overflow_tables(first)), book.key(keys.player_tables(player))]
    seat, with_room, overflow_count = redis.run(_SURVEY, names, (ids.member(first), FULL, count))
    return Survey(seat and _id(seat), [*map(_id, with_room)], overflow_count)


def overflow_tables_of(redis: Redis, book: Book, first: str) -> list[str]:
    return [*map(_id, redis.call("ZRANGE", book.key(keys.overflow_tables(first)), 0, -1))]


def _id(member: bytes) -> str:
    return ids.TABLE + member.decode()
