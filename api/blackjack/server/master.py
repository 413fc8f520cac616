"""Runs gunicorn's master in this process, and decides what each signal to the server does."""

import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn, cast
from wsgiref.types import WSGIApplication

import click
from gunicorn.app.base import BaseApplication

from blackjack.server.clients import Clients
from blackjack.server.draining import Drain
from blackjack.server.options import gunicorn_options, raise_open_files_limit
from blackjack.server.worker import STOP_SIGNALS, WorkerHooks
from blackjack.settings import Settings

if TYPE_CHECKING:
    from flask import Flask

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1


def run(
    load_app: Callable[[], "Flask"],
    listener: socket.socket,
    workers: int,
    settings: Settings,
    *,
    on_ready: Callable[[], None] | None = None,
    on_tick: Callable[[], None] | None = None,
    parent: int | None = None,
) -> NoReturn:
    """Serves until told to stop, and leaves by SystemExit: in each forked worker as well as here.

    `load_app` runs in each worker once gevent has patched, so it should do its own importing. `on_ready`
    runs once, when every worker is serving. `on_tick` runs several times a second. With `parent`, the
    server stops when that process is its parent no longer.
    """
    drain = Drain(settings.drain_seconds)
    master = MasterHooks(workers, drain, on_ready, on_tick, parent)
    worker = WorkerHooks(load_app, Clients(settings), drain, master.report_ready)
    options = gunicorn_options(
        listener.detach(), workers, raise_open_files_limit(), settings.idle_timeout_seconds
    )
    # The app applies the prefix. gunicorn would refuse every path without it, a health check's included.
    os.environ.pop("SCRIPT_NAME", None)
    try:
        Application(worker.load, options | master.options() | worker.options()).run()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    raise AssertionError("gunicorn ends by SystemExit")


class Application(BaseApplication):  # type: ignore[misc]
    """gunicorn's documented way to be run from Python, which it calls a custom application."""

    def __init__(self, load: Callable[[], WSGIApplication], options: dict[str, object]) -> None:
        self.load = load
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)


class MasterHooks:
    def __init__(
        self,
        workers: int,
        drain: Drain,
        on_ready: Callable[[], None] | None,
        on_tick: Callable[[], None] | None,
        parent: int | None,
    ) -> None:
        self._workers_awaited = workers
        self._drain = drain
        self._on_ready = on_ready
        self._on_tick = on_tick
        self._parent = parent
        self._under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        self._is_stopping = self._has_failed = False
        # Each worker writes one byte to this pipe when it is ready.
        self._reports, self._reporter = os.pipe()
        os.set_blocking(self._reports, False)

    def options(self) -> dict[str, object]:
        return {"when_ready": self._start, "pre_fork": self._block_stop_signals, "on_exit": self._exit}

    def report_ready(self) -> None:
        os.write(self._reporter, b".")

    def _start(self, _arbiter: Any) -> None:
        self._gunicorn_handlers = {
            number: cast(Callable[[int, None], None], signal.getsignal(number))
            for number in (signal.SIGTERM, signal.SIGINT)
        }
        signal.signal(signal.SIGTERM, self._on_sigterm)
        signal.signal(signal.SIGINT, self._on_ctrl_c)
        signal.signal(signal.SIGHUP, self._on_terminal_closed)
        signal.signal(signal.SIGUSR2, self._on_upgrade_request)
        os.register_at_fork(after_in_parent=partial(signal.pthread_sigmask, signal.SIG_UNBLOCK, STOP_SIGNALS))
        # gunicorn has no periodic hook. A thread could be holding a lock just as a worker is forked.
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS)

    def _block_stop_signals(self, _arbiter: Any, _worker: Any) -> None:
        """Until a new worker sets its own handlers it has the master's, and would miss an order to stop."""
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)

    def _exit(self, _arbiter: Any) -> None:
        if self._has_failed:
            sys.exit(1)

    def _tick(self, *_: object) -> None:
        if self._drain.is_due_to_end() or self._parent not in (None, os.getppid()):
            self._stop()
        if self._is_stopping:
            return
        with suppress(BlockingIOError):
            reports = len(os.read(self._reports, 4096))
            if self._on_ready and 0 < self._workers_awaited <= reports:
                self._on_ready()
            self._workers_awaited -= reports
        try:
            if self._on_tick:
                self._on_tick()
        except click.ClickException as error:
            log.error("%s", error.message)
            self._has_failed = True
            self._stop()
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS)

    def _on_sigterm(self, *_: object) -> None:
        """gunicorn is told only when the drain is over. Until then it goes on replacing dead workers."""
        if self._drain.seconds:
            self._drain.begin()
        else:
            self._stop()

    def _on_ctrl_c(self, *_: object) -> None:
        """The first Ctrl-C lets requests finish. The second goes to gunicorn, which stops at once."""
        if self._is_stopping:
            self._gunicorn_handlers[signal.SIGINT](signal.SIGINT, None)
        else:
            self._stop()

    def _on_terminal_closed(self, *_: object) -> None:
        """gunicorn would reload on SIGHUP, but the settings are in the environment and cannot change."""
        if not self._under_nohup:
            self._stop()

    def _on_upgrade_request(self, *_: object) -> None:
        log.warning("SIGUSR2 is ignored: to upgrade, start a new server and stop this one.")

    def _stop(self) -> None:
        self._is_stopping = True
        self._drain.end()
        self._gunicorn_handlers[signal.SIGTERM](signal.SIGTERM, None)
