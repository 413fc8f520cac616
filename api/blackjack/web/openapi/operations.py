"""Describes one route as an OpenAPI operation."""

import re
from http import HTTPStatus
from inspect import getdoc
from typing import Any

from apispec import APISpec
from marshmallow import Schema

from blackjack.web.auth import scopes_that_allow
from blackjack.web.openapi.components import PATH_PARAMETERS
from blackjack.web.openapi.examples import examples
from blackjack.web.openapi.failures import failures
from blackjack.web.route import KEYED_METHODS, Contract, Route
from blackjack.web.schemas.base import NOTHING

_WHO = {
    "player": "Takes a player's token, or the operator's key with `Player-Id`.",
    "operator": "Takes the operator's key, without `Player-Id`.",
    "test operator": "Takes the operator's test key, without `Player-Id`.",
}
# Some tools parse YAML and others hand over its text, so it is given no type.
_DOCUMENTS: dict[str, dict[str, Any]] = {
    "application/json": {"type": "object", "additionalProperties": True},
    "application/yaml": {},
}


def tag_of(module_name: str) -> str:
    return module_name.rpartition(".")[2]


def operation(spec: APISpec, route: Route) -> dict[str, Any]:
    contract = route.contract
    summary, _, details = (getdoc(route.handler) or "").partition("\n\n")
    described: dict[str, Any] = {
        "operationId": route.handler.__name__,
        "tags": [tag_of(route.handler.__module__)],
        "summary": summary.removesuffix("."),
    }
    sentences = [*details.split(), _WHO.get(contract.audience), _scope_needed(contract)]
    if description := " ".join(filter(None, sentences)):
        described["description"] = description
    scopes = scopes_that_allow(contract.scope) if contract.scope else ()
    described["security"] = [{"key": [scope]} for scope in scopes]
    if contract.audience in ("any", "player"):
        described["security"].append({"token": []})
    if parameters := _parameters(route):
        described["parameters"] = parameters
    if contract.body is not NOTHING:
        content = {"application/json": {"schema": type(contract.body), "example": contract.example}}
        described["requestBody"] = {"required": bool(contract.body.validate({})), "content": content}
    successes = {status: _success(route, status, schema) for status, schema in contract.returns.items()}
    return described | {"responses": successes | failures(spec, route)}


def _scope_needed(contract: Contract) -> str | None:
    for_a_player = (
        ", or `play` with `Player-Id`" if contract.audience == "any" and contract.scope != "play" else ""
    )
    return (
        contract.scope
        and f"A key needs the scope `{'` or `'.join(scopes_that_allow(contract.scope))}`{for_a_player}."
    )


def _parameters(route: Route) -> list[Any]:
    contract, text = route.contract, {"type": "string"}
    parameters: list[Any] = [
        PATH_PARAMETERS[parent].component
        if parent in PATH_PARAMETERS
        else {"in": "path", "name": name, "schema": {**text, "minLength": 1}}
        for parent, name in re.findall(r"(\w*)/\{(\w+)\}", route.path)
    ]
    if contract.query is not NOTHING:
        parameters.append({"in": "query", "schema": type(contract.query)})
    if contract.audience in ("any", "player"):
        parameters.append("Player-Id")
    if route.method in KEYED_METHODS:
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
        body = _DOCUMENTS.get(media_type, {"type": "string"})
        content[media_type] = {"schema": {**body, "description": description}}
    headers = ["Request-Id", "Idempotent-Replayed"] if route.method in KEYED_METHODS else ["Request-Id"]
    headers += route.contract.response_headers
    return {"description": HTTPStatus(status).phrase, "headers": {h: h for h in headers}, "content": content}
