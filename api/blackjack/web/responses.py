"""Turns a use case's reply, or an exception, into an HTTP response."""

import logging
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any
from wsgiref.types import WSGIEnvironment

import msgspec
from flask import Flask, Response, current_app, request
from werkzeug.datastructures import Headers
from werkzeug.exceptions import (
    HTTPException,
    InternalServerError,
    MethodNotAllowed,
    NotFound,
    RequestEntityTooLarge,
)

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.engine.refusal import Refusal
from blackjack.redis_client import DiskFailed, Full, Unavailable
from blackjack.service.core.caller import Reply
from blackjack.service.core.refusal import ServiceCode, ServiceRefusal
from blackjack.store.format.codec import Unreadable
from blackjack.store.rebuilding.fence import BookClosed
from blackjack.web.body import too_large
from blackjack.web.common_headers import SERVED
from blackjack.web.problems import MEDIA_TYPE, HttpRefusal, document
from blackjack.web.proxies import path_prefix

log = logging.getLogger(__name__)

encode_json = msgspec.json.Encoder().encode
EXPECTED_ERRORS = (Refusal, HTTPException, Unavailable, ArchiveUnavailable, Unreadable)
_CODES_FOR_HOOKS: dict[int | None, ServiceCode] = {
    401: "unauthorized",
    403: "forbidden",
    429: "rate_limited",
    503: "unavailable",
}
_OUR_STATUSES = {400, 404, 405, 413, 500, *_CODES_FOR_HOOKS}
_ROUND_IN_PATH = re.compile(r"/v1/rounds/(rnd_[0-9a-f]{30})(/|$)")


class DiscreetFlask(Flask):
    def log_exception(self, exc_info: Any) -> None:
        """Flask's own line quotes the path, which could hold anything."""
        log.error("A request failed", exc_info=exc_info)


class JsonResponse(Response):
    """Skips work that Werkzeug does for any response, when a hook has not made it necessary."""

    _has_close_callback = False

    def call_on_close(self, func: Callable[[], Any]) -> Callable[[], Any]:
        self._has_close_callback = True
        return super().call_on_close(func)

    def get_app_iter(self, environ: WSGIEnvironment) -> Iterable[bytes]:
        """Werkzeug wraps the body so as to encode and close it, which is needless for plain bytes."""
        match self.response, self.status_code:
            case [bytes() as body], 200 | 201 if environ["REQUEST_METHOD"] != "HEAD":
                if not self._has_close_callback:
                    return [body]
        return super().get_app_iter(environ)

    def get_wsgi_headers(self, environ: WSGIEnvironment) -> Headers:
        """Werkzeug copies and corrects the headers, which is needless with only a type and a length."""
        if self.status_code in (200, 201) and len(self.headers) == 2:
            return self.headers
        return super().get_wsgi_headers(environ)


def json_response(body: Any, status: int = 200, media_type: str = "application/json") -> Response:
    return JsonResponse(encode_json(body) + b"\n", status, content_type=media_type)


def reply_response(reply: Reply) -> Response:
    response = json_response(reply.body, reply.status)
    if reply.replayed:
        response.headers["Idempotent-Replayed"] = "true"
    return response


def error_response(error: Exception) -> Response | HTTPException:
    if isinstance(error, HTTPException) and (error.response is not None or error.code not in _OUR_STATUSES):
        return error  # A hook's own answer.
    refusal = as_refusal(error)
    served, named = request.environ[SERVED], _ROUND_IN_PATH.match(request.path)
    served.code, served.round = refusal.code, named and named[1]
    facts = dict(refusal.facts)
    retry_after = facts.pop("retry_after", 1)
    problem = document(refusal.code, refusal.detail, **facts)
    response = json_response(problem, problem["status"], MEDIA_TYPE)
    if response.status_code in (429, 503):
        response.headers["Retry-After"] = str(retry_after)
    elif response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = _allowed(error)
    return response


def as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case NotFound():
            return ServiceRefusal("not_found", f"There is no such route. {_nearest_route()}")
        case MethodNotAllowed():
            return HttpRefusal("method_not_allowed", f"Use one of these methods here: {_allowed(error)}.")
        case RequestEntityTooLarge():
            return too_large()
        case HTTPException() if error.code in _CODES_FOR_HOOKS:
            retry_after = getattr(error, "retry_after", None)
            seconds = retry_after if isinstance(retry_after, int) else 1
            return ServiceRefusal(_CODES_FOR_HOOKS[error.code], str(error.description), retry_after=seconds)
        case HTTPException() if not isinstance(error, InternalServerError):
            return HttpRefusal(
                "malformed_request", "The request is not valid HTTP. Check its URL and headers."
            )
        case Full() | DiskFailed():
            log.error("%s", error)
            trouble = "is full" if isinstance(error, Full) else "cannot write to its disk"
            advice = "Tell the operator, and retry later with the same Idempotency-Key."
            return ServiceRefusal("unavailable", f"The store {trouble}. {advice}", retry_after=30)
        case BookClosed():
            log.warning("%s", error)
            detail = "The store must first be rebuilt. Retry later, with the same Idempotency-Key."
            return ServiceRefusal("unavailable", detail, retry_after=30)
        case Unavailable():
            log.warning("Redis is unavailable: %s", error)
            advice = "The outcome is unknown: retry with the same Idempotency-Key."
            return ServiceRefusal("unavailable", f"The store did not answer. {advice}")
        case ArchiveUnavailable():
            log.warning("The archive is unavailable: %s", error)
            detail = (
                "This needs the archive, which cannot answer now. Nothing was changed. Try again shortly."
            )
            return ServiceRefusal("unavailable", detail)
        case Unreadable():
            log.error("A stored document cannot be read: %s", error)
            advice = "Nothing was changed. Tell the operator, and quote the Request-Id."
            return ServiceRefusal(
                "unavailable", f"Something stored is corrupt, or from a later release. {advice}"
            )
    advice = "Retry with the same Idempotency-Key, and report the Request-Id if it happens again."
    return HttpRefusal("internal_error", f"The service failed. {advice}")


def _allowed(error: MethodNotAllowed) -> str:
    return ", ".join(sorted(error.valid_methods or ()))


def _nearest_route() -> str:
    paths = {rule.rule.replace("<", "{").replace(">", "}") for rule in current_app.url_map.iter_rules()}
    shape = "/".join("{id}" if "_" in part else part for part in request.path[:100].split("/"))
    nearest = get_close_matches(shape, paths, n=1, cutoff=0.8)
    prefix = path_prefix()
    return f"Did you mean {prefix}{nearest[0]}?" if nearest else f"{prefix}/openapi.yaml lists them all."
