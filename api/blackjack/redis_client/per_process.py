"""Builds an object once in each process, so that a forked child shares no socket or thread."""

import os
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

_process_id = os.getpid()


def _note_fork() -> None:
    global _process_id
    _process_id = os.getpid()


# Asking for the id at each command would cost a system call.
os.register_at_fork(after_in_child=_note_fork)


class Running(Protocol):
    def start(self) -> None: ...
    def close(self) -> None: ...


T = TypeVar("T", bound=Running)


class PerProcess(Generic[T]):
    """Builds and starts one at first use in each process, and so after gevent has patched a worker.

    It holds no lock, since one made before the patching would block every greenlet.
    """

    def __init__(self, build: Callable[[], T]) -> None:
        self._build = build
        self._built: dict[int, T] = {}

    def get(self) -> T:
        running = self._built.get(_process_id)
        if running is None:
            fresh = self._build()
            running = self._built.setdefault(_process_id, fresh)
            if running is fresh:
                fresh.start()
        return running

    def peek(self) -> T | None:
        return self._built.get(_process_id)

    def close(self) -> None:
        running = self._built.pop(_process_id, None)
        if running is not None:
            running.close()
