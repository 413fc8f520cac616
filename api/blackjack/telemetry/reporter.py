"""The background work of logs and metrics, for one worker."""

import time
from collections.abc import Callable

from blackjack.telemetry import metrics
from blackjack.telemetry.journal import Journal
from blackjack.telemetry.totals import Totals

REPORT_SECONDS = 0.2
_LOCK_PAUSE_SECONDS = 0.002
_LOCK_TRIES = 1000


class Reporter:
    def __init__(self, logged: bool, counted: bool, read: Callable[[], dict[metrics.Gauge, float]]) -> None:
        self.journal = Journal(logged, counted)
        self._counted = counted
        self._read = read

    def report(self) -> None:
        if self._counted:
            self.totals()
        else:
            self.journal.flush()

    def totals(self) -> Totals:
        """Of all the server's workers."""
        self.journal.flush()
        for _ in range(_LOCK_TRIES):
            if totals := metrics.publish({metrics.WORKERS: 1, **self._read()}):
                return totals
            time.sleep(_LOCK_PAUSE_SECONDS)
        raise TimeoutError("Another worker is keeping the metrics to itself")
