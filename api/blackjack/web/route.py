"""The one decorator that declares a route, for Flask and for the contract alike."""

import hashlib
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias, TypeVar
from urllib.parse import parse_qsl

import flask
import msgspec
from flask import Response
from marshmallow import Schema
from msgspec import Struct

from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.service.access.in_flight import Lane, Ticket
from blackjack.service.core.caller import Caller, Reply, Request
from blackjack.service.core.watermark import PastWatermark
from blackjack.store.keys import Book
from blackjack.web.auth import Audience, NeededScope, authorise, check_metadata, identify
from blackjack.web.body import parse_json, read_body
from blackjack.web.common_headers import SERVED
from blackjack.web.problems import Code, HttpRefusal, pointer_to
from blackjack.web.responses import reply_response
from blackjack.web.runtime import Runtime
from blackjack.web.schemas.base import NOTHING, Input, validated
from blackjack.web.schemas.fields import QueryText
from blackjack.web.schemas.names import PLAYER_ID

KEYED_METHODS = ("POST", "PATCH")
"""The methods that take an Idempotency-Key."""
LONGEST_IDEMPOTENCY_KEY = 255
LONGEST_REMEMBERED_BODY = 100
COSTLY_BODY_SECONDS = 0.002
PAUSE_TIMES_COST = 50
LONGEST_PAUSE_SECONDS = 2.0
_SECRETS = ("sk_", "pt_", "whsec_")
_NOBODY = Caller(Book("t"))


class Call(Struct, frozen=True):
    """A request whose credentials and form have passed."""

    request: Request
    body: dict[str, Any]
    query: dict[str, Any]
    runtime: Runtime
    environ: dict[str, Any]
    ticket: Ticket


Handler: TypeAlias = Callable[..., Reply | Response]
H = TypeVar("H", bound=Handler)


@dataclass(kw_only=True)
class Contract:
    """All that `openapi.yaml` says of a route. Its handler's name is the operation id."""

    audience: Audience
    scope: NeededScope | None = None
    """What a key needs, unless it acts for a player: that takes `play`. A public route has none."""
    returns: Mapping[int, type[Schema] | None]
    body: Input = NOTHING
    query: Input = NOTHING
    refusals: tuple[Code, ...] = ()
    """Beyond those that its audience, body and path imply."""
    example: dict[str, Any] | None = None
    """Of the body."""
    other_media: Mapping[str, str] = field(default_factory=dict)
    """Media types other than JSON that it can answer in, each with a description."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """Request headers of its own, each with a description."""
    response_headers: tuple[str, ...] = ()
    """Those of its own, by their names among the contract's components."""
    past_watermark: PastWatermark = "refused"
    """What becomes of any write that it makes while the store is nearly full."""
    lane: Lane = "requests"
    """Which of a token player's limits on what is under way it counts against."""

    def __post_init__(self) -> None:
        if (self.scope is None) != (self.audience == "public"):
            raise TypeError("Give a route its scope, unless it is public.")


class Route(NamedTuple):
    method: str
    path: str
    contract: Contract
    handler: Handler

    @property
    def path_names(self) -> list[str]:
        return re.findall(r"\{(\w+)\}", self.path)

    def serve(self, runtime: Runtime, path_values: dict[str, str]) -> Response:
        environ = flask.request.environ
        contract, served, caller = self.contract, environ[SERVED], _NOBODY
        served.route = self.path
        if contract.scope:
            caller = identify(runtime.credentials, environ)
            served.book, served.player, served.key = (
                caller.book.id,
                caller.player,
                caller.key and caller.key.id,
            )
            authorise(caller, contract.audience, contract.scope)
        return self.answer(runtime, caller, path_values, environ)

    def answer(
        self, runtime: Runtime, caller: Caller, path_values: dict[str, str], environ: dict[str, Any]
    ) -> Response:
        """For a caller who has been authorised. The console comes in here."""
        served, ticket = environ[SERVED], runtime.in_flight.admit(self.contract.lane, caller)
        try:
            call = self._call(runtime, caller, ticket, path_values, environ)
            if caller.player is None:
                served.player = self._player_named(path_values, call.body)
            answer = self.handler(call, **path_values)
        finally:
            ticket.leave()
        if not isinstance(answer, Reply):
            return answer
        if self.path.startswith("/v1/rounds"):
            served.round = answer.body.get("id")
        return reply_response(answer)

    def _player_named(self, path_values: dict[str, str], body: dict[str, Any]) -> str | None:
        player = path_values["id"] if self.path.startswith("/v1/players/{id}") else body.get("player")
        # A path could hold anything, a pasted key included.
        return player if player and PLAYER_ID.fits(player) and not player.startswith(_SECRETS) else None

    def _call(
        self,
        runtime: Runtime,
        caller: Caller,
        ticket: Ticket,
        path_values: dict[str, str],
        environ: dict[str, Any],
    ) -> Call:
        contract = self.contract
        query = _query(contract.query, environ.get("QUERY_STRING", "")) if self.path.startswith("/v1") else {}
        body = {} if self.method == "GET" else _body(contract.body, read_body(environ["werkzeug.request"]))
        check_metadata(caller, body)
        key = _idempotency_key(environ) if self.method in KEYED_METHODS else None
        fingerprint = b"" if key is None else _fingerprint(self.path, path_values, body)
        request = Request(
            runtime.redis,
            caller,
            key,
            fingerprint,
            runtime.archive,
            runtime.watermark,
            contract.past_watermark,
            runtime.wallets,
            environ[SERVED].request_id,
            runtime.settings.receipt_bytes_per_day,
        )
        return Call(request, body, query, runtime, environ, ticket)


ROUTES: list[Route] = []


def route(method: str, path: str, **contract: Any) -> Callable[[H], H]:
    """Takes the fields of `Contract`. The handler's docstring is the summary, then the description."""

    def register(handler: H) -> H:
        ROUTES.append(Route(method, path, Contract(**contract), handler))
        return handler

    return register


def _body(schema: Input, data: bytes) -> dict[str, Any]:
    """Most moves send one of a few short bodies, so those are validated once, and must not be changed."""
    return (_remembered_body if len(data) <= LONGEST_REMEMBERED_BODY else _long_body)(schema, data)


def _long_body(schema: Input, data: bytes) -> dict[str, Any]:
    """A body that was costly to refuse is answered late, so that its sender gets little of the worker."""
    started = time.thread_time()
    try:
        return _validated_body(schema, data)
    except Refusal as refusal:
        if (cost := time.thread_time() - started) > COSTLY_BODY_SECONDS:
            # These hold all that was parsed.
            refusal.__traceback__ = refusal.__context__ = None
            time.sleep(min(cost * PAUSE_TIMES_COST, LONGEST_PAUSE_SECONDS))
        raise


def _validated_body(schema: Input, data: bytes) -> dict[str, Any]:
    return validated(schema, parse_json(data))


_remembered_body = lru_cache(maxsize=1024)(_validated_body)


def _query(schema: Input, query_string: str) -> dict[str, Any]:
    if not query_string:
        return {}
    given: dict[str, str] = {}
    # Only free text may hold a space, while player ids and time zones may hold a plus.
    with_spaces = dict(parse_qsl(query_string, keep_blank_values=True))
    for name, value in parse_qsl(query_string.replace("+", "%2B"), keep_blank_values=True):
        if name in given:
            raise invalid([Flaw(pointer_to("", name), "This parameter is repeated. Give it once.")])
        given[name] = with_spaces[name] if isinstance(schema.fields.get(name), QueryText) else value
    return validated(schema, given)


def _idempotency_key(environ: dict[str, Any]) -> str | None:
    key: str | None = environ.get("HTTP_IDEMPOTENCY_KEY")
    if key is None:
        return None
    if len(key) > 1 and key[0] == key[-1] == '"':
        key = key[1:-1]
    if not 0 < len(key) <= LONGEST_IDEMPOTENCY_KEY:
        detail = f"Idempotency-Key must be 1 to {LONGEST_IDEMPOTENCY_KEY} characters, such as a UUID."
        raise HttpRefusal("malformed_request", detail)
    return key


def _fingerprint(path: str, path_values: dict[str, str], body: dict[str, Any]) -> bytes:
    """Of the body as validated, so that spacing, order and encoding make no difference."""
    return hashlib.blake2b(_encode_sorted((path, path_values, body)), digest_size=8).digest()


_encode_sorted = msgspec.json.Encoder(order="sorted").encode
