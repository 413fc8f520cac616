"""The requests that this worker has answered, logged and counted in batches.

A worker that is killed therefore loses the lines of its last few requests. Warnings and errors are not
batched.
"""

from collections import defaultdict
from datetime import UTC, datetime

from msgspec import Struct

from blackjack.telemetry import logs, metrics

MOST_WAITING = 500
_METHODS = frozenset(("GET", "POST", "DELETE", "HEAD", "OPTIONS", "PUT", "PATCH"))


class Served(Struct, omit_defaults=True, gc=False):
    """A request's log line. It has the route's pattern and not the path, which could hold anything."""

    time: datetime
    """When the request began."""
    level: str
    message: str
    request_id: str
    method: str
    route: str
    """The route's pattern, or `none` if no route matched."""
    status: int = 0
    ms: float = 0
    """The time until the response's headers were ready."""
    code: str | None = None
    book: str | None = None
    key: str | None = None
    """The id of the API key that was sent. A request with a token has none."""
    player: str | None = None
    """The caller, or else the player whom the operator's request names."""
    round: str | None = None


def begin(request_id: str, method: str) -> Served:
    logs.request_id.set(request_id)
    known = method if method in _METHODS else "other"
    return Served(datetime.now(UTC), "info", "request", request_id, known, "none")


class Journal:
    def __init__(self, logged: bool, counted: bool) -> None:
        self._logged = logged
        self._counted = counted
        self._waiting: list[Served] = []

    def note(self, served: Served, status: int, seconds: float) -> None:
        served.status = status
        served.ms = int(seconds * 1e6) / 1000
        self._waiting.append(served)
        if len(self._waiting) >= MOST_WAITING:
            self.flush()

    def flush(self) -> None:
        batch, self._waiting = self._waiting, []
        if self._logged:
            logs.write(logs.encode_lines(batch))
        if self._counted:
            _count(batch)


def _count(batch: list[Served]) -> None:
    alike: defaultdict[tuple[str, str, int], list[float]] = defaultdict(list)
    for served in batch:
        alike[served.method, served.route, served.status].append(served.ms / 1000)
        if served.code:
            metrics.REFUSALS.labels(served.code).inc()
    for labels, times in alike.items():
        metrics.REQUESTS.labels(*labels).inc(len(times))
        latency = metrics.LATENCY.labels(*labels)
        for seconds in times:
            latency.observe(seconds)
