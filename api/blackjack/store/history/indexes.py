"""Reading the sorted sets that list rounds, tables and rule sets, newest first."""

from collections.abc import Sequence
from typing import NamedTuple

from blackjack.redis_client import Redis
from blackjack.store.keys import Book


class RoundSearch(NamedTuple):
    """What the archive can narrow a list of rounds by, beyond when they opened."""

    player: str | None = None
    table: str | None = None
    ruleset: str | None = None
    game: str | None = None
    currency: str | None = None
    ended_since: int | None = None
    ended_until: int | None = None


def members(
    redis: Redis, book: Book, indexes: Sequence[str], count: int, below: str | None, least: str | None = None
) -> list[str]:
    """The highest `count` members of all the indexes together, from `least` up to but excluding `below`."""
    top, bottom = f"({below}" if below else "+", f"[{least}" if least else "-"
    ranges = [("ZRANGE", book.key(name), top, bottom, "BYLEX", "REV", "LIMIT", 0, count) for name in indexes]
    together = {member.decode() for found in redis.gather(ranges) for member in found}
    return sorted(together, reverse=True)[:count]
