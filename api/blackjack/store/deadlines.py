"""The deadlines that every worker sweeps, and the record of when nobody was sweeping."""

from typing import NamedTuple

from blackjack.store import keys
from blackjack.store.client import Redis
from blackjack.store.keys import Book
from blackjack.store.scripts import script

_SWEEP = script("sweep")

LEASE_MS = 3000
"""How long a deadline waits for another worker, if the one that took it dies."""
PULSE_MS = 500
OUTAGE_MS = 1500


class Sweep(NamedTuple):
    due: list[str]
    """Names of solo rounds and tables, now leased to the caller."""
    outages: list[tuple[int, int]]


def sweep(redis: Redis, book: Book, most: int) -> Sweep:
    names = [book.key(name) for name in (keys.DEADLINES, keys.PULSE, keys.OUTAGES)]
    due, outages = redis.run(_SWEEP, names, (most, LEASE_MS, PULSE_MS, OUTAGE_MS))
    spans = (outage.split(b"-") for outage in outages)
    return Sweep([name.decode() for name in due], [(int(start), int(end)) for start, end in spans])


def postpone(redis: Redis, book: Book, name: str, delay_ms: int) -> None:
    redis.call("ZADD", book.key(keys.DEADLINES), "XX", "INCR", delay_ms, name)
