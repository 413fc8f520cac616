"""Every metric. Labels come from the service's own short lists, never from a request's text."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from blackjack.telemetry.totals import Series, SharedTotals, Totals

unpublished: defaultdict[Series, float] = defaultdict(float)


class Counter(NamedTuple):
    name: str
    help: str
    labels: tuple[str, ...] = ()

    def add(self, *labels: str) -> None:
        unpublished[(self.name, *labels)] += 1


class Gauge(NamedTuple):
    name: str
    help: str
    across_workers: Callable[[Iterable[float]], float] = sum


REQUESTS = Counter("requests", "Requests answered.", ("method", "route", "status"))
REFUSALS = Counter("refusals", "Errors answered, by their code.", ("code",))
ROUNDS_ENDED = Counter("rounds_ended", "Rounds that ended.", ("mode", "reason"))
CONFLICTS = Counter("conflicts", "Commits that another got in before, and that were decided again.")
SWEEPER_FAILURES = Counter("sweeper_failures", "Deadlines that could not be applied, and were put off.")
UNREADABLE = Counter("unreadable_documents", "Reads of something corrupt, missing or from a later release.")
CHORE_FAILURES = Counter("chore_failures", "Faults in background work.")
COUNTERS = (REQUESTS, REFUSALS, ROUNDS_ENDED, CONFLICTS, SWEEPER_FAILURES, UNREADABLE, CHORE_FAILURES)

WORKERS = Gauge("workers", "Worker processes that are running.")
OPEN_STREAMS = Gauge("open_streams", "Event streams and long polls that are open.")
REDIS_MEMORY = Gauge("redis_memory_ratio", "The share of maxmemory in use on the fullest primary.", max)
GAUGES = (WORKERS, OPEN_STREAMS, REDIS_MEMORY)

LATENCY = "request_duration_seconds"
"""A histogram, with the labels of `REQUESTS`. It is counted under this name and the bucket's number."""
LATENCY_SUM = LATENCY + "_sum"
BUCKET_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)


@cache
def shared_totals() -> SharedTotals:
    """A server calls this before it forks, so that its workers get the same."""
    return SharedTotals()


def publish(readings: dict[Gauge, float]) -> Totals | None:
    """Adds this worker's part and returns the whole. None if that must wait for another time."""
    with shared_totals().changing() as totals:
        if totals is not None:
            totals.readings[os.getpid()] = {gauge.name: value for gauge, value in readings.items()}
            while unpublished:
                series, count = unpublished.popitem()
                totals.counts[series] = totals.counts.get(series, 0) + count
        return totals
