"""What one server's workers have counted together, kept in a file that they inherit and that has no name.

Counts outlive the worker that made them, and nothing is left behind, however the server ends.
"""

import fcntl
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

import msgspec

Series: TypeAlias = tuple[str, ...]
"""A metric's name, and then the value of each label."""

_HEADER_BYTES = 8


class Totals(msgspec.Struct):
    counts: dict[Series, float] = {}
    readings: dict[int, dict[str, float]] = {}
    """Each worker's gauges, by its process id."""


class SharedTotals:
    """Build it before the fork."""

    def __init__(self) -> None:
        folder = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 - It lasts as long as the process.

    @contextmanager
    def changing(self) -> Iterator[Totals | None]:
        """None while another worker has them: waiting for the lock would hold up every request here."""
        descriptor = self._file.fileno()
        try:
            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            yield None
            return
        try:
            totals = _read(descriptor)
            totals.readings = {pid: gauges for pid, gauges in totals.readings.items() if _is_alive(pid)}
            yield totals
            body = msgspec.msgpack.encode(totals)
            os.pwrite(descriptor, len(body).to_bytes(4) + zlib.crc32(body).to_bytes(4) + body, 0)
        finally:
            fcntl.lockf(descriptor, fcntl.LOCK_UN)


def _read(descriptor: int) -> Totals:
    header = os.pread(descriptor, _HEADER_BYTES, 0)
    body = os.pread(descriptor, int.from_bytes(header[:4]), _HEADER_BYTES)
    # After a worker was killed halfway through a write the counts start again, which Prometheus allows for.
    if not body or zlib.crc32(body) != int.from_bytes(header[4:]):
        return Totals()
    return msgspec.msgpack.decode(body, type=Totals)


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
