"""Creating, listing and revoking an operator's API keys, with one of those keys."""

import hashlib
import hmac
import os
from collections.abc import Collection, Iterable
from typing import get_args

from msgspec.structs import replace

from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.service.core.attempts import Attempts
from blackjack.service.core.caller import Reply, Request, scopes_that_include
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.service.transaction import Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import ApiKey, Scope
from blackjack.store.registry.api_keys import ApiKeys, Registry, in_order, secret_from

MOST_WORKING = 500
MOST_EVER = 10_000
"""The most keys, counting revoked and expired ones, which are kept so that the feed can name them.

`blackjack keys create` ignores both limits.
"""


def create_key(
    request: Request,
    credential: str,
    scopes: Collection[Scope],
    name: str | None = None,
    expires_at: int | None = None,
) -> Reply:
    """Creates a key with the caller's own key, whose secret is `credential`.

    The registry is in another cluster slot than the book, so a key and its receipt cannot be one commit. The
    receipt is written first, with a random seed. The key's id and secret follow from that seed, so a repeat
    finds the same key, or adds it if a crash came in between. The secret also depends on `credential`, so it
    cannot be worked out from anything that Redis holds.
    """
    api_keys, maker = ApiKeys(request.redis), _own_key(request)
    require_scopes(maker, scopes, "grant")

    def decide(commit: Commit) -> Effect:
        _check_expiry(expires_at, maker, commit.snapshot.now)
        _require_room(_keys_of(request, registry), registry.now)
        return Effect(keys.secret_seed(os.urandom(24).hex()), 201)

    registry = api_keys.read()
    reply = transact(request.tied_to(credential), [], decide, lambda _, made: {"seed": made.id})
    seed = reply.body["seed"].encode()
    secret = secret_from(maker.live, hmac.digest(credential.encode(), seed, "sha256"))

    for _ in Attempts():
        registry = api_keys.read(safely=True)
        own = _keys_of(request, registry)
        if key := registry.holder_of(secret):
            break
        _require_room(own, registry.now)
        key = ApiKey(
            "key_" + hashlib.blake2b(seed, digest_size=6).hexdigest(),
            maker.operator,
            maker.live,
            secret[-4:],
            registry.now,
            name=name,
            scopes=in_order(scopes),
            expires_at=expires_at or maker.expires_at,
            created_by=request.actor,
        )
        if api_keys.add(secret, key, registry):
            break
    assert key is not None
    return replace(reply, body=_views(api_keys, [key])[0] | {"secret": secret})


def list_keys(request: Request, limit: int = 50, cursor: str | None = None) -> Reply:
    """Lists the book's keys, newest first. A cursor is the id of the last key on the page before."""
    api_keys = ApiKeys(request.redis)
    own = _keys_of(request, api_keys.read())
    if cursor is not None and cursor not in own:
        raise invalid([Flaw("/cursor", "Give the next_cursor of the page before, unchanged.")])
    ids = [*reversed(own)]
    rest = ids if cursor is None else ids[ids.index(cursor) + 1 :]
    page = _views(api_keys, [own[id] for id in rest[:limit]])
    return Reply({"data": page, "next_cursor": rest[limit - 1] if rest[limit:] else None})


def get_key(request: Request, id: str) -> Reply:
    api_keys = ApiKeys(request.redis)
    if (key := _keys_of(request, api_keys.read()).get(id)) is None:
        raise not_found("key")
    return Reply(_views(api_keys, [key])[0])


def revoke_key(request: Request, id: str) -> Reply:
    """Revokes a key, if the caller's key has all of its scopes.

    Expiry is not compared, because a key that expires must be able to revoke a leaked one that does not.
    """
    api_keys = ApiKeys(request.redis)
    if key := _keys_of(request, api_keys.read()).get(id):
        require_scopes(_own_key(request), _scopes_of(key), "revoke a key that has")
        key = api_keys.revoke(id, request.actor)
    if key is None:
        raise not_found("key")
    return Reply(_views(api_keys, [key])[0])


def key_view(key: ApiKey) -> View:
    """A key as the feed shows it. The routes add more fields."""
    return {
        "id": key.id,
        "name": key.name,
        "scopes": _scopes_of(key),
        "created_at": rfc3339(key.created_at),
        "expires_at": key.expires_at and rfc3339(key.expires_at),
        "revoked_at": key.revoked_at and rfc3339(key.revoked_at),
    }


def _views(api_keys: ApiKeys, listed: list[ApiKey]) -> list[View]:
    used = api_keys.last_uses([key.id for key in listed])
    return [
        {
            **key_view(key),
            "livemode": key.live,
            "last4": key.last4,
            "created_by": key.created_by and key.created_by.key,
            "last_used_at": rfc3339(used[key.id]) if key.id in used else None,
        }
        for key in listed
    ]


def _scopes_of(key: ApiKey) -> list[Scope]:
    return [scope for scope in get_args(Scope) if key.may(scope)]


def _own_key(request: Request) -> ApiKey:
    assert request.caller.key is not None
    return request.caller.key


def _keys_of(request: Request, registry: Registry) -> dict[str, ApiKey]:
    """The book's keys. Refuses a caller whose own key has just been revoked.

    A worker caches a key for some seconds, and a revoked key must not use that time to create another.
    """
    own = registry.of(request.caller.book)
    caller = own.get(_own_key(request).id)
    if caller is None or not caller.works_at(registry.now):
        raise ServiceRefusal("unauthorized", "This key has been revoked, or has expired. Send a current one.")
    return own


def require_scopes(own: ApiKey, scopes: Iterable[Scope], verb: str) -> None:
    if lacking := in_order([scope for scope in scopes if not any(map(own.may, scopes_that_include(scope)))]):
        detail = f"This key cannot {verb} a scope that it lacks: {', '.join(lacking)}. Use a key that can."
        raise ServiceRefusal("forbidden", detail)


def _check_expiry(expires_at: int | None, maker: ApiKey, now: int) -> None:
    if expires_at is None:
        return
    if expires_at <= now:
        raise invalid([Flaw("/expires_at", "Give a time in the future, or leave it out.")])
    if maker.expires_at and expires_at > maker.expires_at:
        advice = f"Give a time no later than {rfc3339(maker.expires_at)}, when your own key expires."
        raise invalid([Flaw("/expires_at", advice)])


def _require_room(own: dict[str, ApiKey], now: int) -> None:
    if sum(key.works_at(now) for key in own.values()) >= MOST_WORKING:
        raise ServiceRefusal("too_many_keys", f"You may have {MOST_WORKING} that work. Revoke one first.")
    if len(own) >= MOST_EVER:
        detail = f"You have had {MOST_EVER} keys. Only `blackjack keys create` can make more."
        raise ServiceRefusal("too_many_keys", detail)
