"""Repeating background jobs, each in a thread of its own, until the process stops."""

import logging
import os
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from blackjack.redis_client import Unavailable
from blackjack.telemetry import metrics

log = logging.getLogger(__name__)

T = TypeVar("T")


class Job(NamedTuple):
    pause_seconds: float
    work: Callable[[], bool | None]
    """Returns True if there is more to do, and is then called again without a pause."""
    finish: Callable[[], None] | None = None
    """Called after the job's last run."""


class JobRunner:
    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs
        self._stopping = threading.Event()

    def start(self) -> None:
        for job in self._jobs:
            threading.Thread(target=self._repeat, args=(job,), daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _repeat(self, job: Job) -> None:
        more, process = None, os.getpid()
        # Under gevent a forked child inherits this greenlet. It ends there, as the child starts its own jobs.
        while not self._stopping.wait(0 if more else job.pause_seconds) and os.getpid() == process:
            more = run_logging_faults(job.work)
        if job.finish and os.getpid() == process:
            job.finish()


def run_logging_faults(work: Callable[[], T], description: str = "A background job") -> T | None:
    """Returns None if the work fails. An outage of Redis is not logged here, because requests report it."""
    try:
        return work()
    except Unavailable:
        return None
    except Exception:
        metrics.JOB_FAILURES.inc()
        log.exception("%s failed", description)
        return None
