"""The queue of deadlines that every worker sweeps, and the record of outages, during which clocks stop."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from blackjack.redis_client import Node, Redis, Unavailable
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.lua import NOTHING, script
from blackjack.store.operations.servers import prefix_on
from blackjack.store.snapshot import Snapshot

_PULSE = script("deadlines/pulse", "clock")
_SWEEP = script("deadlines/sweep", "clock", "due_queue")

LEASE_MS = 3000
"""How long a deadline waits for another worker, if the one that took it dies."""
NEAR_MS = 5 * 60 * 1000
"""A deadline that is nearer than this is announced. Sweepers find the others by looking."""
PULSE_MS = 500
"""How often a sweeper records its primary's pulse: the time at which that primary was last served."""
OUTAGE_MS = 1500
"""A longer gap between pulses is an outage, and players get that time back."""

Outage = tuple[int, int]


class Sweep(NamedTuple):
    due: list[str]
    """The names of the deadlines that are now leased to the caller."""
    outages: list[Outage]
    """The book's latest outages. They are returned only to a caller who leases nothing."""
    next_in_ms: int | None = None


def beat(redis: Redis, node: Node) -> list[bytes]:
    """Notes that a primary is being served, and returns its latest outages."""
    names = _pulse_keys(redis, node)
    if redis.may_have_replicas(node):
        # With too few replicas every move is answered 503, so to a player the service is down.
        redis.run(NOTHING, names[:1], (), durable=True)
    outages: list[bytes] = redis.run(_PULSE, names, (OUTAGE_MS, 1))[0]
    return outages


def sweep(redis: Redis, book: Book, most: int) -> Sweep:
    """Sweeps one book for a request. It checks the pulse too, as it may be the first after an outage."""
    node = redis.primary_of(book.prefix)
    can_move = not redis.may_have_replicas(node)
    outages, going_on = redis.run(_PULSE, _pulse_keys(redis, node), (OUTAGE_MS, int(can_move)))
    if going_on:
        outages.append(going_on)
        with suppress(Unavailable):
            outages = beat(redis, node)
    return _sweep_of(redis.run(_SWEEP, _keys(book), _args(most, outages)))


def lease_due(
    redis: Redis, books: Sequence[Book], most: int, outages: Sequence[bytes]
) -> list[Sweep | Exception]:
    """Sweeps many books of one primary, given what `beat` returned. A book that fails gives its error."""
    replies = redis.run_each(_SWEEP, [_keys(book) for book in books], _args(most, outages))
    return [reply if isinstance(reply, Exception) else _sweep_of(reply) for reply in replies]


def last_outage(snapshot: Snapshot) -> Outage | None:
    stored = snapshot.stored.get(keys.LAST_OUTAGE)
    return _outage_of(stored) if stored else None


def postpone(redis: Redis, book: Book, name: str, delay_ms: int) -> None:
    redis.call("ZADD", book.key(keys.DEADLINES), "XX", "INCR", delay_ms, name)


def bring_forward(redis: Redis, book: Book, times: Mapping[str, int]) -> None:
    """Gives each name this deadline, unless it has an earlier one."""
    pairs = [part for name, time in times.items() for part in (time, name)]
    redis.call("ZADD", book.key(keys.DEADLINES), "LT", *pairs)
    redis.call("PUBLISH", book.key(keys.DEADLINES), 0)


def _pulse_keys(redis: Redis, node: Node) -> list[str]:
    prefix = prefix_on(redis, node)
    return [prefix + keys.PULSE, prefix + keys.OUTAGES]


def _keys(book: Book) -> list[str]:
    return [book.key(name) for name in (keys.DEADLINES, keys.PULSE, keys.OUTAGES, keys.LAST_OUTAGE)]


def _args(most: int, outages: Sequence[bytes]) -> list[bytes | int]:
    return [most, LEASE_MS, NEAR_MS, OUTAGE_MS, *outages]


def _sweep_of(reply: list[Any]) -> Sweep:
    due, next_in_ms, outages = reply
    return Sweep([name.decode() for name in due], [_outage_of(outage) for outage in outages], next_in_ms)


def _outage_of(stored: bytes) -> Outage:
    start, end = stored.split(b"-")
    return int(start), int(end)
