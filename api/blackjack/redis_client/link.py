"""One open connection to Redis, made by redis-py's `Connection`, and the errors that it can end in."""

import time
from collections.abc import Callable
from typing import Any, cast

import hiredis
from redis import Connection, SSLConnection, UnixDomainSocketConnection, exceptions
from redis.exceptions import RedisError, ResponseError

from blackjack.redis_client.url import Access, Node

Command = tuple[bytes | str | int, ...]

# A connection that replied this recently is taken to be open, because checking costs as much as a command.
_JUST_HEARD_SECONDS = 0.0005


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
    """The exception for an error reply that is about the node's state, and not about the command."""
    match reason.partition(" ")[0]:
        case "OOM":
            return Full(f"Redis at {node} is full: {reason}")
        case "MISCONF":
            return DiskFailed(f"Redis at {node} cannot write to its disk: {reason}")
        case "READONLY":
            return Unavailable(f"Redis at {node} is a read-only replica, not the primary: {reason}")
    return Unavailable(f"Redis at {node} cannot serve now: {reason}")


pack = cast(Callable[[Command], bytes], hiredis.pack_command)


class Link:
    """For one thread at a time. After any failure it is only good for closing."""

    def __init__(self, node: Node, access: Access, timeout_seconds: float, *, primary_only: bool = False):
        self.node = node
        self._password = access.password
        self._timeout_seconds = timeout_seconds
        self._heard_at = 0.0
        self._connection = _new_connection(node, access, timeout_seconds)
        try:
            self._connection.connect()
            # If Redis refuses this client (no password, too many clients), find out before a real command.
            self._connection.send_command(*(("HELLO", 2) if primary_only else ("PING",)))
            greeting = self._connection.read_response()
        except (RedisError, OSError, ValueError) as error:
            self.close()
            reason = self._explain(error)
            if reason.startswith("MISCONF "):
                raise refusal_of(node, reason) from None
            raise Unavailable(f"Cannot connect to Redis at {node}: {reason}") from None
        if primary_only and greeting[greeting.index(b"role") + 1] != b"master":
            self.close()
            raise NotPrimary(f"Redis at {node} is a replica, not the primary.")

    def exchange(self, packed: bytes, count: int, extra_seconds: float = 0) -> list[Any]:
        """Send commands and read `count` replies. An error reply is returned, as a ResponseError."""
        deadline = time.monotonic() + self._timeout_seconds + extra_seconds
        self.send(packed)
        replies: list[Any] = []
        read = self._connection.read_response
        now = time.monotonic()
        for _ in range(count):
            # This is `receive`, written out because it runs for every command.
            try:
                replies.append(read(timeout=max(deadline - now, 0), disconnect_on_error=False))
            except RedisError as error:
                replies.append(self._reply_after(error))
            now = time.monotonic()
        self._heard_at = now
        return replies

    def send(self, packed: bytes) -> None:
        # redis-py would quietly connect again, perhaps to a node that is no longer the primary.
        if not self._connection.is_connected:
            raise self._lost(ConnectionError("the connection was closed"))
        try:
            self._connection.send_packed_command((packed,), check_health=False)
        except RedisError as error:
            raise self._lost(error) from None

    def receive(self, seconds: float) -> Any:
        """The next reply, or TimedOut if it does not come in time."""
        try:
            return self._connection.read_response(timeout=seconds, disconnect_on_error=False)
        except RedisError as error:
            return self._reply_after(error)

    def wait_for_reply(self, seconds: float) -> bool:
        """Whether there is something to receive. It reads nothing, so another thread may send meanwhile."""
        try:
            return not self._connection.is_connected or bool(self._connection.can_read(seconds))
        except RedisError as error:
            raise self._lost(error) from None

    def is_usable(self) -> bool:
        """Whether an idle connection is still open, as far as can be told without sending."""
        if not self._connection.is_connected:
            return False
        if time.monotonic() - self._heard_at < _JUST_HEARD_SECONDS:
            return True
        try:
            self._connection.read_response(timeout=0, disconnect_on_error=False)
        except RedisError as error:
            return isinstance(error, exceptions.TimeoutError)
        return False

    def close(self) -> None:
        self._connection.disconnect()

    def _reply_after(self, error: RedisError) -> Any:
        """The reply that a failed read stands for. Raises ReplyLost if there is none."""
        if isinstance(error, exceptions.TimeoutError):
            # If it was this process that stalled, the reply has arrived in the meantime.
            try:
                return self._connection.read_response(timeout=0, disconnect_on_error=False)
            except RedisError as second_error:
                error = second_error
        # redis-py raises some error replies, such as LOADING, as if the connection had failed.
        if isinstance(error, ResponseError) or error.status_code:
            return error_reply(error)
        raise self._lost(error) from None

    def _lost(self, error: Exception) -> ReplyLost:
        if isinstance(error, exceptions.TimeoutError):
            return TimedOut(f"No reply from Redis at {self.node}: timed out.")
        return ReplyLost(f"No reply from Redis at {self.node}: {self._explain(error)}")

    def _explain(self, error: Exception) -> str:
        # A server that does not know AUTH quotes its arguments back.
        text = _text_of(error).partition(", with args beginning with")[0]
        if self._password:
            text = text.replace(self._password, "***")
        return " ".join(text.split()).rstrip(".") + "."


def _new_connection(node: Node, access: Access, timeout_seconds: float) -> Any:
    options: dict[str, Any] = {
        "username": access.username,
        "password": access.password,
        "db": access.db,
        "socket_timeout": timeout_seconds,
        "socket_connect_timeout": timeout_seconds,
        "protocol": 2,
        # Otherwise redis-py sends CLIENT SETINFO, which the service's Redis user need not be allowed.
        "driver_info": None,
    }
    kind: Any = Connection if access.tls is None else SSLConnection
    if node.port is None:
        kind, options["path"] = UnixDomainSocketConnection, node.host
    else:
        options |= {"host": node.host, "port": node.port, "socket_keepalive": True}
    return kind(**options, **(access.tls or {}))


def error_reply(error: Exception) -> ResponseError:
    """An error that redis-py parsed, as a plain ResponseError with the whole text that Redis sent."""
    return ResponseError(_text_of(error))


def _text_of(error: Exception) -> str:
    """An error reply as Redis sent it. redis-py takes the code off the front of those that it knows."""
    text, code = str(error), getattr(error, "status_code", None)
    return f"{code} {text}" if code and text.partition(" ")[0] != code else text
