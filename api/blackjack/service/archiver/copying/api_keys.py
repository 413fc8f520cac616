"""Copying API keys to SQL.

The key registry is in another cluster slot than any book, so keys do not go through an outbox. The registry
is compared with the copies instead, which also finds the keys that earlier releases made.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from blackjack.archive.writing import api_keys, sources
from blackjack.redis_client import ResponseError, Unavailable
from blackjack.service.archiver.consistency.comparing import epoch_of
from blackjack.service.archiver.stores import Stores
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import ApiKey
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys


def not_copied(registry: Mapping[str, ApiKey], copies: Mapping[str, ApiKey]) -> dict[str, ApiKey]:
    """The keys, by hash, that SQL lacks or does not know to be revoked."""
    return {digest: key for digest, key in registry.items() if key.is_later_than(copies.get(digest))}


def copy_keys(stores: Stores, keys: Mapping[str, ApiKey]) -> dict[str, ApiKey]:
    """Copies the keys. Returns those that must wait, because their book is not archived from this Redis."""
    books = {digest: Book.of(key.operator, key.live) for digest, key in keys.items()}
    followed = {book for book in set(books.values()) if _is_followed(stores, book)}
    if ready := {digest: key for digest, key in keys.items() if books[digest] in followed}:
        ApiKeys(stores.redis).require_safe(ready.values())
        with stores.database.writing() as connection:
            api_keys.write(connection, ready)
    return {digest: key for digest, key in keys.items() if digest not in ready}


def _is_followed(stores: Stores, book: Book) -> bool:
    """False on a copy of Redis, as for staging, whose keys and revocations must not reach the original."""
    known = stores.database.ask(partial(sources.sources_of, book=book))
    epochs = {source.epoch for source in known if not source.retired}
    # A revocation is copied even while the book's own shard is down.
    with suppress(Unavailable, Unreadable, ResponseError):
        return bool(epochs) and epoch_of(stores, book) in epochs
    return bool(epochs)
