"""A load generator light enough that the server is what gets measured.

Each connection is kept alive and runs a script: a generator that yields a request and is sent its answer.
"""

import selectors
import socket
import time
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import TypeAlias

Script: TypeAlias = Generator[bytes, tuple[int, bytes], None]
PATIENCE_SECONDS = 60


@dataclass
class Run:
    seconds: float = 0
    latencies: list[float] = field(default_factory=list)
    statuses: Counter[int] = field(default_factory=Counter)

    @property
    def requests(self) -> int:
        return len(self.latencies)

    @property
    def rate(self) -> float:
        return self.requests / self.seconds

    @property
    def p99(self) -> float:
        return percentile(self.latencies, 0.99)


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[int(share * (len(values) - 1))]


def request(method: str, path: str, headers: str = "", body: str = "") -> bytes:
    """Each of `headers` ends with its CRLF."""
    head = f"{method} {path} HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json\r\n{headers}"
    return f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode()


class Connection:
    def __init__(self, port: int, script: Script) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.settimeout(None)
        self.sent_at = 0.0
        self._script = script
        self._received = b""
        self._next: bytes | None = next(script, None)

    def send(self) -> bool:
        """False if the script has ended."""
        if self._next is None:
            return False
        self.sent_at = time.perf_counter()
        self.socket.sendall(self._next)
        return True

    def receive(self, run: Run) -> bool:
        """True once the answer is whole."""
        data = self.socket.recv(1 << 20)
        if not data:
            raise ConnectionError("The server closed a connection.")
        self._received += data
        head, blank_line, body = self._received.partition(b"\r\n\r\n")
        if not blank_line or len(body) < int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0]):
            return False
        run.latencies.append(time.perf_counter() - self.sent_at)
        status, self._received = int(head[9:12]), b""
        run.statuses[status] += 1
        try:
            self._next = self._script.send((status, body))
        except StopIteration:
            self._next = None
        return True


class Crowd:
    """Scripts that run side by side, each on its own connection, and can be stopped and resumed."""

    def __init__(self, port: int, scripts: Iterable[Script]) -> None:
        self._connections = [Connection(port, script) for script in scripts]

    def play(self, run: Run, seconds: float) -> None:
        """Adds to `run` until the scripts end, or the time is up and every request has been answered."""
        with selectors.DefaultSelector() as selector:
            started = time.perf_counter()
            for connection in self._connections:
                if connection.send():
                    selector.register(connection.socket, selectors.EVENT_READ, connection)
            while selector.get_map():
                ready = selector.select(PATIENCE_SECONDS)
                if not ready:
                    raise TimeoutError("The server stopped answering.")
                for key, _ in ready:
                    if key.data.receive(run) and not (
                        time.perf_counter() - started < seconds and key.data.send()
                    ):
                        selector.unregister(key.fileobj)
            run.seconds += time.perf_counter() - started

    def close(self) -> None:
        for connection in self._connections:
            connection.socket.close()


def drive(port: int, scripts: Iterable[Script], seconds: float) -> Run:
    """Runs the scripts side by side, until they end or the time is up."""
    run = Run()
    with closing(Crowd(port, scripts)) as crowd:
        crowd.play(run, seconds)
    return run
