"""Serving on for a while after SIGTERM with `/readyz` failing, so that a load balancer can move traffic away.

It uses only gunicorn's public hooks.
"""

import mmap
import signal
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeAlias, cast

import gevent

Handler: TypeAlias = Callable[[int, FrameType | None], None]

_SERVING, _DRAINING, _STOPPING = range(3)
LOOK_SECONDS = 0.2


class Drain:
    """The master makes it before it forks, so every worker sees the same state at the same moment."""

    def __init__(self, seconds: int) -> None:
        self._seconds = seconds
        self._state = mmap.mmap(-1, 1)

    def hooks(self) -> dict[str, object]:
        """gunicorn's settings, by name. With no time to drain there are none, and SIGTERM stops at once."""
        if not self._seconds:
            return {}
        return {
            "when_ready": self._prepare_master,
            "post_worker_init": self._prepare_worker,
            "pre_request": self._close_after_answer,
        }

    def has_begun(self) -> bool:
        return self._state[0] != _SERVING

    def _prepare_master(self, _master: Any) -> None:
        """gunicorn hears of the SIGTERM only when the time is up. Until then it replaces dead workers."""
        stop = cast(Handler, signal.getsignal(signal.SIGTERM))

        def begin(_signal: int, _frame: FrameType | None) -> None:
            if not self.has_begun():
                self._state[0] = _DRAINING
                signal.alarm(self._seconds)

        def end(number: int, frame: FrameType | None) -> None:
            self._state[0] = _STOPPING
            stop(signal.SIGTERM if number == signal.SIGALRM else number, frame)

        signal.signal(signal.SIGTERM, begin)
        signal.signal(signal.SIGALRM, end)
        # Someone who presses Ctrl-C is not kept waiting for a load balancer.
        signal.signal(signal.SIGINT, end)

    def _prepare_worker(self, worker: Any) -> None:
        """systemd sends SIGTERM to the workers as well as to the master, and that must not end the drain."""
        if service := worker.wsgi.extensions.get("blackjack"):
            service.is_draining = self.has_begun
        stop = cast(Handler, signal.getsignal(signal.SIGTERM))

        def stop_after_any_drain() -> None:
            # The master may be signalled a moment after this worker.
            if not self.has_begun():
                gevent.sleep(LOOK_SECONDS)
            while self._state[0] == _DRAINING:
                gevent.sleep(LOOK_SECONDS)
            stop(signal.SIGTERM, None)

        signal.signal(signal.SIGTERM, lambda *_: gevent.spawn(stop_after_any_drain))

    def _close_after_answer(self, _worker: Any, request: Any) -> None:
        """A client that kept its connection would send on it just as the server closes it."""
        if self.has_begun():
            request.force_close()
