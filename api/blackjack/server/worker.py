"""gunicorn's gevent worker, changed to stop promptly, drop stalled clients and refuse in JSON."""

import os
import signal
import socket
import time
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, cast

import gevent
from gevent.pool import Pool
from gevent.server import StreamServer
from gunicorn.http.body import ChunkedReader
from gunicorn.http.errors import ParseException
from gunicorn.workers.ggevent import GeventWorker

from blackjack.server.client import Client, RequestStalled
from blackjack.server.garbage import collect_less
from blackjack.server.streams import send_stream

STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT}
TICK_SECONDS = 0.1


class Chunks:
    """A chunked body that fails as a stream does. An app would take gunicorn's own errors for its own bug."""

    def __init__(self, reader: ChunkedReader) -> None:
        self._reader = reader

    def read(self, size: int) -> bytes:
        try:
            return bytes(self._reader.read(size))
        except ParseException as error:
            raise OSError("The body's chunks are malformed") from error


class Worker(GeventWorker):  # type: ignore[misc]
    def init_signals(self) -> None:
        super().init_signals()
        # A terminal signals every process at once. The master decides, and then sends SIGTERM.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def notify(self) -> None:
        self.tmp.notify()
        # gunicorn would exit here and now, in the middle of requests.
        if os.getppid() != self.ppid:
            self.alive = False

    def run(self) -> None:
        # Imported only now that gevent has patched, since it loads the web layer.
        from blackjack.server import refusals

        self.refusals = refusals
        self.clients: set[Client] = set()
        (listener,) = self.sockets
        listener.setblocking(True)
        pool = self.pool = Pool(self.worker_connections)
        server = StreamServer(listener, handle=partial(self.handle, listener), spawn=pool)
        if self.cfg.workers > 1:
            server.max_accept = 1  # So that one worker does not take a whole burst.
        # A bare Flask app, as in a benchmark, has nothing to start or stop.
        service = self.wsgi.extensions.get("blackjack")
        if service is not None:
            service.start()
        collect_less()
        server.start()
        self.app.report_ready()

        while self.alive:
            self.notify()
            gevent.sleep(TICK_SECONDS)

        server.stop_accepting()
        gevent.sleep(0)  # A connection just accepted still asks the listener for its name.
        server.close()
        if service is not None:
            service.stop()
        self._finish_requests(pool)

    def _finish_requests(self, pool: Pool) -> None:
        give_up_at = time.monotonic() + self.cfg.graceful_timeout
        while not pool.join(timeout=TICK_SECONDS) and time.monotonic() < give_up_at:
            self.notify()
            for client in self.clients:
                client.hang_up_if_idle()

    def timeout_ctx(self) -> AbstractContextManager[None]:
        return nullcontext()  # Client keeps the time.

    def handle(self, listener: socket.socket, connection: socket.socket, address: Any) -> None:
        client = Client(connection, self.cfg.keepalive, self.app.settings.client_timeout_ms / 1000)
        self.clients.add(client)
        try:
            super().handle(listener, client, address)
        finally:
            self.clients.remove(client)
            # They refer to each other, and would wait for the garbage collector.
            request, client.request = client.request, None
        if client.stream:
            # gevent closes the socket that it gave us. The new greenlet takes this one's place in the pool.
            kept = socket.socket(fileno=connection.detach())
            patience_seconds = self.app.settings.client_timeout_ms / 1000
            self.pool.discard(cast(Any, gevent.getcurrent()))
            self.pool.spawn(send_stream, kept, client.stream, request.version > (1, 0), patience_seconds)

    def handle_request(self, listener_name: Any, request: Any, client: Client, address: Any) -> None:
        client.begin_request()
        if isinstance(request.body.reader, ChunkedReader):
            request.body.reader = Chunks(request.body.reader)
        client.request = request
        super().handle_request(listener_name, request, client, address)
        # gunicorn would skip an unread body later, when it could not be told from the next request.
        try:
            while not request.body.failed and request.body.read(65_536):
                pass
        except (Exception, RequestStalled):  # The answer has gone out, and there is no second one.
            raise StopIteration from None
        if request.body.failed:
            raise StopIteration
        client.end_request()

    def handle_error(self, request: Any, client: Client, address: Any, error: BaseException) -> None:
        if not isinstance(error, Exception | RequestStalled):
            return
        if not self.refusals.is_malformed(error):
            self.log.exception("Error handling a request")
        origin = dict(request.headers).get("ORIGIN") if request else None
        served = self.refusals.refuse(client, error, origin, self.app.settings.cors_origins)
        if service := self.wsgi.extensions.get("blackjack"):
            service.runtime.reporter.journal.note(served, served.status, seconds=0)
