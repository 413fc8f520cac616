"""The background job that writes one worker's request log and updates its metrics."""

from collections.abc import Callable, Mapping

from prometheus_client import Gauge

from blackjack.telemetry import metrics
from blackjack.telemetry.journal import Journal

REPORT_SECONDS = 0.2


class Reporter:
    def __init__(self, logged: bool, counted: bool, gauges: Mapping[Gauge, Callable[[], float]]) -> None:
        """`gauges` says how to read each. The library's `set_function` does not work across processes."""
        self.journal = Journal(logged, counted)
        self._gauges = {metrics.WORKERS: lambda: 1, **gauges} if counted else {}

    def report(self) -> None:
        self.journal.flush()
        for gauge, read in self._gauges.items():
            gauge.set(read())
