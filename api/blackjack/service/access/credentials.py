"""Finds the caller for an API key or a player's token. Answers are cached briefly, to spare Redis."""

import threading
import time
from concurrent.futures import Future
from typing import NamedTuple

from blackjack.redis_client import Redis, ResponseError, Unavailable
from blackjack.service.access.tokens import find_token
from blackjack.service.core.caller import Caller
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys

TRUST_SECONDS = 4.0
"""How long an answer is cached. A revoked key or token must stop working within 5 seconds."""
MOST_REMEMBERED = 20_000
REGISTRY_PATIENCE_SECONDS = 0.25
SAVE_USES_SECONDS = 1.0


class Credential(NamedTuple):
    """A key or token that has been checked. Times are on this process's monotonic clock."""

    caller: Caller
    trusted_until: float
    expires_at: float


class Credentials:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._api_keys = ApiKeys(redis)
        self._checked: dict[str, Credential] = {}
        self._known_keys: dict[str, Credential] = {}
        """The API keys found in the registry so far, for use while it is unreachable."""
        self._unsaved_uses: dict[str, float] = {}
        """When each key, by id, was last looked up. A key in use is looked up every `TRUST_SECONDS`."""

    def check(self, secret: str) -> Credential:
        now = time.monotonic()
        known = self._checked.get(secret)
        if known is None or known.trusted_until <= now:
            self.forget(secret)
            known = self._look_up(secret, now)
            if len(self._checked) >= MOST_REMEMBERED:
                self._checked.clear()
            self._checked[secret] = known
        return known

    def forget(self, secret: str) -> None:
        self._checked.pop(secret, None)

    def note_use(self, key_id: str) -> None:
        self._unsaved_uses[key_id] = time.monotonic()

    def save_uses(self) -> None:
        """Records when keys were last used. It is a background job, so that no request waits for it."""
        uses, self._unsaved_uses = self._unsaved_uses, {}
        try:
            if uses:
                self._api_keys.note_uses({id: time.monotonic() - at for id, at in uses.copy().items()})
        except (Unavailable, ResponseError):
            self._unsaved_uses = uses | self._unsaved_uses

    def _look_up(self, secret: str, now: float) -> Credential:
        if secret.startswith("sk_") and (holder := self._holder_of(secret)):
            if holder.expires_at <= time.monotonic():
                raise ServiceRefusal("unauthorized", "This key has expired. Send a current one.")
            assert holder.caller.key is not None
            self.note_use(holder.caller.key.id)
            return holder._replace(trusted_until=min(now + TRUST_SECONDS, holder.expires_at))
        if found := find_token(self._redis, secret):
            caller, seconds_left = found
            return Credential(caller, now + min(seconds_left, TRUST_SECONDS), now + seconds_left)
        detail = "This key or token is unknown or revoked. Send a current one as Authorization: Bearer."
        raise ServiceRefusal("unauthorized", detail)

    def _holder_of(self, secret: str) -> Credential | None:
        """The credential of this API key, which may have expired. None if it is unknown or revoked.

        On a cluster the registry's shard can be down while a book's is up. So each book also lists its
        revoked keys, and that list decides if the registry is slow to answer.
        """
        holder, primary_of = self._known_keys.get(secret), self._redis.primary_of
        if holder is None or primary_of(holder.caller.book.prefix) == primary_of(keys.API_KEYS):
            return self._ask_registry(secret)
        answer: Future[Credential | None] = Future()

        def ask() -> None:
            try:
                answer.set_result(self._ask_registry(secret))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=ask, daemon=True).start()
        try:
            return answer.result(REGISTRY_PATIENCE_SECONDS)
        except (TimeoutError, Unavailable):
            return None if self._api_keys.is_revoked_in(holder.caller.book, secret) else holder

    def _ask_registry(self, secret: str) -> Credential | None:
        asked_at = time.monotonic()
        key = self._api_keys.look_up(secret)
        if key is None:
            self._known_keys.pop(secret, None)
            return None
        expires_at = asked_at + self._api_keys.seconds_left(key)
        caller = Caller(Book.of(key.operator, key.live), key=key)
        holder = self._known_keys[secret] = Credential(caller, asked_at, expires_at)
        return holder
