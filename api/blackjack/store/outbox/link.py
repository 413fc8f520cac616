"""What a book remembers of its archive. Every write here goes on when Redis is full."""

import secrets
from collections.abc import Sequence
from typing import Annotated

import msgspec

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book
from blackjack.store.lua import script

_ATTACH, _NOTE = script("outbox/link_attach"), script("outbox/link_note")

Number = Annotated[int, msgspec.Meta(ge=0, lt=2**53)]
"""Lua counts exactly only so far."""


class Link(msgspec.Struct, frozen=True):
    database: str
    """The archive's identity."""
    source: Number
    """The book's own. A book that is emptied and begun again gets another."""
    head: Number
    token: bytes
    """With `head`, the outbox's last entry."""
    mark: Number
    mark_token: bytes
    """With `mark`, the entry up to which history may have been trimmed."""
    newest_round: str = ""
    newest_table: str = ""
    """Of the index members that have been trimmed."""
    copied: Number = 0
    """The last entry that the database was seen to have."""
    scanned_at: Number = 0
    """When history that has no entry was last looked for. 0 until the first scan has ended."""
    to_scan: Number = 0
    rewinds: Number = 0
    rival: bool = False
    """Whether another Redis was found to be feeding the same history."""
    asleep: bool = False
    """Whether the next commit should wake the archiver."""


def read_link(redis: Redis, book: Book) -> Link | None:
    return link_in(redis.call("HGETALL", book.key(keys.ARCHIVE)))


def link_in(flat: Sequence[bytes]) -> Link | None:
    if not flat:
        return None
    try:
        pairs = zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True)
        fields = {name: value if name.endswith("token") else value.decode() for name, value in pairs}
        return msgspec.convert(fields, Link, strict=False)
    except ValueError:
        raise Unreadable(keys.ARCHIVE, "holds something that makes no sense") from None


def attach(redis: Redis, book: Book, database: str) -> Link:
    """From now on its commits fill the outbox. A book that has an archive keeps it."""
    args = (database, secrets.randbits(53), secrets.token_bytes(8))
    link = link_in(redis.run(_ATTACH, [book.key(keys.ARCHIVE)], args, durable=True))
    assert link is not None
    return link


def detach(redis: Redis, book: Book) -> None:
    redis.call("UNLINK", book.key(keys.ARCHIVE), book.key(keys.OUTBOX))


def note(redis: Redis, book: Book, link: Link, **fields: str | int) -> None:
    """Sets fields of the link, if it is still this one."""
    args = [
        each for name, value in fields.items() for each in (name, value if type(value) is str else int(value))
    ]
    redis.run(_NOTE, [book.key(keys.ARCHIVE)], (link.source, *args))
