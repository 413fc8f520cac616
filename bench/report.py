"""One line of the benchmark's output."""

from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    value: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = f"{self.target}: {'met' if self.met else 'MISSED'}" if self.target else ""
        return f"  {self.what:<58}{self.value:>26}   {verdict}".rstrip()
