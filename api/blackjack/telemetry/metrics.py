"""Declares every Prometheus metric. Labels come from short fixed lists, never from a request's text.

To add one, declare it here and call `inc`, `set` or `observe` on it, in any process of the server.
"""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

import prometheus_client as prometheus
from prometheus_client import multiprocess

from blackjack.telemetry.metrics_folder import FOLDER_VARIABLE

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"

# Multiprocess mode has no `_created` series, and a lone process should show the same names.
prometheus.disable_created_metrics()  # type: ignore[no-untyped-call]
_registry = prometheus.CollectorRegistry()
_counter = partial(prometheus.Counter, namespace="blackjack", registry=_registry)
_histogram = partial(prometheus.Histogram, namespace="blackjack", registry=_registry)
_gauge = partial(prometheus.Gauge, namespace="blackjack", registry=_registry, multiprocess_mode="livesum")

REQUESTS = _counter(
    "requests", "Requests answered, by route pattern and status.", ("method", "route", "status")
)
LATENCY = _histogram(
    "request_duration_seconds",
    "Time until the response's headers were ready. For a long poll, this includes its wait.",
    ("method", "route", "status"),
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0),
)
REFUSALS = _counter("refusals", "Error responses, by their code.", ("code",))
ROUNDS_ENDED = _counter(
    "rounds_ended",
    "Rounds that ended, by mode (live or test) and end_reason. "
    "A failure can leave a round uncounted, so use the ledger for accounts.",
    ("mode", "reason"),
)
CONFLICTS = _counter(
    "conflicts", "Writes that were retried because another request changed the same data first."
)
SWEEPER_FAILURES = _counter(
    "sweeper_failures",
    "Timeouts that could not be applied, and will be retried. The log names the round or table.",
)
UNREADABLE = _counter(
    "unreadable_documents",
    "Reads of data that is corrupt, missing or from a later release. The log names the key.",
)
JOB_FAILURES = _counter("chore_failures", "Unexpected errors in background jobs. The log has the traceback.")
WALLET_CALLS = _counter(
    "wallet_calls",
    "Calls to external wallets. The outcome is accepted, refused, unknown (no clear answer) "
    "or not_sent (too many calls were in progress).",
    ("call", "outcome"),
)
WALLET_LATENCY = _histogram(
    "wallet_call_duration_seconds",
    "Time until an external wallet answered, or the call failed.",
    ("call",),
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0),
)
WEBHOOK_DELIVERIES = _counter(
    "webhook_deliveries",
    "Batches of events sent to webhooks. The outcome is accepted, refused or unanswered.",
    ("outcome",),
)
WEBHOOK_SECONDS = _histogram(
    "webhook_delivery_duration_seconds",
    "Time until a webhook answered.",
    buckets=(0.01, 0.05, 0.25, 1.0, 5.0, 10.0),
)

WEBHOOKS = _gauge(
    "webhooks", "Webhooks, by status: active, failing or paused.", ("status",), multiprocess_mode="livemax"
)
WORKERS = _gauge("workers", "Worker processes that are running.")
OPEN_STREAMS = _gauge("open_streams", "Event streams and long polls that are open.")
REDIS_MEMORY = _gauge(
    "redis_memory_ratio",
    "The share of maxmemory that the fullest Redis primary uses, or of its machine's memory if that is less.",
    multiprocess_mode="livemax",
)
REDIS_UNSAFE = _gauge(
    "redis_unsafe_primaries",
    "Redis primaries that refuse live play, because they may evict keys or keep no durable copy.",
    multiprocess_mode="livemax",
)
REDIS_REPLICAS = _gauge(
    "redis_replicas",
    "Replicas that a write waits for, on the Redis primary that has the fewest.",
    multiprocess_mode="livemax",
)
REDIS_REPLICAS_LOST = _gauge(
    "redis_replicas_lost",
    "Redis replicas that play continues without. Each counts until it returns, or for a day.",
    multiprocess_mode="livemax",
)
# Workers report a lag of 0, so the lag alone would not show that no archiver is running.
ARCHIVERS = _gauge("archivers", "Archiver processes that are running.")
ARCHIVE_LAG = _gauge(
    "archive_lag_seconds",
    "The age of the oldest change that is not yet in the database, or how long archiving has been stopped.",
    multiprocess_mode="livemax",
)
ARCHIVE_STOPPED = _gauge(
    "archive_stopped_books",
    "Books (an operator's live or test data) whose archiving has stopped and needs a person.",
    multiprocess_mode="livemax",
)
HOT_WINDOW = _gauge(
    "hot_window_seconds",
    "How long archived history stays in Redis, on the primary where that is shortest.",
    multiprocess_mode="livemostrecent",
)
WALLET_PENDING = _gauge(
    "wallet_pending_calls",
    "Calls that external wallets have yet to accept. Every server reports the total, so do not sum it.",
    multiprocess_mode="livemostrecent",
)
WALLET_OLDEST_PENDING = _gauge(
    "wallet_oldest_pending_seconds",
    "The age of the oldest call that an external wallet has yet to accept.",
    multiprocess_mode="livemostrecent",
)


def as_text() -> bytes:
    """Of every process that shares the folder, or without one of this process alone."""
    folder = os.environ.get(FOLDER_VARIABLE)
    if not folder:
        return prometheus.generate_latest(_registry)
    _forget_gauges_of_the_dead(folder)
    shared = prometheus.CollectorRegistry()
    multiprocess.MultiProcessCollector(shared, folder)  # type: ignore[no-untyped-call]
    return prometheus.generate_latest(shared)


def _forget_gauges_of_the_dead(folder: str) -> None:
    """The library leaves this to a gunicorn hook, which would need setting up and would see only workers."""
    for pid in {file.stem.rpartition("_")[2] for file in Path(folder).glob("gauge_live*.db")}:
        if pid.isdecimal() and _has_ended(int(pid)):
            with suppress(FileNotFoundError):  # Another worker is doing the same.
                multiprocess.mark_process_dead(pid, folder)  # type: ignore[no-untyped-call]


def _has_ended(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
