"""A family: an overflow table and its twins, which are indexed fullest first and then oldest first."""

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

_SURVEY = script("family")


class Survey(NamedTuple):
    seated_at: str | None
    """The table of the family at which the player sits."""
    with_room: list[str]
    """The best few twins for a newcomer, best first."""
    twins: int
    """How many have not closed."""


def rank(table: Table, round: Round | None) -> int:
    """A newcomer goes to the lowest. `round` is the table's open or last one."""
    return -table.headcount if table.has_room(round) else FULL


def survey(redis: Redis, book: Book, first: str, player: str, count: int = 0) -> Survey:
    """Taking a seat writes the player's account. So a commit that read that before this can rely on it."""
    names = [book.key(keys.twins(first)), book.key(keys.player_tables(player))]
    seat, with_room, twins = redis.run(_SURVEY, names, (ids.member(first), FULL, count))
    return Survey(seat and _id(seat), [*map(_id, with_room)], twins)


def twins_of(redis: Redis, book: Book, first: str) -> list[str]:
    return [*map(_id, redis.call("ZRANGE", book.key(keys.twins(first)), 0, -1))]


def _id(member: bytes) -> str:
    return ids.TABLE + member.decode()
