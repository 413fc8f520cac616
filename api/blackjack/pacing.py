"""Spreading work out: waiting longer after each failure, and taking many things a few at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_MOST_DOUBLINGS = 40


class BackOff(NamedTuple):
    first_ms: int
    longest_ms: int

    def after(self, failures: int) -> int:
        """The wait that follows so many failures in a row, the first being 1."""
        return min(self.first_ms << min(failures - 1, _MOST_DOUBLINGS), self.longest_ms)


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Each is drawn only when it is asked for. Python 3.11 has no `itertools.batched`."""
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])
