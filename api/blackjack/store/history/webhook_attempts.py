"""Stores the latest tries of each webhook."""

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import WebhookAttempt
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.snapshot import Snapshot

MOST_KEPT = 100

_NOTE = script("history/note_attempt")


def add(redis: Redis, snapshot: Snapshot, webhook: str, attempt: WebhookAttempt) -> bool:
    """Saves an attempt. Returns False, and writes nothing, if the webhooks changed since the snapshot."""
    names = [snapshot.book.key(name) for name in (keys.WEBHOOKS, keys.webhook_attempts(webhook))]
    return bool(redis.run(_NOTE, names, (snapshot.head(keys.WEBHOOKS), codec.pack_entry(attempt), MOST_KEPT)))


def newest_first(redis: Redis, book: Book, webhook: str) -> list[WebhookAttempt]:
    name = keys.webhook_attempts(webhook)
    stored = redis.call("LRANGE", book.key(name), 0, -1)
    return [codec.unpack_entry(name, data, WebhookAttempt) for data in reversed(stored)]


def keep_test(redis: Redis, book: Book, test: str, attempt: WebhookAttempt, seconds: int) -> None:
    """Keeps a test's outcome, for a repeat of the request that sent it."""
    redis.call("SET", book.key(keys.webhook_test(test)), codec.pack_entry(attempt), "EX", seconds)


def kept_test(redis: Redis, book: Book, test: str) -> WebhookAttempt | None:
    name = keys.webhook_test(test)
    data = redis.call("GET", book.key(name))
    return codec.unpack_entry(name, data, WebhookAttempt) if data else None
