"""Limits how many requests and streams a player with a token may have open at once on this worker.

Requests and streams are counted separately, in two lanes, so that open streams never block a move.
"""

import threading
import time
from collections.abc import Generator
from typing import Literal, TypeAlias, TypeVar, cast

from blackjack.service.access.rate_limits import RateLimits
from blackjack.service.core.caller import Caller
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.settings import Settings
from blackjack.store.keys import Book

T = TypeVar("T")

Lane: TypeAlias = Literal["requests", "streams"]
_Holder: TypeAlias = tuple[Lane | Literal["refusals"], Book, str]

UNPACED = 4
GAP_SECONDS = 0.005
LONGEST_QUEUE_SECONDS = 5.0


class InFlight:
    def __init__(self, settings: Settings, rate_limits: RateLimits) -> None:
        self._rate_limits = rate_limits
        self._lanes: dict[Lane, tuple[int, str]] = {
            "requests": (settings.requests_in_flight, "requests under way. Wait for an answer"),
            "streams": (settings.streams_per_player, "streams and long polls open. Close one"),
        }
        self._counts: dict[_Holder, int] = {}
        self._gates: dict[_Holder, threading.Lock] = {}
        self._counting = threading.Lock()

    def admit(self, lane: Lane, caller: Caller) -> "Ticket":
        """Counts a new request in its lane, and against the rate limit. API keys are not limited."""
        ticket = Ticket(self, None)
        if caller.token:
            try:
                ticket = self.enter(lane, caller)
                self._rate_limits.charge(caller.book, caller.token.player)
            except ServiceRefusal:
                ticket.leave()
                self._queue_refusal(("refusals", caller.book, caller.token.player))
                raise
            self._pace((lane, caller.book, caller.token.player), UNPACED)
        return ticket

    def enter(self, lane: Lane, caller: Caller) -> "Ticket":
        """Takes a place in the caller's lane, or refuses if the lane is full."""
        most, words = self._lanes[lane]
        if caller.token is None or not most:
            return Ticket(self, None)
        holder = (lane, caller.book, caller.token.player)
        with self._counting:
            count = self._counts.get(holder, 0)
            if count >= most:
                raise ServiceRefusal("rate_limited", f"A player may have {most} {words}, and try again.")
            self._counts[holder] = count + 1
        return Ticket(self, holder)

    def _queue_refusal(self, holder: _Holder) -> None:
        """Delays a refusal as `_pace` delays a request, because refusals use the worker's time too."""
        with self._counting:
            self._counts[holder] = self._counts.get(holder, 0) + 1
        try:
            # Every refusal is delayed. One that was not would end before the next came, so no queue would
            # form.
            self._pace(holder, unpaced=0)
        finally:
            self._leave(holder)

    def _pace(self, holder: _Holder, unpaced: int) -> None:
        """Delays a player's request briefly if they have more than `unpaced` under way.

        The worker serves connections in turn, so a player could otherwise get more of its time by opening
        more. The delays run one after another: if they overlapped, all would be over by a busy worker's next
        turn.
        """
        if self._counts.get(holder, 0) > unpaced:
            gate = self._gates.setdefault(holder, threading.Lock())
            if gate.acquire(timeout=LONGEST_QUEUE_SECONDS):
                try:
                    time.sleep(GAP_SECONDS)
                finally:
                    gate.release()

    def _leave(self, holder: _Holder) -> None:
        with self._counting:
            if left := self._counts.pop(holder) - 1:
                self._counts[holder] = left
            else:
                self._gates.pop(holder, None)


class Ticket:
    """One request's place in a lane. To change lanes, enter the other and then leave this."""

    __slots__ = ("_holder", "_in_flight")

    def __init__(self, in_flight: InFlight, holder: _Holder | None) -> None:
        self._in_flight = in_flight
        self._holder = holder

    def leave(self) -> None:
        """Gives up the place. Calling it again does nothing."""
        holder, self._holder = self._holder, None
        if holder:
            self._in_flight._leave(holder)

    def pass_to(self, stream: Generator[T, None, None]) -> Generator[T, None, None]:
        """Keeps the place until the stream ends, for a response that outlasts its request."""
        holding = Ticket(self._in_flight, self._holder)._held_during(stream)
        self._holder = None
        # Start the generator now. One that never started, as when the headers cannot be sent, would skip its
        # `finally`.
        next(holding)
        return cast(Generator[T, None, None], holding)

    def _held_during(self, stream: Generator[T, None, None]) -> Generator[T | None, None, None]:
        try:
            yield None
            yield from stream
        finally:
            self.leave()
