"""The drain: serving on after SIGTERM with `/readyz` failing, so a load balancer can move traffic away."""

import mmap
import time
from typing import Any

import gevent

_SERVING, _DRAINING, _OVER = range(3)
LOOK_SECONDS = 0.2


class Drain:
    """The state is in memory that the master shares with its workers, so all see a change at once."""

    def __init__(self, seconds: int) -> None:
        self.seconds = seconds
        self._state = mmap.mmap(-1, 1)
        self._ends_at = float("inf")

    def begin(self) -> None:
        if not self.has_begun():
            self._state[0] = _DRAINING
            self._ends_at = time.monotonic() + self.seconds

    def end(self) -> None:
        self._state[0] = _OVER

    def has_begun(self) -> bool:
        return self._state[0] != _SERVING

    def is_due_to_end(self) -> bool:
        """Only the master knows this."""
        return time.monotonic() >= self._ends_at

    def wait_until_over(self) -> None:
        """For a worker that got SIGTERM. systemd sends it to every process, which must not end the drain."""
        if self.seconds and not self.has_begun():
            # The master may get its signal a moment after this worker.
            gevent.sleep(LOOK_SECONDS)
        while self._state[0] == _DRAINING:
            gevent.sleep(LOOK_SECONDS)

    def close_after_answer(self, _worker: Any, request: Any) -> None:
        """The `pre_request` hook. A client that kept its connection could send on it just as it closes."""
        if self.has_begun():
            request.force_close()
