"""Calls the API's routes for the person who is signed in, with the API's own scopes and validation."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

import msgspec
from flask import Request, Response, current_app, g, request
from werkzeug.datastructures import Headers
from werkzeug.test import EnvironBuilder

from blackjack.engine.refusal import Refusal
from blackjack.engine.views.view import View
from blackjack.service.access.console_sessions import Session
from blackjack.web.auth import authorise
from blackjack.web.common_headers import SERVED
from blackjack.web.console.refusals import advice_for, as_refusal
from blackjack.web.csv_file import MEDIA_TYPE as CSV
from blackjack.web.responses import EXPECTED_ERRORS
from blackjack.web.route import Handler, Route
from blackjack.web.routes import all_routes
from blackjack.web.runtime import Runtime
from blackjack.web.schemas.base import validated

T = TypeVar("T")


def runtime() -> Runtime:
    found: Runtime = current_app.extensions["blackjack"].runtime
    return found


def session() -> Session:
    found: Session = g.session
    return found


def call(handler: Handler, /, *ids: str, **fields: Any) -> View:
    """The route's answer. `ids` fill its path, and `fields` are its query or its body. It raises a `Refusal`.

    A query leaves out fields that are None or empty. A write carries the idempotency key of the form.
    """
    answer: View = msgspec.json.decode(_send(handler, ids, fields).get_data())
    return answer


def create(handler: Handler, /, *ids: str, **fields: Any) -> tuple[View, bool]:
    """Like `call`, and also says whether the thing is new, since a used reference gives the earlier one."""
    response = _send(handler, ids, fields)
    return msgspec.json.decode(response.get_data()), response.status_code == 201


def call_one_of_many(handler: Handler, /, *ids: str, **fields: Any) -> View:
    """Like `call`, with no idempotency key. It is for a form that makes many calls, each safe to repeat."""
    answer: View = msgspec.json.decode(_send(handler, ids, fields, is_keyed=False).get_data())
    return answer


def check(handler: Handler, /, **fields: Any) -> None:
    """Validates a body as the route would, raising the same `Refusal`, but sends nothing."""
    validated(_routes()[handler].contract.body, fields)


def find(handler: Handler, /, *ids: str, **fields: Any) -> View | None:
    """Like `call`, but returns None if the thing does not exist or its id is malformed."""
    try:
        return call(handler, *ids, **fields)
    except Refusal as refusal:
        if refusal.code in ("not_found", "validation_failed"):
            return None
        raise


def all_items(handler: Handler, /, **fields: Any) -> Iterator[View]:
    """Every item of a list, read a page at a time."""
    cursor = None
    while True:
        page = call(handler, **fields, cursor=cursor)
        yield from page["data"]
        if not (cursor := page["next_cursor"]):
            return


def download(file_name: str, handler: Handler, /, *ids: str, **fields: Any) -> Response:
    """The route's answer as a file to save: CSV if the name ends in `.csv`, and otherwise JSON."""
    response = _send(handler, ids, fields, CSV if file_name.endswith(".csv") else "application/json")
    response.headers.set("Content-Disposition", "attachment", filename=file_name)
    return response


class Part(NamedTuple, Generic[T]):
    """One part of a page: its data, or else why it is missing."""

    data: T | None
    why_missing: str | None = None


def part(read: Callable[..., T], /, *args: Any, **fields: Any) -> Part[T]:
    """Reads a part that the page can do without, such as one that needs the archive."""
    try:
        return Part(read(*args, **fields))
    except EXPECTED_ERRORS as error:
        return Part(None, advice_for(as_refusal(error)))


def require(handler: Handler) -> None:
    contract = _routes()[handler].contract
    if contract.scope:
        authorise(session().caller, contract.audience, contract.scope)


def may(handler: Handler) -> bool:
    try:
        require(handler)
    except Refusal:
        return False
    return True


def _send(
    handler: Handler,
    ids: tuple[str, ...],
    fields: dict[str, Any],
    accept: str = "application/json",
    is_keyed: bool = True,
) -> Response:
    route = _routes()[handler]
    require(handler)
    headers = Headers({"Accept": accept, "Authorization": f"Bearer {session().secret}"})
    if route.method == "GET":
        builder = EnvironBuilder(headers=headers, query_string=_query_string(fields))
    else:
        # Only `run_form` sets this, once it has checked the CSRF token. So no other page can change anything.
        key = g.idempotency_key
        if is_keyed:
            headers["Idempotency-Key"] = key
        builder = EnvironBuilder(method=route.method, headers=headers, data=msgspec.json.encode(fields))
    # The inner request gets a copy of what is logged, so that the log names the page and not the route.
    environ = Request(builder.get_environ() | {SERVED: copy(request.environ[SERVED])}).environ
    path_values = dict(zip(route.path_names, ids, strict=True))
    return route.answer(runtime(), session().caller, path_values, environ)


def _query_string(fields: dict[str, Any]) -> str:
    given = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in fields.items()
        if value not in (None, "")
    }
    return urlencode(given, quote_via=quote)


@cache
def _routes() -> dict[Handler, Route]:
    return {route.handler: route for route in all_routes()}
