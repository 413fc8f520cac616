"""An operator's server on loopback, for the service to call."""

import json
import socket
import ssl
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple, Self

from tests.support.redis_process import HOST

LOOPBACK = {"BLACKJACK_OUTBOUND_ALLOW": "127.0.0.0/8,::1"}


class Received(NamedTuple):
    path: str
    headers: dict[str, str]
    body: bytes
    at: float

    @property
    def json(self):
        return json.loads(self.body)


class CalledServer(ABC):
    """Started again, it keeps its port."""

    def __init__(self, port: int = 0, tls: ssl.SSLContext | None = None) -> None:
        self.port, self._tls = port, tls
        self.connections: list[socket.socket] = []

    @abstractmethod
    def respond(self, call):
        """A status, or a status and a body, or the raw reply in pieces. After those it hangs up."""

    @property
    def url(self):
        return f"{'https' if self._tls else 'http'}://{HOST}:{self.port}"

    def start(self):
        self._server = _Server((HOST, self.port), _Handler)
        self._server.endpoint, self.port = self, self._server.server_port
        if self._tls:
            self._server.socket = self._tls.wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def hang_up(self):
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def stop(self):
        """As in a crash: the port closes, and every connection with it."""
        self._server.shutdown()
        self._server.server_close()
        self.hang_up()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()


class Endpoint(CalledServer):
    """It keeps each call, and responds as `answer` says."""

    def __init__(self, answer=lambda call: 204, *, tls=None, port=0):
        super().__init__(port, tls)
        self.answer = answer
        self.calls: list[Received] = []

    def respond(self, call):
        self.calls.append(call)
        return self.answer(call)


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def server_bind(self):
        """Without the lookup of its own name."""
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def process_request(self, request, client_address):
        self.endpoint.connections.append(request)
        super().process_request(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # The caller may have given up, or been killed.
        with suppress(OSError):
            super().handle()

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        body = self.rfile.read(length)
        if len(body) < length:
            raise ConnectionError
        call = Received(self.path, {k.lower(): v for k, v in self.headers.items()}, body, time.monotonic())
        answer = self.server.endpoint.respond(call)
        if isinstance(answer, int | tuple):
            status, content = answer if isinstance(answer, tuple) else (answer, b"")
            self.wfile.write(
                b"HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%b" % (status, len(content), content)
            )
        else:
            self.close_connection = True
            for piece in answer:
                self.wfile.write(piece)
