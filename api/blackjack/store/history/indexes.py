"""Reading the sorted sets that list rounds, tables and rule sets, newest first."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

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
    end_reason: str | None = None
    min_stake: int | None = None
    min_win: int | None = None
    metadata_key: str | None = None
    metadata_value: str | None = None
    tournament: str | None = None


class MoneySearch(NamedTuple):
    """What the archive can narrow a list of transfers or adjustments by."""

    player: str | None = None
    currency: str | None = None
    direction: str | None = None
    """Only for transfers."""
    since: int | None = None
    until: int | None = None


class TournamentSearch(NamedTuple):
    """What the archive can narrow a list of tournaments by."""

    tournament: str | None = None
    game: str | None = None
    currency: str | None = None
    since: int | None = None
    until: int | None = None
    """`since` and `until` bound `ends_at`, and are both included."""


class GrantSearch(NamedTuple):
    """What the archive can narrow grants of free bets by."""

    player: str | None = None
    promotion: str | None = None
    game: str | None = None
    currency: str | None = None
    since: int | None = None
    until: int | None = None
    """Both times go by when a grant was made."""


PlayerStatus: TypeAlias = Literal["active", "suspended", "excluded"]


class PlayerSearch(NamedTuple):
    """What the archive can narrow a list of players by."""

    status: PlayerStatus | None = None
    id_prefix: str | None = None


def members(
    redis: Redis, book: Book, indexes: Sequence[str], count: int, below: str | None, least: str | None = None
) -> list[str]:
    """The highest `count` members of all the indexes together, from `least` up to but excluding `below`."""
    top, bottom = f"({below}" if below else "+", f"[{least}" if least else "-"
    ranges = [("ZRANGE", book.key(name), top, bottom, "BYLEX", "REV", "LIMIT", 0, count) for name in indexes]
    together = {member.decode() for found in redis.gather(ranges) for member in found}
    return sorted(together, reverse=True)[:count]
