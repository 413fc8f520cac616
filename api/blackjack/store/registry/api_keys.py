"""Stores operators' API keys. Only the hashes of their secrets are kept."""

import hashlib
import math
import re
import secrets
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple, get_args

from msgspec.structs import replace

from blackjack.redis_client import Redis, Script, Unavailable
from blackjack.store import keys
from blackjack.store.epoch_gates import GATES
from blackjack.store.format import codec
from blackjack.store.format.records import Actor, ApiKey, Scope
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.registry.books import open_book
from blackjack.store.snapshot import begin_epoch, load

LONGEST_NAME = 64
KEY_NAME_FORM = f"1 to {LONGEST_NAME} printable characters, with no space at either end"
_OPERATOR_NAME = re.compile(rf"[^\W_][\w .@-]{{0,{LONGEST_NAME - 1}}}(?<! )")
_OPERATOR_NAME_FORM = f"1 to {LONGEST_NAME} letters, digits, spaces and . _ @ -"

# Writes are scripts so that they can wait for replicas: a failover must not bring a revoked key back.
_SET = Script("#!lua flags=allow-oom\nreturn redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])")
_ADD, _REPLACE = script("api_keys/add"), script("api_keys/replace")
_LIST, _FIND = script("api_keys/list", "clock"), script("api_keys/find", "epoch")
_SET_IF_NEW = Script("#!lua flags=allow-oom\nreturn redis.call('HSETNX', KEYS[1], ARGV[1], ARGV[2])")


class Registry(NamedTuple):
    """Every operator's keys, as read at one moment."""

    by_digest: dict[str, ApiKey]
    now: int

    def of(self, book: Book) -> dict[str, ApiKey]:
        """One book's keys by id, oldest first."""
        own = (key for key in self.by_digest.values() if Book.of(key.operator, key.live) == book)
        return {key.id: key for key in sorted(own, key=lambda key: (key.created_at, key.id))}

    def holder_of(self, secret: str) -> ApiKey | None:
        return self.by_digest.get(digest_of(secret))


class ApiKeys:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def create(
        self,
        operator: str,
        live: bool,
        name: str | None = None,
        scopes: Collection[Scope] = (),
        expires_at: int | None = None,
    ) -> str:
        """Creates a key, and its book if need be. Returns the secret, which cannot be read again.

        With no scopes, it has them all.
        """
        if not _OPERATOR_NAME.fullmatch(operator):
            raise ValueError(f"An operator's name is {_OPERATOR_NAME_FORM}, such as acme.")
        if name is not None and not is_key_name(name):
            raise ValueError(f"A key's name is {KEY_NAME_FORM}, such as support.")
        now = self._now()
        if expires_at is not None and expires_at <= now:
            raise ValueError("A key's expiry must be in the future.")
        open_book(self._redis, operator, live)
        secret = secret_from(live, secrets.token_bytes(24))
        id = f"key_{secrets.token_hex(6)}"
        key = ApiKey(id, operator, live, secret[-4:], now, None, name, in_order(scopes) or None, expires_at)
        self._redis.run(_SET, [keys.API_KEYS], (digest_of(secret), codec.pack_document(key)), durable=True)
        self._announce()
        return secret

    def add(self, secret: str, key: ApiKey, as_read: Registry) -> bool:
        """Adds a key to a book that exists. False if any key has been added since that read."""
        args = (digest_of(secret), codec.pack_document(key), len(as_read.by_digest))
        if added := self._redis.run(_ADD, [keys.API_KEYS], args, durable=True):
            self._announce()
        return bool(added)

    def find(self, secret: str) -> ApiKey | None:
        """The key with this secret, or None if it is unknown, revoked or expired."""
        key = self.look_up(secret)
        return key if key and self.seconds_left(key) > 0 else None

    def look_up(self, secret: str) -> ApiKey | None:
        """The key with this secret, which may have expired. None if it is unknown or revoked."""
        key = self.with_digest(digest_of(secret))
        return key if key and key.revoked_at is None else None

    def with_digest(self, digest: str) -> ApiKey | None:
        """The key whose secret has this hash, even if it is revoked or expired."""
        redis, gate = self._redis, GATES.get(self._redis)
        while True:
            data, epoch = redis.run(_FIND, [keys.API_KEYS, keys.REGISTRY.key(keys.EPOCH)], (digest,))
            if gate is None or (epoch and gate.open_in.get(keys.REGISTRY) == epoch.decode()):
                return _unpack(data) if data else None
            gate.wait(keys.REGISTRY, begin_epoch(redis, keys.REGISTRY))

    def seconds_left(self, key: ApiKey) -> float:
        """How long until the key expires, by Redis's clock."""
        return math.inf if key.expires_at is None else (key.expires_at - self._now()) / 1000

    def is_revoked_in(self, book: Book, secret: str) -> bool:
        """Whether a key known to be this book's has been revoked. It reads only the book's own primary."""
        if gate := GATES.get(self._redis):
            epoch = load(self._redis, book, []).epoch
            if gate.open_in.get(book) != epoch:
                gate.wait(book, epoch)
        return bool(self._redis.call("HEXISTS", book.key(keys.REVOKED_KEYS), digest_of(secret)))

    def revoke(self, id_or_secret: str, by: Actor | None = None) -> ApiKey | None:
        """Returns the key as revoked, or None if there is no such key. The first revocation stands."""
        flat, now = self._redis.run(_LIST, [keys.API_KEYS], ())
        for digest, data in _pairs(flat).items():
            key = _unpack(data)
            if id_or_secret == key.id or digest_of(id_or_secret) == digest:
                revoked = key if key.revoked_at else replace(key, revoked_at=now, revoked_by=by)
                args = (digest, data, codec.pack_document(revoked))
                _, stored = self._redis.run(_REPLACE, [keys.API_KEYS], args, durable=True)
                self._announce()
                self.list_as_revoked(Book.of(key.operator, key.live), [digest])
                return _unpack(stored) if stored else None
        return None

    def put_back(self, digest: str, key: ApiKey) -> bool:
        """Adds a key from its copy in SQL, or repeats its revocation. True if the registry lacked either."""
        redis, record = self._redis, codec.pack_document(key)
        changed = bool(redis.run(_SET_IF_NEW, [keys.API_KEYS], (digest, record), durable=True))
        if not changed and key.is_later_than(_unpack(data := redis.call("HGET", keys.API_KEYS, digest))):
            changed = bool(redis.run(_REPLACE, [keys.API_KEYS], (digest, data, record), durable=True)[0])
        if changed:
            self._announce()
        if key.revoked_at:
            # The book's shard may be down. The book gets the list again when it is back.
            with suppress(Unavailable):
                self.list_as_revoked(Book.of(key.operator, key.live), [digest])
        return changed

    def list_as_revoked(self, book: Book, digests: Sequence[str]) -> None:
        """Adds keys to the book's own list of revoked ones, and makes its streams check their keys."""
        for digest in digests:
            self._redis.run(_SET, [book.key(keys.REVOKED_KEYS)], (digest, ""), durable=True)
        if digests:
            self._redis.call("PUBLISH", book.key(keys.REVOCATIONS), "")

    def listed_as_revoked(self, book: Book) -> set[str]:
        return {digest.decode() for digest in self._redis.call("HKEYS", book.key(keys.REVOKED_KEYS))}

    def read(self, safely: bool = False) -> Registry:
        """Reads every key. With `safely`, it waits for the replicas, so no failover can lose what it read."""
        flat, now = self._redis.run(_LIST, [keys.API_KEYS], (), durable=safely)
        return Registry({digest: _unpack(data) for digest, data in _pairs(flat).items()}, now)

    def require_safe(self, listed: Collection[ApiKey]) -> None:
        """With the replica wait on, returns only once no failover can lose the listed keys."""
        if not set(listed) <= set(self.read(safely=True).by_digest.values()):
            raise Unavailable("The keys changed while they were being read.")

    def note_uses(self, seconds_ago: Mapping[str, float]) -> None:
        """Records when each of these keys, by id, was last used."""
        now = self._now()
        times = ((id, str(now - int(seconds * 1000))) for id, seconds in seconds_ago.items())
        self._redis.call("HSET", keys.API_KEY_USES, *chain.from_iterable(times))

    def last_uses(self, ids: Sequence[str]) -> dict[str, int]:
        times = self._redis.call("HMGET", keys.API_KEY_USES, *ids) if ids else []
        return {id: int(time) for id, time in zip(ids, times, strict=True) if time}

    def _announce(self) -> None:
        self._redis.call("PUBLISH", keys.API_KEYS, "")

    def _now(self) -> int:
        seconds, microseconds = self._redis.call_on(self._redis.primary_of(keys.API_KEYS), "TIME")
        return int(seconds) * 1000 + int(microseconds) // 1000

    def list(self) -> list[ApiKey]:
        return sorted(self.read().by_digest.values(), key=lambda key: key.created_at)


def is_key_name(name: str) -> bool:
    return 0 < len(name) <= LONGEST_NAME and name.isprintable() and name == name.strip()


def secret_from(live: bool, random: bytes) -> str:
    return f"sk_{'live' if live else 'test'}_{random[:24].hex()}"


def in_order(scopes: Collection[Scope]) -> tuple[Scope, ...]:
    return tuple(scope for scope in get_args(Scope) if scope in scopes)


def _pairs(flat: Sequence[bytes]) -> dict[str, bytes]:
    return {digest.decode(): data for digest, data in zip(flat[::2], flat[1::2], strict=True)}


def _unpack(data: bytes) -> ApiKey:
    return codec.unpack_document("an API key", data, ApiKey)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
