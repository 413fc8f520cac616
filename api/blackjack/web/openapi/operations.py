"""One route, as the contract describes it."""

import re
from http import HTTPStatus
from inspect import getdoc
from typing import Any

from marshmallow import Schema

from blackjack.engine.refusal import Code
from blackjack.web.openapi.examples import examples
from blackjack.web.problems import KINDS, MEDIA_TYPE
from blackjack.web.route import Route
from blackjack.web.schemas.base import NOTHING
from blackjack.web.schemas.service import Problem

_WHO = {
    "operator": "Takes the operator's key, without `Player-Id`.",
    "test operator": "Takes the operator's test key, without `Player-Id`.",
}


def tag_of(module_name: str) -> str:
    return module_name.rpartition(".")[2]


def operation(route: Route) -> dict[str, Any]:
    contract = route.contract
    summary, _, details = (getdoc(route.handler) or "").partition("\n\n")
    described: dict[str, Any] = {
        "operationId": route.handler.__name__,
        "tags": [tag_of(route.handler.__module__)],
        "summary": summary.removesuffix("."),
        "description": f"{' '.join(details.split())} {_WHO.get(contract.audience, '')}".strip() or summary,
        "security": _security(route),
    }
    if parameters := _parameters(route):
        described["parameters"] = parameters
    if contract.body is not NOTHING:
        content = {"application/json": {"schema": type(contract.body), "example": contract.example}}
        described["requestBody"] = {"required": bool(contract.body.validate({})), "content": content}
    successes = {status: _success(route, status, schema) for status, schema in contract.returns.items()}
    return described | {"responses": successes | _failures(route)}


def refusals_of(route: Route) -> list[Code]:
    contract = route.contract
    codes: set[Code] = {"malformed_request", *contract.refusals}
    if contract.audience != "public":
        codes |= {
            "unauthorized",
            "token_expired",
            "forbidden",
            "validation_failed",
            "rate_limited",
            "unavailable",
        }
    if contract.audience == "player":
        codes.add("player_required")
    if "{" in route.path:
        codes.add("not_found")
    if route.method != "GET":
        codes |= {"body_too_large", "validation_failed"}
    if _replays(route):
        codes.add("idempotency_key_reused")
    return [code for code in KINDS if code in codes]


def _replays(route: Route) -> bool:
    return route.method == "POST" and route.contract.replays


def _security(route: Route) -> list[dict[str, list[str]]]:
    if route.contract.audience == "public":
        return []
    return [{"key": []}] if route.contract.audience in _WHO else [{"key": []}, {"token": []}]


def _parameters(route: Route) -> list[Any]:
    contract, text = route.contract, {"type": "string"}
    names = re.findall(r"\{(\w+)\}", route.path)
    parameters: list[Any] = [
        {"in": "path", "name": name, "schema": {**text, "minLength": 1}} for name in names
    ]
    if contract.query is not NOTHING:
        parameters.append({"in": "query", "schema": type(contract.query)})
    if contract.audience in ("any", "player"):
        parameters.append("Player-Id")
    if _replays(route):
        parameters.append("Idempotency-Key")
    for name, description in contract.headers.items():
        parameters.append({"in": "header", "name": name, "description": description, "schema": text})
    return parameters


def _success(route: Route, status: int, schema: type[Schema] | None) -> dict[str, Any]:
    content: dict[str, Any] = {}
    if schema:
        content["application/json"] = {"schema": schema}
        if schema.__name__ in examples():
            content["application/json"]["examples"] = {"example": schema.__name__}
    for media_type, description in route.contract.other_media.items():
        body = (
            {"type": "object", "additionalProperties": True} if "json" in media_type else {"type": "string"}
        )
        content[media_type] = {"schema": {**body, "description": description}}
    headers = ["Request-Id", "Idempotent-Replayed"] if _replays(route) else ["Request-Id"]
    return {"description": HTTPStatus(status).phrase, "headers": {h: h for h in headers}, "content": content}


def _failures(route: Route) -> dict[int, dict[str, Any]]:
    by_status: dict[int, list[Code]] = {}
    for code in refusals_of(route):
        by_status.setdefault(KINDS[code].status, []).append(code)
    failures = {}
    for status, codes in by_status.items():
        failure = {
            "description": ", ".join(f"`{code}`" for code in codes),
            "content": {MEDIA_TYPE: {"schema": Problem}},
        }
        failures[status] = failure | (
            {"headers": {"Retry-After": "Retry-After"}} if status in (429, 503) else {}
        )
    return failures
