"""Trying again, a bounded number of times."""

import random
import time
from collections.abc import Iterator

from blackjack.store.client import ReplyLost, Unavailable

MOST_ATTEMPTS = 100
LONGEST_PAUSE_SECONDS = 0.1
PATIENCE_SECONDS = 1.0


class Attempts:
    """Each turn of the loop is one try at reading, deciding and committing."""

    def __init__(self) -> None:
        self._started = time.monotonic()

    def __iter__(self) -> Iterator[int]:
        for attempt in range(MOST_ATTEMPTS):
            if attempt > 1:
                # Rivals that pause for different times stop colliding.
                time.sleep(random.uniform(0, min(0.001 * 2**attempt, LONGEST_PAUSE_SECONDS)))
            yield attempt
        raise Unavailable("Too many requests are changing the same thing at once.")

    def forgive(self, error: ReplyLost) -> None:
        """A cut connection is worth another try. A Redis that hangs is not: the caller has waited enough."""
        if time.monotonic() - self._started > PATIENCE_SECONDS:
            raise error
