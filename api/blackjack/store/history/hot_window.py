"""The hot window: how long history stays in Redis once the archive has it.

The default window shrinks when a primary is half full. Redis stores the time up to which history was trimmed
to make room. The window is the time since then, so it grows back by itself as new history arrives.
"""

from blackjack.redis_client import Node, Redis
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.operations.servers import prefix_on

SHORTEST_MS = 10 * 60 * 1000
_SHRINK = script("trimming/shrink_window")


def window_on(redis: Redis, settings: Settings, node: Node, now: int) -> int:
    """The window in force on a primary, in milliseconds."""
    longest = settings.longest_hot_seconds * 1000
    if settings.hot_seconds is not None:
        return longest
    cut_to = int(redis.call("GET", prefix_on(redis, node) + keys.HOT_SINCE) or 0)
    return min(max(now - cut_to, SHORTEST_MS), longest)


def window_of(redis: Redis, settings: Settings, book: Book, now: int) -> int:
    return window_on(redis, settings, redis.primary_of(book.prefix), now)


def note_cut(redis: Redis, node: Node, time: int) -> None:
    """Records the time up to which history was trimmed early, to make room on this primary."""
    redis.run(_SHRINK, [prefix_on(redis, node) + keys.HOT_SINCE], (time,))


def clock_of(redis: Redis, node: Node) -> int:
    seconds, microseconds = redis.call_on(node, "TIME")
    return int(seconds) * 1000 + int(microseconds) // 1000
