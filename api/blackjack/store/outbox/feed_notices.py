"""The pub/sub notice by which the archiver says that a book's feed has new events. Nothing is stored."""

import msgspec

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.keys import Book


class FeedNotice(msgspec.Struct, frozen=True):
    """Sums up the events above `after`, up to `last`, so that a reader they do not concern needs no query."""

    after: int
    last: int
    types: frozenset[str]
    players: frozenset[str]


def publish(redis: Redis, book: Book, added: FeedNotice | None) -> None:
    """With None, the notice makes every reader query the feed."""
    redis.call("PUBLISH", book.key(keys.FEED), msgspec.msgpack.encode(added))


def notice_in(message: bytes) -> FeedNotice | None:
    try:
        return msgspec.msgpack.decode(message, type=FeedNotice)
    except ValueError:
        return None
