"""Running one-off jobs in the background, with a limit on how many run at once.

Each job has a daemon thread, which is a greenlet under gevent. `ThreadPoolExecutor` does not fit: it queues
without limit, and a job that hangs would keep the process from exiting.
"""

import math
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import TypeVar

from blackjack.service.jobs.runner import run_logging_faults

T = TypeVar("T")


def start_job(work: Callable[[], T], description: str) -> Future[T | None]:
    """Starts a job that no limit applies to. If it fails, the fault is logged and the result is None."""
    future: Future[T | None] = Future()

    def run() -> None:
        result = None
        try:
            result = run_logging_faults(work, description)
        finally:
            future.set_result(result)

    threading.Thread(target=run, daemon=True).start()
    return future


class JobPool:
    """Refuses a job that it has no room for, and queues none: the work is still due, and is found again.

    The limit for each group keeps one slow group, such as a wallet that hangs, from filling the whole pool.
    """

    def __init__(self, most: float = math.inf, most_in_a_group: float = math.inf) -> None:
        self._most = most
        self._most_in_a_group = most_in_a_group
        self._groups: dict[Hashable, dict[Hashable, Future[None]]] = {}
        """The jobs that are running, by group and then by key."""
        self._count = 0
        self._lock = threading.Lock()

    def start(
        self, work: Callable[[], None], description: str, *, group: Hashable = None, key: Hashable = None
    ) -> Future[None] | None:
        """Returns None if there is no room. If the group is running a job with this key, returns that job."""
        key = object() if key is None else key

        def run() -> None:
            try:
                work()
            finally:
                self._remove(group, key)

        with self._lock:
            running = self._groups.get(group, {})
            if key not in running:
                if self._count >= self._most or len(running) >= self._most_in_a_group:
                    return None
                running[key] = start_job(run, description)
                self._groups[group] = running
                self._count += 1
            return running[key]

    def is_running(self, key: Hashable, group: Hashable = None) -> bool:
        return key in self._groups.get(group, ())

    def _remove(self, group: Hashable, key: Hashable) -> None:
        with self._lock:
            self._count -= 1
            del self._groups[group][key]
            if not self._groups[group]:
                del self._groups[group]
