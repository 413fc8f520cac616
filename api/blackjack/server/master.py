"""gunicorn's master process, run inside this one."""

import os
import signal
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

import click
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.errors import HaltServer

from blackjack.server.draining import Drain
from blackjack.server.options import gunicorn_options, raise_open_files_limit
from blackjack.server.worker import STOP_SIGNALS, TICK_SECONDS
from blackjack.settings import Settings

if TYPE_CHECKING:
    from flask import Flask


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
    options = gunicorn_options(
        listener.detach(), workers, raise_open_files_limit(), settings.idle_timeout_seconds
    )
    options |= Drain(settings.drain_seconds).hooks()
    # The app applies the prefix. gunicorn would refuse every path without it, a health check's included.
    os.environ.pop("SCRIPT_NAME", None)
    Master(Application(load_app, options, settings), on_ready, on_tick, parent).run()
    raise AssertionError("gunicorn ends by SystemExit")


class Application(BaseApplication):  # type: ignore[misc]
    def __init__(self, load: Callable[[], "Flask"], options: dict[str, object], settings: Settings) -> None:
        self.load = load
        self.options = options
        self.settings = settings
        self._reports, self._reporter = os.pipe()
        os.set_blocking(self._reports, False)
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def report_ready(self) -> None:
        os.write(self._reporter, b".")

    def count_new_reports(self) -> int:
        try:
            return len(os.read(self._reports, 4096))
        except BlockingIOError:
            return 0


class Master(Arbiter):  # type: ignore[misc]
    def __init__(
        self,
        application: Application,
        on_ready: Callable[[], None] | None,
        on_tick: Callable[[], None] | None,
        parent: int | None,
    ) -> None:
        super().__init__(application)
        self._on_ready = on_ready
        self._on_tick = on_tick
        self._parent = parent
        self._workers_awaited = self.num_workers
        self._under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    def wait_for_signals(self, timeout: float = 1.0) -> list[int]:
        signals: list[int] = super().wait_for_signals(TICK_SECONDS)
        if self._parent not in (None, os.getppid()):
            return [*signals, signal.SIGTERM]
        reports = self.app.count_new_reports()
        if self._on_ready and 0 < self._workers_awaited <= reports:
            self._on_ready()
        self._workers_awaited -= reports
        try:
            if self._on_tick:
                self._on_tick()
        except click.ClickException as error:
            raise HaltServer(error.message, exit_status=1) from error
        return signals

    def spawn_worker(self) -> int:
        # Until it has its own handlers a new worker has ours, and would miss the order to stop.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            pid: int = super().spawn_worker()
            return pid
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def handle_int(self) -> None:
        """Ctrl-C lets requests finish. gunicorn takes a second one to mean now."""
        self.handle_term()

    def handle_hup(self) -> None:
        """The terminal has closed. gunicorn would reload, but the environment cannot have changed."""
        if not self._under_nohup:
            self.handle_term()

    def handle_usr2(self) -> None:
        self.log.warning("SIGUSR2 is ignored: to upgrade, start a new server and stop this one.")
