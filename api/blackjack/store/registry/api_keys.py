"""Stores operators' API keys. Only the hashes of their secrets are kept."""

import hashlib
import re
import secrets
from collections.abc import Collection, Sequence
from typing import get_args

from msgspec.structs import replace

from blackjack.redis_client import Redis, Script, Unavailable
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import ApiKey, Scope
from blackjack.store.keys import Book
from blackjack.store.registry.books import open_book

_NAME = re.compile(r"[^\W_][\w .@-]{0,63}(?<! )")
_NAME_FORM = "1 to 64 letters, digits, spaces and . _ @ -"
_SAVE = Script("#!lua\nreturn redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])")
_READ = Script("#!lua flags=no-writes\nreturn redis.call('HGETALL', KEYS[1])")


class ApiKeys:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def create(
        self, operator: str, live: bool, name: str | None = None, scopes: Collection[Scope] = ()
    ) -> str:
        """Creates a key and returns its secret, which cannot be read again.

        With no scopes, it has them all.
        """
        if not _NAME.fullmatch(operator):
            raise ValueError(f"An operator's name is {_NAME_FORM}, such as acme.")
        if name is not None and not _NAME.fullmatch(name):
            raise ValueError(f"A key's name is {_NAME_FORM}, such as support.")
        open_book(self._redis, operator, live)
        secret = f"sk_{'live' if live else 'test'}_{secrets.token_hex(24)}"
        chosen = tuple(scope for scope in get_args(Scope) if scope in scopes) or None
        key = ApiKey(
            f"key_{secrets.token_hex(6)}", operator, live, secret[-4:], self._now(), None, name, chosen
        )
        self._save(_digest(secret), key)
        return secret

    def find(self, secret: str) -> ApiKey | None:
        """The key with this secret, or None if it is unknown or revoked."""
        data = self._redis.call("HGET", keys.API_KEYS, _digest(secret))
        key = codec.unpack_document("an API key", data, ApiKey) if data else None
        return key if key and key.revoked_at is None else None

    def is_revoked_in(self, book: Book, secret: str) -> bool:
        """Whether a key known to be this book's has been revoked. It reads only the book's own primary."""
        return bool(self._redis.call("HEXISTS", book.key(keys.REVOKED_KEYS), _digest(secret)))

    def revoke(self, id_or_secret: str) -> bool:
        """Revokes a key. Returns False if there is no such key."""
        for digest, key in self._by_digest().items():
            if id_or_secret == key.id or _digest(id_or_secret) == digest:
                self._save(digest, replace(key, revoked_at=key.revoked_at or self._now()))
                book = Book.of(key.operator, key.live)
                self._redis.run(_SAVE, [book.key(keys.REVOKED_KEYS)], (digest, ""), durable=True)
                self._redis.call("PUBLISH", book.key(keys.REVOCATIONS), "")
                return True
        return False

    def require_safe(self, listed: Collection[ApiKey]) -> None:
        """With the replica wait on, returns only once no failover can lose the listed keys."""
        safe = _unpack(self._redis.run(_READ, [keys.API_KEYS], (), durable=True))
        if not set(listed) <= set(safe.values()):
            raise Unavailable("The keys changed while they were being read.")

    def _by_digest(self) -> dict[str, ApiKey]:
        return _unpack(self._redis.call("HGETALL", keys.API_KEYS))

    def _save(self, digest: str, key: ApiKey) -> None:
        # This is a script so that it can wait for replicas: a failover must not bring a revoked key back.
        self._redis.run(_SAVE, [keys.API_KEYS], (digest, codec.pack_document(key)), durable=True)
        self._redis.call("PUBLISH", keys.API_KEYS, "")

    def _now(self) -> int:
        seconds, microseconds = self._redis.call_on(self._redis.primary_of(keys.API_KEYS), "TIME")
        return int(seconds) * 1000 + int(microseconds) // 1000

    def list(self) -> list[ApiKey]:
        return sorted(self._by_digest().values(), key=lambda key: key.created_at)


def _unpack(flat: Sequence[bytes]) -> dict[str, ApiKey]:
    pairs = zip(flat[::2], flat[1::2], strict=True)
    return {digest.decode(): codec.unpack_document("an API key", data, ApiKey) for digest, data in pairs}


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
