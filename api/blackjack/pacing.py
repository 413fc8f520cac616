"""Spreading work out: waiting longer after each failure, and taking many things a few at a time."""

import random
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_MOST_DOUBLINGS = 40


class BackOff(NamedTuple):
    first_ms: int
    longest_ms: int
    longest_asked_ms: int = 0
    """A longer `Retry-After` counts as this, so that one mistaken header cannot stop the work for days."""

    def after(self, failures: int, asked_ms: int = 0) -> int:
        """The wait that follows so many failures in a row, the first being 1. It has jitter.

        `asked_ms` is the other side's `Retry-After`. Jitter only lengthens that, so no retry comes early.
        """
        doubled = min(self.first_ms << min(failures - 1, _MOST_DOUBLINGS), self.longest_ms)
        asked = min(asked_ms, self.longest_asked_ms)
        return round(max(with_jitter(doubled), random.uniform(asked, 1.1 * asked)))


def with_jitter(wait: float) -> float:
    """Between half of the wait and all of it, so that callers who failed together do not retry together."""
    return random.uniform(wait / 2, wait)


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Each is drawn only when it is asked for. Python 3.11 has no `itertools.batched`."""
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])
