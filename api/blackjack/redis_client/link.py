"""One open connection, and how it fails. The socket is ours, since redis-py does not hand out its own."""

import socket
import ssl
import time
from contextlib import suppress
from typing import Any, cast

import hiredis
from redis.exceptions import ResponseError

from blackjack.redis_client.dial import dial
from blackjack.redis_client.url import Access, Node

Command = tuple[bytes | str | int, ...]

_READ_BYTES = 65536


class Unavailable(Exception):
    """Redis cannot serve now. The message is one line and never holds a password."""


class ReplyLost(Unavailable):
    """The command was sent and may have run."""


class Unconfirmed(ReplyLost):
    """The command ran, but the replicas are not known to have it."""


class NotPrimary(Unavailable):
    """The node is a replica now, so the command was not sent to it."""


class Full(Unavailable):
    """The node is at maxmemory, and refused the command."""


class DiskFailed(Unavailable):
    """The node cannot write to its disk, and refused the command."""


class TimedOut(ReplyLost):
    """The node was silent for the whole timeout."""


def refusal_of(node: Node, reason: str) -> Unavailable:
    """For an error reply that is about the node, and not the command."""
    match reason.partition(" ")[0]:
        case "OOM":
            return Full(f"Redis at {node} is full: {reason}")
        case "MISCONF":
            return DiskFailed(f"Redis at {node} cannot write to its disk: {reason}")
        case "READONLY":
            return Unavailable(f"Redis at {node} is a read-only replica, not the primary: {reason}")
    return Unavailable(f"Redis at {node} cannot serve now: {reason}")


def pack(command: Command) -> bytes:
    return cast(bytes, hiredis.pack_command(command))  # type: ignore[arg-type]


class Link:
    """For one thread at a time. After any failure it is only good for closing."""

    def __init__(self, node: Node, access: Access, timeout_seconds: float, *, primary_only: bool = False):
        self.node = node
        self._password = access.password
        self._timeout_seconds = timeout_seconds
        self._reader = hiredis.Reader(replyError=ResponseError)
        try:
            self._socket = dial(node, access.tls, timeout_seconds)
            try:
                self._log_in(access)
                # Finds a refusal at the door (no password, too many clients) before a command is at stake.
                greeting = self._ask(("HELLO", 2) if primary_only else ("PING",))
            except BaseException:
                self.close()
                raise
        except (ResponseError, hiredis.HiredisError, OSError, ValueError) as error:
            if str(error).startswith("MISCONF "):
                raise refusal_of(node, self._explain(error)) from None
            raise Unavailable(f"Cannot connect to Redis at {node}: {self._explain(error)}") from None
        if primary_only and greeting[greeting.index(b"role") + 1] != b"master":
            self.close()
            raise NotPrimary(f"Redis at {node} is a replica, not the primary.")

    def exchange(self, packed: bytes, count: int, extra_seconds: float = 0) -> list[Any]:
        """Send commands and read `count` replies. An error reply is returned, as a ResponseError."""
        deadline = time.monotonic() + self._timeout_seconds + extra_seconds
        self.send(packed)
        replies: list[Any] = []
        while len(replies) < count:
            try:
                self._socket.settimeout(max(deadline - time.monotonic(), 0.001))
                self._receive(replies)
            except TimeoutError as error:
                # If it was this process that stalled, the replies are there to be read.
                if not (late := self.arrived()):
                    raise self._lost(error) from None
                replies += late
            except (OSError, hiredis.HiredisError) as error:
                raise self._lost(error) from None
        return replies

    def send(self, packed: bytes) -> None:
        try:
            self._socket.settimeout(self._timeout_seconds)
            self._socket.sendall(packed)
        except OSError as error:
            raise self._lost(error) from None

    def arrived(self) -> list[Any]:
        """Whatever has come in, without waiting."""
        replies: list[Any] = []
        try:
            self._socket.settimeout(0)
            # One read takes a whole TLS record, so none stays hidden from a selector.
            self._receive(replies)
        except (BlockingIOError, ssl.SSLWantReadError):
            pass
        except (OSError, hiredis.HiredisError) as error:
            raise self._lost(error) from None
        return replies

    def is_usable(self) -> bool:
        """Whether an idle connection is still open, as far as can be told without sending."""
        try:
            return not self.arrived()
        except ReplyLost:
            return False

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        # Closing alone would not hang up while a forked child holds a copy.
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def _log_in(self, access: Access) -> None:
        if access.username:
            self._ask(("AUTH", access.username, access.password or ""))
        elif access.password:
            self._ask(("AUTH", access.password))
        if access.db:
            self._ask(("SELECT", access.db))

    def _ask(self, command: Command) -> Any:
        self._socket.sendall(pack(command))
        replies: list[Any] = []
        while not replies:
            self._receive(replies)
        if isinstance(replies[0], ResponseError):
            raise replies[0]
        return replies[0]

    def _receive(self, replies: list[Any]) -> None:
        data = self._socket.recv(_READ_BYTES)
        if not data:
            raise ConnectionError("the connection was closed")
        reader = self._reader
        reader.feed(data)
        while (reply := reader.gets()) is not False:
            replies.append(reply)

    def _lost(self, error: Exception) -> ReplyLost:
        kind = TimedOut if isinstance(error, TimeoutError) else ReplyLost
        return kind(f"No reply from Redis at {self.node}: {self._explain(error)}")

    def _explain(self, error: Exception) -> str:
        # A server that does not know AUTH quotes its arguments back.
        text = str(error).partition(", with args beginning with")[0]
        if self._password:
            text = text.replace(self._password, "***")
        return " ".join(text.split()).rstrip(".") + "."
