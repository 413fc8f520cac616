"""The headers that every response has, whoever made it: its request id, and CORS."""

import os
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication

REQUEST_ID = "blackjack.request_id"
"""Where the WSGI environment keeps it."""

_EXPOSED = ("Access-Control-Expose-Headers", "Request-Id, Idempotent-Replayed, Retry-After")
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, Player-Id, *",
    ),
    ("Access-Control-Max-Age", "86400"),
]


class CommonHeaders:
    def __init__(self, app: WSGIApplication, origins: tuple[str, ...]) -> None:
        self._app = app
        self._origins = origins

    def __call__(self, environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        request_id = environ[REQUEST_ID] = "req_" + os.urandom(12).hex()
        common = [("Request-Id", request_id), *self._cors(environ.get("HTTP_ORIGIN"))]
        if environ["REQUEST_METHOD"] == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
            start_response("204 No Content", common + _PREFLIGHT)
            return []

        def start_with_common(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            return start_response(status, headers + common, exc_info)

        return self._app(environ, start_with_common)

    def _cors(self, origin: str | None) -> list[tuple[str, str]]:
        if "*" in self._origins:
            return [("Access-Control-Allow-Origin", "*"), _EXPOSED]
        if origin and origin in self._origins:
            return [("Access-Control-Allow-Origin", origin), _EXPOSED, ("Vary", "Origin")]
        return [("Vary", "Origin")]
