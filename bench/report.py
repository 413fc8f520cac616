"""One line of the benchmark's output."""

from statistics import median
from typing import NamedTuple

from bench.load import percentile


class Figure(NamedTuple):
    what: str
    value: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = f"{self.target}: {'met' if self.met else 'MISSED'}" if self.target else ""
        return f"  {self.what:<58}{self.value:>26}   {verdict}".rstrip()


def median_and_range(shares: list[float]) -> str:
    return f"{median(shares):.3f} ({min(shares):.3f} to {max(shares):.3f})"


def latency_figure(what: str, seconds: list[float]) -> Figure:
    return Figure(
        f"{what}: median, p99", f"{median(seconds) * 1000:.2f}, {percentile(seconds, 0.99) * 1000:.2f} ms"
    )
