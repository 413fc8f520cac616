"""What a caller hands to a pipeline, and how the replies get back to it."""

import threading
from typing import Any

from gevent.hub import Waiter
from gevent.monkey import is_module_patched


class ThreadHandoff:
    """One value passed to one waiter."""

    __slots__ = ("_empty", "_value")

    def __init__(self) -> None:
        self._empty = threading.Lock()
        self._empty.acquire()

    def put(self, value: Any) -> None:
        self._value = value
        self._empty.release()

    def get(self) -> Any:
        self._empty.acquire()
        return self._value


class GreenletHandoff:
    """The same for greenlets on the worker's own thread. It costs less CPU than a patched lock."""

    __slots__ = ("_waiter", "get")

    def __init__(self) -> None:
        self._waiter: Waiter[Any] = Waiter()
        self.get = self._waiter.get

    def put(self, value: Any) -> None:
        self._waiter.hub.loop.run_callback(self._waiter.switch, value)


Handoff = ThreadHandoff | GreenletHandoff


def new_handoff() -> Handoff:
    return GreenletHandoff() if is_module_patched("threading") else ThreadHandoff()


class Submission:
    """Packed commands that stay together, and then one reply for each: a value or an exception."""

    __slots__ = ("count", "fence", "packed", "replies")

    def __init__(self, packed: bytes, count: int = 1, fence: tuple[bytes, ...] = ()) -> None:
        self.packed = packed
        self.count = count
        self.fence = fence
        # The pipeline's timeout bounds the wait for these, which saves a timer for each command.
        self.replies = new_handoff()

    def answer(self, replies: list[Any]) -> None:
        self.replies.put(replies)
