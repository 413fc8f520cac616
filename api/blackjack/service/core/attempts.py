"""Trying a commit again, a limited number of times, when another commit got there first."""

import random
import time
from collections.abc import Iterator

from blackjack.pacing import BackOff
from blackjack.redis_client import ReplyLost, Unavailable

MOST_ATTEMPTS = 100
BACK_OFF = BackOff(2, 100)
PATIENCE_SECONDS = 1.0


class Attempts:
    """Loop over this to read, decide and commit until it works. It raises `Unavailable` when it runs out."""

    def __init__(self) -> None:
        self.renew()

    def renew(self) -> None:
        """Starts the count again, after a wait or a debit that should not use up the request's attempts."""
        self._started = time.monotonic()
        self._made = 0

    def __iter__(self) -> Iterator[int]:
        while (attempt := self._made) < MOST_ATTEMPTS:
            self._made += 1
            if attempt > 1:
                # The pause is random, so that competing requests stop colliding.
                time.sleep(random.uniform(0, BACK_OFF.after(attempt) / 1000))
            yield attempt
        raise Unavailable("Too many requests are changing the same thing at once.")

    def allow_retry_after(self, error: ReplyLost) -> None:
        """Allows a retry after a lost reply, unless the attempts have taken over `PATIENCE_SECONDS`."""
        if time.monotonic() - self._started > PATIENCE_SECONDS:
            raise error
