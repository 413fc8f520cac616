"""WSGI middleware that gives every response a request id, CORS headers and a line in the log."""

import os
from collections.abc import Iterable
from time import perf_counter
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication

from blackjack.telemetry.journal import begin
from blackjack.web.runtime import Service

SERVED = "blackjack.served"
"""Where the WSGI environment keeps the request's log line, for the layers within to fill in."""

_EXPOSED = (
    "Access-Control-Expose-Headers",
    "Request-Id, Idempotent-Replayed, Retry-After, Ledger-Rewinds, Next-Cursor",
)
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, Player-Id, *",
    ),
    ("Access-Control-Max-Age", "86400"),
]


class CommonHeaders:
    def __init__(self, app: WSGIApplication, origins: tuple[str, ...], service: Service) -> None:
        self._app = app
        self._origins = origins
        self._service = service

    def __call__(self, environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        journal = self._service.runtime.reporter.journal
        started, request_id = perf_counter(), new_request_id()
        served = environ[SERVED] = begin(request_id, environ["REQUEST_METHOD"])
        common = [("Request-Id", request_id), *cors_headers(self._origins, environ.get("HTTP_ORIGIN"))]
        if environ["REQUEST_METHOD"] == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
            journal.note(served, 204, perf_counter() - started)
            start_response("204 No Content", common + _PREFLIGHT)
            return []

        def start_with_common(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            journal.note(served, int(status[:3]), perf_counter() - started)
            return start_response(status, headers + common, exc_info)

        return self._app(environ, start_with_common)


def new_request_id() -> str:
    return "req_" + os.urandom(12).hex()


def cors_headers(allowed: tuple[str, ...], origin: str | None) -> list[tuple[str, str]]:
    if "*" in allowed:
        return [("Access-Control-Allow-Origin", "*"), _EXPOSED]
    if origin and origin in allowed:
        return [("Access-Control-Allow-Origin", origin), _EXPOSED, ("Vary", "Origin")]
    return [("Vary", "Origin")]
