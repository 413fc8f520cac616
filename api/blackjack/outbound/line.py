"""The socket of a call to an operator. It connects only to allowed addresses, and has one deadline.

A socket's own timeout starts again with each byte, so a server that drips could hold a call for ever.
"""

import io
import socket
import ssl
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from ipaddress import ip_address
from typing import TYPE_CHECKING, TypeVar

from urllib3.util import create_urllib3_context, wait_for_read, wait_for_write

from blackjack.outbound.guard import RULE, Address, address_in, may_dial
from blackjack.settings import Network

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MOST_BYTES_READ = 256 * 1024
"""Of one reply, with its headers and framing."""

T = TypeVar("T")


class CallFailed(Exception):
    """No reply came, though the call may have arrived. The message is for the endpoint's owner to read."""


@dataclass
class Call:
    allowed: Sequence[Network]
    deadline: float
    bytes_read: int = 0

    def seconds_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left


current_call: ContextVar[Call] = ContextVar("current_call")
"""A pooled connection serves one call after another, and urllib3 hands it nothing of theirs."""

_lookups: dict[str, Future[list[Address]]] = {}


def dial(host: str, port: int, *, tls: bool) -> "Line":
    call = current_call.get()
    addresses = [each for each in _addresses_of(host, call) if may_dial(each, call.allowed, tls=tls)]
    if not addresses:
        raise CallFailed(f"The host's address may not be called. {RULE}")
    line = Line(_connect(addresses, port, call))
    if tls:
        line.start_tls(host.removesuffix("."))
    return line


def _addresses_of(host: str, call: Call) -> list[Address]:
    """A lookup cannot be cut short, so it has a thread, which all who want that name share."""
    if address := address_in(host):
        return [address]
    fresh: Future[list[Address]] = Future()
    lookup = _lookups.setdefault(host, fresh)
    if lookup is fresh:
        threading.Thread(target=_look_up, args=(host,), daemon=True).start()
    if not (addresses := lookup.result(call.seconds_left())):
        raise CallFailed("The host's name was not found.")
    return addresses


def _look_up(host: str) -> None:
    try:
        found = [ip_address(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, ValueError):
        found = []
    _lookups.pop(host).set_result(found)


def _connect(addresses: Sequence[Address], port: int, call: Call) -> socket.socket:
    """Each but the last gets half of the time left, so that one which is silent leaves some for the next."""
    for address in addresses[:-1]:
        try:
            return _connect_to(address, port, call.seconds_left() / 2)
        except OSError:
            continue
    return _connect_to(addresses[-1], port, call.seconds_left())


def _connect_to(address: Address, port: int, seconds: float) -> socket.socket:
    opened = socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6)
    try:
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        opened.settimeout(seconds)
        opened.connect((str(address), port))
    except BaseException:
        opened.close()
        raise
    opened.setblocking(False)
    return opened


@cache
def _tls_context() -> ssl.SSLContext:
    context = create_urllib3_context()
    context.load_default_certs()
    return context


class Line:
    """As much of a socket as an HTTP connection uses."""

    def __init__(self, opened: socket.socket) -> None:
        self._socket = opened
        self._users = 1
        self.used_at = time.monotonic()

    def start_tls(self, host: str) -> None:
        try:
            secured = _tls_context().wrap_socket(
                self._socket, server_hostname=host, do_handshake_on_connect=False
            )
            self._socket = secured
            self._when_ready(secured.do_handshake, wait_for_read)
        except BaseException:
            self.close()
            raise

    def sendall(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            sent = self._when_ready(partial(self._socket.send, rest), wait_for_write)
            # gevent's TLS socket says 0 where others raise.
            if not sent:
                wait_for_write(self._socket, current_call.get().seconds_left())
            rest = rest[sent:]

    def recv_into(self, buffer: "WriteableBuffer") -> int:
        call = current_call.get()
        count = self._when_ready(partial(self._socket.recv_into, buffer), wait_for_read)
        call.bytes_read += count
        if call.bytes_read > MOST_BYTES_READ:
            raise CallFailed("The reply was too long.")
        self.used_at = time.monotonic()
        return count

    def makefile(self, mode: str) -> io.BufferedReader:
        """As with a socket, it stays open until its files are closed too."""
        self._users += 1
        return io.BufferedReader(_Reader(self))

    def settimeout(self, seconds: float | None) -> None:
        """The call's deadline takes its place."""

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._users -= 1
        if not self._users:
            self._socket.close()

    def _when_ready(self, attempt: Callable[[], T], wait: Callable[[socket.socket, float], bool]) -> T:
        while True:
            seconds = current_call.get().seconds_left()
            try:
                return attempt()
            except ssl.SSLWantReadError:
                wait_for_read(self._socket, seconds)
            except ssl.SSLWantWriteError:
                wait_for_write(self._socket, seconds)
            except BlockingIOError:
                wait(self._socket, seconds)


class _Reader(io.RawIOBase):
    def __init__(self, line: Line) -> None:
        self._line = line

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        return self._line.recv_into(buffer)

    def close(self) -> None:
        if not self.closed:
            self._line.close()
        super().close()
