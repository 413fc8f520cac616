"""What each gunicorn worker does besides serving requests: it starts the service, and stops promptly.

gunicorn's own graceful stop would wait up to 30 seconds for streams and idle connections.
"""

import signal
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, cast
from wsgiref.types import WSGIApplication

import gevent

from blackjack.server.clients import Clients
from blackjack.server.draining import Drain
from blackjack.server.garbage import collect_less

if TYPE_CHECKING:
    from flask import Flask

    from blackjack.web.runtime import Service

STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT}
LOOK_SECONDS = 0.05


class WorkerHooks:
    """The master makes one before it forks, and each worker uses its own copy."""

    def __init__(
        self, load_app: Callable[[], "Flask"], clients: Clients, drain: Drain, on_ready: Callable[[], None]
    ) -> None:
        self._load_app = load_app
        self._clients = clients
        self._drain = drain
        self._on_ready = on_ready
        self._service: Service | None = None
        self._is_stopping = False

    def options(self) -> dict[str, object]:
        return {
            "post_worker_init": self._start,
            "pre_request": self._drain.close_after_answer,
            "post_request": self._clients.after_request,
        }

    def load(self) -> WSGIApplication:
        app = self._load_app()
        # A bare Flask app, as in a benchmark, has no service to start or stop.
        self._service = app.extensions.get("blackjack")
        return partial(self._clients.serve, app)

    def _start(self, _worker: Any) -> None:
        stop_gunicorn = cast(Callable[[int, None], None], signal.getsignal(signal.SIGTERM))
        signal.signal(signal.SIGTERM, lambda *_: gevent.spawn(self._stop, stop_gunicorn))
        # A terminal signals every process at once. The master decides what to do, and then sends SIGTERM.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        # The master blocked these signals before it forked this worker.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        if self._service:
            self._service.is_draining = self._drain.has_begun
            self._service.start()
        collect_less()
        self._on_ready()

    def _stop(self, stop_gunicorn: Callable[[int, None], None]) -> None:
        """Exits once no request is under way. gunicorn would also wait for streams and idle connections."""
        if self._is_stopping:
            return
        self._is_stopping = True
        self._drain.wait_until_over()
        stop_gunicorn(signal.SIGTERM, None)
        if self._service:
            self._service.stop()
        while True:
            self._clients.close_idle_connections()
            gevent.sleep(LOOK_SECONDS)
            if not self._clients.requests_under_way:
                sys.exit(0)
