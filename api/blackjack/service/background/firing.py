"""Running the handler of each deadline that a sweeper has leased, and backing off from those that fail."""

import logging
from collections.abc import Iterable, Mapping
from concurrent.futures import wait
from functools import partial

from blackjack.pacing import BackOff
from blackjack.redis_client import Redis, Unavailable
from blackjack.service.background.deadline_handlers import Handler
from blackjack.service.jobs.pool import JobPool
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.play import deadlines
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.5
"""How long the sweeper waits for handlers. It is well under `deadlines.OUTAGE_MS`, so the pulse goes on."""
BACK_OFF = BackOff(2 * deadlines.LEASE_MS, 10 * 60 * 1000)
MOST_FAILURES_REMEMBERED = 10_000


class Firing:
    def __init__(self, redis: Redis, handlers: Mapping[str, Handler]) -> None:
        self._redis = redis
        self._handlers = handlers
        self._failures: dict[tuple[Book, str], int] = {}
        # The pool needs no limit of its own, because the sweeper leases only so many deadlines at a time.
        self._pool = JobPool()

    def fire(self, due: Iterable[tuple[Book, str]]) -> None:
        """Runs the handlers side by side. One that is stuck is not started again, nor waited for again."""
        started = [
            self._pool.start(partial(self._fire_or_back_off, *each), "Firing a deadline", key=each)
            for each in due
            if not self._pool.is_running(each)
        ]
        wait([job for job in started if job], PATIENCE_SECONDS)

    def _fire_or_back_off(self, book: Book, name: str) -> None:
        kind, _ = keys.parse(name)
        try:
            self._handlers[kind](book, name)
        except Unavailable:
            pass  # The deadline falls due again when its lease runs out.
        except Exception:
            if len(self._failures) >= MOST_FAILURES_REMEMBERED:
                self._failures.clear()
            failures = self._failures[book, name] = self._failures.get((book, name), 0) + 1
            delay_ms = BACK_OFF.after(failures)
            metrics.SWEEPER_FAILURES.inc()
            log.exception("The deadline of %s in book %s failed; next try in %d ms", name, book.id, delay_ms)
            deadlines.postpone(self._redis, book, name, delay_ms)
        else:
            self._failures.pop((book, name), None)
