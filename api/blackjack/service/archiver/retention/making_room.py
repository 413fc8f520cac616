"""Shrinks the default hot window on a Redis primary that is half full, and reports the window in force."""

import logging
from collections.abc import Iterator
from contextlib import suppress

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.redis_client import Node, Unavailable
from blackjack.service.archiver.retention.trimming import link_if_in_sync, trim_to_window
from blackjack.service.archiver.stores import Stores
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.format.codec import Unreadable
from blackjack.store.history import hot_window
from blackjack.store.keys import Book
from blackjack.store.operations import leases
from blackjack.store.operations.servers import health_of, prefix_on
from blackjack.store.registry.books import all_books
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

PAUSE_SECONDS = 30
SHRINK_FROM_MEMORY_SHARE = 0.5
"""The share of Redis's memory from which the window shrinks. The rest is for a peak, or a database outage."""
SHRINK_TO = 0.9
"""Memory is measured again after each cut of this size, so little more is trimmed than must be."""
LEASE_MS = 60_000


def make_room(stores: Stores, settings: Settings, later_ms: int = 0) -> None:
    """Looks at each primary once. `later_ms` is added to Redis's clock."""
    redis, windows = stores.redis, []
    for node in redis.primaries():
        # The archiver reports an outage of the database, and requests report one of Redis.
        with suppress(Unavailable, ArchiveUnavailable):
            if settings.hot_seconds is None and _is_too_full(stores, node):
                _shrink_under_lease(stores, settings, node, hot_window.clock_of(redis, node) + later_ms)
        with suppress(Unavailable):
            now = hot_window.clock_of(redis, node) + later_ms
            windows.append(hot_window.window_on(redis, settings, node, now))
    if windows:
        metrics.HOT_WINDOW.set(min(windows) // 1000)


def _is_too_full(stores: Stores, node: Node) -> bool:
    return health_of(stores.redis, node).memory_share >= SHRINK_FROM_MEMORY_SHARE


def _shrink_under_lease(stores: Stores, settings: Settings, node: Node, now: int) -> None:
    """Two archivers at once would each find the other's work unfinished, and cut again."""
    redis, holder = stores.redis, leases.new_holder()
    primary = keys.book_of(prefix_on(redis, node))
    try:
        for _ in _shrink(stores, settings, node, now):
            if not leases.take(redis, primary, keys.TRIM_LEASE, holder, LEASE_MS):
                return
    finally:
        leases.give_up(redis, primary, keys.TRIM_LEASE, holder)


def _shrink(stores: Stores, settings: Settings, node: Node, now: int) -> Iterator[bool]:
    """Yields before each step. A cut is recorded after it is made, so an outage of SQL shrinks nothing."""
    yield True
    redis = stores.redis
    books = [book for book in all_books(redis) if redis.primary_of(book.prefix) == node]
    window = at_first = hot_window.window_on(redis, settings, node, now)
    shortest = hot_window.SHORTEST_MS
    if window > shortest and not all(_can_be_trimmed(stores, book) for book in books):
        # Shrinking frees nothing of a book that cannot be trimmed yet, so it would go on to the shortest
        # window, and that book would later have nearly all its history trimmed. Shrinking only once in this
        # turn gives the archiver time to catch up.
        shortest = max(int(window * SHRINK_TO), shortest)
    while window > shortest and _is_too_full(stores, node):
        window = max(int(window * SHRINK_TO), shortest)
        for book in books:
            # The book's usual pass logs the damage.
            with suppress(Unreadable):
                yield from trim_to_window(stores, settings, book, now, window)
        hot_window.note_cut(redis, node, now - window)
    if window < at_first / 2:
        log.warning("Redis at %s was half full, so its hot window is now %d minutes", node, window // 60_000)


def _can_be_trimmed(stores: Stores, book: Book) -> bool:
    try:
        return link_if_in_sync(stores, book) is not None
    except Unreadable:
        return False
