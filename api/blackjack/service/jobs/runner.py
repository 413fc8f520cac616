"""Running chores in the background, each again and again."""

import logging
import os
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

from blackjack.redis_client import Unavailable
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)


class Job(NamedTuple):
    pause_seconds: float
    work: Callable[[], bool | None]
    """If it returns True it has more to do, and runs again at once."""
    finish: Callable[[], None] | None = None
    """Called after its last run."""


class JobRunner:
    def __init__(self, chores: Sequence[Job]) -> None:
        self._jobs = chores
        self._stopping = threading.Event()

    def start(self) -> None:
        for job in self._jobs:
            threading.Thread(target=self._repeat, args=(job,), daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _repeat(self, job: Job) -> None:
        more, process = None, os.getpid()
        # Under gevent a fork keeps this greenlet, and the new process runs chores of its own.
        while not self._stopping.wait(0 if more else job.pause_seconds) and os.getpid() == process:
            more = None
            try:
                more = job.work()
            except Unavailable:
                continue  # Requests report the outage.
            except Exception:
                metrics.JOB_FAILURES.inc()
                log.exception("A background chore failed")
        if job.finish and os.getpid() == process:
            job.finish()
