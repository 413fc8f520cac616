"""Shares one Redis connection among many callers, and sends their commands in batches.

Only the pipeline's own thread (a greenlet under gevent) touches the socket, so a caller that is killed
while it waits cannot leave a reply for the next one. Under gevent that greenlet runs once every ready
request has had its turn, which gathers a batch with no timer.

redis-py's pool takes a connection for each request under way, and cannot send their commands as one batch.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from blackjack.redis_client.combining import ScriptCall, combine
from blackjack.redis_client.link import Link, ReplyLost, TimedOut, Unavailable
from blackjack.redis_client.submission import Handoff, Submission, new_handoff

log = logging.getLogger(__name__)

Queued = TypeVar("Queued", Submission, ScriptCall)
Exchange = Callable[[Link, Sequence[Submission]], list[Any]]


def exchange(link: Link, batch: Sequence[Submission]) -> list[Any]:
    packed = b"".join([submission.packed for submission in batch])
    return link.exchange(packed, sum([submission.count for submission in batch]))


class Pipeline:
    def __init__(self, connect: Callable[[], Link], exchange: Exchange = exchange) -> None:
        self._connect = connect
        self._exchange = exchange
        self._link: Link | None = None
        self._queue: deque[Submission | ScriptCall] = deque()
        # Wakes the pipeline's thread. It holds at most one, and pop() gives that to exactly one caller.
        self._alarms: list[Handoff] = []
        self._redial = False
        self._closed = False

    def start(self) -> None:
        threading.Thread(target=self._serve, name="redis-pipeline", daemon=True).start()

    def submit(self, submission: Queued) -> Queued:
        self._queue.append(submission)
        if self._closed:
            self._refuse_queued_as_closed()
        elif self._alarms:
            self._wake()
        return submission

    def redial(self) -> None:
        """Send the next batch on a new connection."""
        self._redial = True

    def close(self) -> None:
        self._closed = True
        self._wake()

    def _wake(self) -> None:
        try:
            alarm = self._alarms.pop()
        except IndexError:
            return
        alarm.put(None)

    def _sleep(self) -> None:
        alarm = new_handoff()
        self._alarms.append(alarm)
        # Looks again after setting the alarm, or a request made just before would go unnoticed.
        if not self._queue and not self._closed:
            alarm.get()
        self._alarms.clear()

    def _serve(self) -> None:
        while not self._closed:
            if self._queue:
                self._serve_batch()
            else:
                self._sleep()
        self._hang_up()
        self._refuse_queued_as_closed()

    def _serve_batch(self) -> None:
        batch: list[Submission] = []
        try:
            link = self._usable_link()
            batch = self._take_queued()
            replies = self._exchange(link, batch)
        except Exception as error:
            self._hang_up()
            self._fail_after(error, batch)
            return
        start = 0
        for submission in batch:
            end = start + submission.count
            submission.answer(replies[start:end])
            start = end

    def _fail_after(self, error: Exception, sent: list[Submission]) -> None:
        if not isinstance(error, Unavailable):
            log.error("The Redis connection failed unexpectedly.", exc_info=error)
            error = Unavailable(f"The Redis connection failed with {type(error).__name__}.")
        _fail(sent, ReplyLost, str(error))
        # After a timeout the queued commands fail too, or they would wait as long again. After a cut
        # connection they stay queued, and are sent on a new one.
        if not sent or isinstance(error, TimedOut):
            _fail(self._take_queued(), Unavailable if sent else type(error), str(error))

    def _usable_link(self) -> Link:
        if self._link is None or self._redial or not self._link.is_usable():
            self._hang_up()
            self._redial = False
            self._link = self._connect()
        return self._link

    def _hang_up(self) -> None:
        if self._link is not None:
            self._link.close()
            self._link = None

    def _take_queued(self) -> list[Submission]:
        taken: list[Submission | ScriptCall] = []
        try:
            while self._queue:
                taken.append(self._queue.popleft())
        except IndexError:
            pass  # After closing, callers empty the queue too.
        return combine(taken)

    def _refuse_queued_as_closed(self) -> None:
        _fail(self._take_queued(), Unavailable, "The Redis client was closed.")


def _fail(submissions: list[Submission], kind: type[Unavailable], message: str) -> None:
    for submission in submissions:
        # Each caller gets its own exception, since raising one writes a traceback into it.
        submission.answer([kind(message)] * submission.count)
