"""Health checks, and this contract. None needs a key."""

from flask import Response, current_app

from blackjack.service.core.caller import Reply
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.store.operations.servers import try_a_write
from blackjack.web.proxies import path_prefix
from blackjack.web.route import Call, route
from blackjack.web.schemas.service import Health


@route("GET", "/healthz", audience="public", returns={200: Health})
def check_health(call: Call) -> Reply:
    """Check that the worker is alive."""
    return Reply({"status": "ok"})


@route("GET", "/readyz", audience="public", returns={200: Health}, refusals=("unavailable",))
def check_ready(call: Call) -> Reply:
    """Check that the worker can write to Redis, and that the server is not about to stop.

    It stays 200 when Redis is at `maxmemory`, because reads still work. On a cluster, one working shard is
    enough.
    """
    if current_app.extensions["blackjack"].is_draining():
        raise ServiceRefusal("unavailable", "This server is about to stop. Send requests to another.")
    try_a_write(call.runtime.redis)
    return Reply({"status": "ok"})


@route(
    "GET",
    "/openapi.yaml",
    audience="public",
    returns={200: None},
    other_media={"application/yaml": "OpenAPI 3.1."},
)
def get_contract_as_yaml(call: Call) -> Response:
    """Read this contract as YAML."""
    from blackjack.web.openapi import as_yaml

    return Response(as_yaml(path_prefix()), content_type="application/yaml")


@route(
    "GET",
    "/openapi.json",
    audience="public",
    returns={200: None},
    other_media={"application/json": "OpenAPI 3.1."},
)
def get_contract_as_json(call: Call) -> Response:
    """Read this contract as JSON."""
    from blackjack.web.openapi import as_json

    return Response(as_json(path_prefix()), content_type="application/json")
