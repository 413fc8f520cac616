"""Give each person and program a key of its own. A key manages only those of its own operator and mode."""

from functools import partial

from blackjack.service.access import api_keys
from blackjack.service.core.caller import Reply
from blackjack.web.auth import bearer_secret
from blackjack.web.route import Call, route
from blackjack.web.schemas.keys import CreateKeyRequest, Key, KeyList, KeyWithSecret
from blackjack.web.schemas.paging import PageQuery

_route = partial(route, audience="operator", scope="keys")


@_route(
    "POST",
    "/v1/keys",
    body=CreateKeyRequest(),
    example={"name": "Dana at support", "scopes": ["read", "support"], "expires_at": "2099-01-01T00:00:00Z"},
    returns={201: KeyWithSecret},
    refusals=("too_many_keys",),
)
def create_key(call: Call) -> Reply:
    """Create a key.

    It can have no scope that your own key lacks, and cannot expire later. In each mode you may have 500
    working keys, and 10,000 including revoked and expired ones. `blackjack keys create` has no limit.
    """
    return api_keys.create_key(call.request, bearer_secret(call.environ), **call.body)


@_route("GET", "/v1/keys", query=PageQuery(), returns={200: KeyList})
def list_keys(call: Call) -> Reply:
    """List keys."""
    call.runtime.credentials.save_uses()
    return api_keys.list_keys(call.request, **call.query)


@_route("GET", "/v1/keys/{id}", returns={200: Key})
def get_key(call: Call, id: str) -> Reply:
    """Read a key."""
    call.runtime.credentials.save_uses()
    return api_keys.get_key(call.request, id)


@_route("DELETE", "/v1/keys/{id}", returns={200: Key}, past_watermark="allowed")
def revoke_key(call: Call, id: str) -> Reply:
    """Revoke a key.

    It stops working within 5 seconds. Your own key must have all of its scopes, and may be that key. The
    keys and tokens that it made go on working.
    """
    return api_keys.revoke_key(call.request, id)
