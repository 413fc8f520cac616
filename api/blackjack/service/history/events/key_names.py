"""Finds the names of the keys in the feed's events. A name never changes, so no event stores it."""

from collections.abc import Set
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from blackjack.redis_client import Redis, Unavailable
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys

if TYPE_CHECKING:
    from blackjack.archive.queries import Archive

MOST_REMEMBERED = 20_000

_remembered: dict[tuple[Book, str], str | None] = {}


def key_names(redis: Redis, archive: "Archive", book: Book, ids: Set[str]) -> dict[str, str | None]:
    """The names by id. A key is left out if it cannot be found, since that must not stop the feed.

    The feed's own `key.created` is asked first: it outlives a loss of Redis, and needs no other shard. The
    registry has a key so new that its event is still on the way.
    """
    from blackjack.archive.queries import feed  # SQLAlchemy is slow to load.

    if len(_remembered) >= MOST_REMEMBERED:
        _remembered.clear()
    names = {}
    for id in ids:
        with suppress(KeyError):
            names[id] = _remembered[book, id]
    if missing := ids - names.keys():
        with suppress(Unreadable):
            names |= archive.database.ask(partial(feed.key_names, book=book.id, ids=missing))
    if missing := ids - names.keys():
        with suppress(Unavailable, Unreadable):
            own = ApiKeys(redis).read().of(book)
            names |= {id: own[id].name if id in own else None for id in missing}
    _remembered.update({(book, id): name for id, name in names.items()})
    return names
