"""Writes all of a running server's output as JSON lines: gunicorn's messages, warnings and errors."""

import logging
import sys
import threading
from types import TracebackType
from typing import Any

from gevent.hub import Hub
from gunicorn.glogging import Logger

from blackjack.telemetry.logs import JsonHandler

log = logging.getLogger(__name__)


class JsonLogger(Logger):  # type: ignore[misc]
    """gunicorn's `logger_class`. It is built in the master, and the workers inherit what it sets up."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True
        self.error_log.addFilter(_without_client_text)
        log_as_json()


def _without_client_text(record: logging.LogRecord) -> bool:
    """gunicorn's messages about a request quote it, and a request can hold a secret."""
    if str(record.msg).startswith("Invalid request"):
        record.msg, record.args = "A request was refused because it is not valid HTTP.", ()
    elif str(record.msg).startswith("Error handling request"):
        record.msg, record.args = "Error handling a request", ()
    # A client that stops reading is dropped by the socket's timeout, which is no fault of the server.
    is_timeout = record.exc_info and isinstance(record.exc_info[1], TimeoutError)
    return not (is_timeout and str(record.msg).startswith("Socket error"))


def log_as_json() -> None:
    logging.basicConfig(handlers=[JsonHandler()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    # By default each of these hooks would print the exception's own text, which could quote a secret.
    sys.excepthook = _log_uncaught
    sys.unraisablehook = lambda hook: _log_uncaught(None, hook.exc_value, None)
    threading.excepthook = lambda hook: _log_uncaught(None, hook.exc_value, None)
    Hub.print_exception = lambda _hub, _at, *error: _log_uncaught(*error)  # type: ignore[method-assign]


def _log_uncaught(_type: object, error: BaseException | None, _traceback: TracebackType | None) -> None:
    log.error("An error was not caught", exc_info=error)
