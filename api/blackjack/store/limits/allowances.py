"""Counters that all workers share: hourly limits, and each player's rate limit."""

from collections.abc import Mapping
from math import ceil

from blackjack.engine.round import Round
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.keys import Book
from blackjack.store.lua import script

PERIOD_MS = 60 * 60 * 1000

_ADMIT, _SPEND = script("allowances/admit_guest"), script("allowances/spend")


def admit(redis: Redis, book: Book, limits: Mapping[str, int]) -> int:
    """Counts one against each named counter. Returns 0, or else the seconds until all have room."""
    wait_ms: int = redis.run(_ADMIT, [book.key(name) for name in limits], (PERIOD_MS, *limits.values()))
    return ceil(wait_ms / 1000)


def count_in(commit: Commit, name: str, most: int) -> int:
    """Like `admit`, for a counter that was read with the snapshot. It counts only if the commit succeeds."""
    now, stored = commit.snapshot.now, commit.snapshot.stored[name]
    # The count comes first, since a commit compares only a value's first bytes.
    count, ends_at = map(int, stored.split()) if stored else (0, now + PERIOD_MS)
    if count >= most:
        return max(ceil((ends_at - now) / 1000), 1)
    commit.expect(name)
    commit.write("SET", name, f"{count + 1} {ends_at}", "PXAT", ends_at)
    return 0


def clear_undealt_rounds(commit: Commit, round: Round) -> None:
    """Resets the count of undealt rounds for each player with a stake in a round that is being dealt."""
    for party in round.parties:
        if round.has_stake(party.player):
            commit.write("DEL", keys.undealt_rounds(party.player))


def spend(redis: Redis, book: Book, costs_ms: Mapping[str, int]) -> dict[str, int]:
    """Adds to each player's rate limit bucket, and returns the milliseconds until each is empty."""
    names = [book.key(keys.rate_limit_bucket(player)) for player in costs_ms]
    return dict(zip(costs_ms, redis.run(_SPEND, names, list(costs_ms.values())), strict=True))
