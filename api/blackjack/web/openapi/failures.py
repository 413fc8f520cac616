"""The error responses of a route. Those that many routes have in common are written once."""

from typing import Any

from apispec import APISpec

from blackjack.web.problems import MEDIA_TYPE, PROBLEM_TYPES, Code, document
from blackjack.web.route import KEYED_METHODS, Route
from blackjack.web.schemas.service import Problem

_OF_ANY_CALLER: set[Code] = {
    "unauthorized",
    "token_expired",
    "forbidden",
    "validation_failed",
    "rate_limited",
    "unavailable",
}
_CONFLICT = 409


def refusals_of(route: Route) -> list[Code]:
    contract = route.contract
    codes: set[Code] = {"malformed_request", *contract.refusals}
    if contract.audience != "public":
        codes |= _OF_ANY_CALLER
    if contract.audience == "player":
        codes.add("player_required")
    if "{" in route.path:
        codes.add("not_found")
    if route.method != "GET":
        codes |= {"body_too_large", "validation_failed"}
    if route.method != "GET" and (contract.audience in ("player", "any") or "/players/{id}/" in route.path):
        codes.add("player_erasing")
    if route.method in KEYED_METHODS:
        codes.add("idempotency_key_reused")
    return [code for code in PROBLEM_TYPES if code in codes]


def failures(spec: APISpec, route: Route) -> dict[int, dict[str, Any] | str]:
    """By status. A conflict is the route's own, and stands in place; the rest are names of components."""
    by_status: dict[int, list[Code]] = {}
    for code in refusals_of(route):
        by_status.setdefault(PROBLEM_TYPES[code].status, []).append(code)
    return {
        status: _failure(status, codes) if status == _CONFLICT else _shared(spec, status, codes)
        for status, codes in by_status.items()
    }


def _shared(spec: APISpec, status: int, codes: list[Code]) -> str:
    name = "Or".join(code.title().replace("_", "") for code in codes)
    if name not in spec.components.responses:
        spec.components.response(name, _failure(status, codes))
    return name


def _failure(status: int, codes: list[Code]) -> dict[str, Any]:
    meanings = [f"`{code}`: {PROBLEM_TYPES[code].title}." for code in codes]
    example = document(codes[0], "What to do next, in a sentence.")
    failure = {
        "description": "".join(f"- {meaning}\n" for meaning in meanings) if codes[1:] else meanings[0],
        "content": {MEDIA_TYPE: {"schema": Problem, "example": example}},
    }
    return failure | ({"headers": {"Retry-After": "Retry-After"}} if status in (429, 503) else {})
