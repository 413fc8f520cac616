"""Stops one client from holding a worker, whether it sends too slowly, never stops sending or stops reading.

gunicorn limits the size of a request's headers, and the time that they take. This module limits the rest.
gevent switches greenlets only when a socket would block, so a connection that always has data waiting is
made to give way to the others.
"""

import io
import os
import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from weakref import WeakSet
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import gevent

from blackjack.settings import Settings

# Keys in the WSGI environment. `web/event_stream.py` calls the function that is under the last one.
_SOCKET = "gunicorn.socket"
_EXCHANGE = "blackjack.exchange"
_WATCH_FOR_HANG_UP = "blackjack.watch_for_hang_up"

_BYTES_A_TURN = 65_536
# Chunks can be one byte each, and then take far longer to parse than a plain body.
_CHUNKED_BYTES_A_TURN = 512
# Each chunk can also have 8 KiB of extensions to parse, so the clock is checked after every few bytes.
_CHUNKED_BYTES_A_READ = 16
_CHUNKED_SECONDS_A_TURN = 0.0002
_READABLE = 1


class Clients:
    """One worker's clients. `serve` wraps the app, and `after_request` is gunicorn's `post_request` hook."""

    def __init__(self, settings: Settings) -> None:
        self.requests_under_way = 0
        self._timeout_seconds = settings.client_timeout_ms / 1000
        self._idle_seconds = settings.idle_timeout_seconds
        self._idle: WeakSet[socket.socket] = WeakSet()

    def serve(self, app: WSGIApplication, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        connection = environ[_SOCKET]
        self._idle.discard(connection)
        # The socket's timeout limits each write of the response.
        connection.settimeout(self._timeout_seconds)
        exchange = environ[_EXCHANGE] = Exchange(environ, self._timeout_seconds)
        environ["wsgi.input"] = exchange
        environ[_WATCH_FOR_HANG_UP] = exchange.watch_for_hang_up
        self.requests_under_way += 1
        return app(environ, start)

    def after_request(self, _worker: Any, request: Any, environ: WSGIEnvironment) -> None:
        if _EXCHANGE not in environ:  # gunicorn refused the request before it reached the app.
            return
        try:
            if not environ[_EXCHANGE].finish():
                request.force_close()
        finally:
            self.requests_under_way -= 1
        environ[_SOCKET].settimeout(self._idle_seconds)
        self._idle.add(environ[_SOCKET])
        _give_way()

    def close_idle_connections(self) -> None:
        for connection in self._idle:
            # On the socket itself, gevent would raise an error in the greenlet that is reading from it.
            with suppress(OSError), connection.dup() as copy:
                copy.shutdown(socket.SHUT_RD)
        self._idle.clear()


class Exchange(io.RawIOBase):
    """All that a client sends during one request: the body, and perhaps a hang-up during the response."""

    __slots__ = ("_body", "_deadline", "_failed", "_fileno", "_has_read", "_unread", "_watcher")

    def __init__(self, environ: WSGIEnvironment, timeout_seconds: float) -> None:
        self._body = environ["wsgi.input"]
        self._fileno = environ[_SOCKET].fileno()
        # The whole body has one deadline. With a limit on each read, a byte at a time could go on for ever.
        self._deadline = time.monotonic() + timeout_seconds
        # The number of bytes left in the body, or None until a chunked body has ended.
        self._unread: int | None = None
        if "chunked" not in environ.get("HTTP_TRANSFER_ENCODING", "").lower():
            self._unread = int(environ.get("CONTENT_LENGTH") or 0)
        self._has_read = self._failed = False
        self._watcher: Any = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def watch_for_hang_up(self) -> None:
        """Ends the response when the client hangs up. A WSGI server notices that only when a write fails."""
        self._watcher = gevent.get_hub().loop.io(self._fileno, _READABLE)
        self._watcher.start(self._end_if_hung_up, gevent.getcurrent())

    def finish(self) -> bool:
        """Returns whether the connection can take another request.

        It skips whatever the app left of the body, which gunicorn would do without giving way.
        """
        if self._watcher:
            self._watcher.stop()
            self._watcher.close()
        with suppress(OSError):
            while not self._failed and self._read(_BYTES_A_TURN):
                pass
        return not self._failed

    def _read(self, size: int) -> bytes:
        if self._unread == 0 or size == 0:
            return b""
        try:
            with gevent.Timeout(max(self._deadline - time.monotonic(), 0), TimeoutError):
                if self._has_read:
                    _give_way()
                if self._unread is None:
                    data = self._read_chunks(min(size, _CHUNKED_BYTES_A_TURN))
                else:
                    data = self._body.read(min(size, _BYTES_A_TURN))
        except Exception as error:
            self._failed = True
            # Werkzeug blames the client for an OSError, and would answer 500 to gunicorn's own errors.
            raise OSError("The body is malformed, or did not arrive in time") from error
        self._has_read = True
        if not data:
            self._unread = 0
        elif self._unread:
            self._unread -= len(data)
        return data

    def _read_chunks(self, size: int) -> bytes:
        """Reads for one turn. gunicorn's `read` would parse 1,024 bytes ahead, and `readline` does not."""
        data, turn_ends_at = b"", time.monotonic() + _CHUNKED_SECONDS_A_TURN
        while piece := self._body.readline(min(size - len(data), _CHUNKED_BYTES_A_READ)):
            data += piece
            if len(data) == size or time.monotonic() >= turn_ends_at:
                break
        return data

    def _end_if_hung_up(self, responder: Any) -> None:
        """Runs in gevent's event loop, so it must not wait."""
        # Any bytes read here are thrown away, so the next request could not be parsed.
        self._failed = True
        try:
            has_hung_up = not os.read(self._fileno, _BYTES_A_TURN)
        except OSError as error:
            has_hung_up = not isinstance(error, BlockingIOError)
        if has_hung_up:
            self._watcher.stop()
            responder.throw(gevent.GreenletExit)


def _give_way() -> None:
    # With a sleep of 0, gevent would not look at the other sockets.
    gevent.sleep(1e-6)
