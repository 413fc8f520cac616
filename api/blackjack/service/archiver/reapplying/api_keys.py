"""Putting back the revocations and the API keys that the registry, or a book's own list, has lost."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from blackjack.archive.writing import api_keys, sources
from blackjack.redis_client import Unavailable
from blackjack.service.access.api_keys import key_view
from blackjack.service.archiver.reapplying.lost import Lost
from blackjack.service.archiver.stores import Stores
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import ApiKey, FeedNote
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import read_link
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.registry.books import open_book

log = logging.getLogger(__name__)


def reapply_keys(stores: Stores, registered: Mapping[str, ApiKey], copies: Mapping[str, ApiKey]) -> None:
    """Puts back the keys and revocations that only SQL has. Both mappings are by the secret's hash."""
    redis, has_book = stores.redis, dict[Book, bool]()
    for digest, key in copies.items():
        if not key.is_later_than(registered.get(digest)):
            continue
        book = Book.of(key.operator, key.live)
        if digest not in registered:
            if book not in has_book:
                has_book[book] = _has_book(stores, book)
            if not has_book[book]:
                continue
            open_book(redis, key.operator, key.live)
        if ApiKeys(redis).put_back(digest, key):
            log.warning("Redis had lost %s or its revocation, which is now put back", key.id)
            with suppress(Unavailable, Unreadable):
                now = entries.redis_time(redis, book)
                entries.enqueue(redis, book, now, [], [FeedNote("key.reapplied", key_view(key))])


def _has_book(stores: Stores, book: Book) -> bool:
    """Whether Redis has the same book as SQL. If not, a restored key would open an empty or other book."""
    known = stores.database.ask(partial(sources.sources_of, book=book))
    with suppress(Unavailable, Unreadable):
        link = read_link(stores.redis, book)
        return link is not None and not link.rival and any(source.id == link.source for source in known)
    return False


def relist_revoked_keys(lost: Lost) -> None:
    """Restores the book's own list of revoked keys, which is checked while the registry's shard is down."""
    if revoked := lost.stores.database.ask(partial(api_keys.revoked, book=lost.book.id)):
        registry = ApiKeys(lost.stores.redis)
        registry.list_as_revoked(lost.book, [*set(revoked) - registry.listed_as_revoked(lost.book)])
