"""A book's link to its archive: a Redis hash that names the database and tracks copying and trimming.

Every write here works even when Redis is full.
"""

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
"""Lua's numbers are exact only below 2**53."""


class Link(msgspec.Struct, frozen=True):
    database: str
    """The random identity of the archive's database."""
    source: Number
    """The random id of this outbox. A book that is emptied and begun again gets a new one."""
    head: Number
    token: bytes
    """`head` and `token` are the number and token of the outbox's last entry."""
    mark: Number
    mark_token: bytes
    """`mark` and `mark_token` identify the entry up to which history may have been trimmed."""
    newest_round: str = ""
    newest_table: str = ""
    newest_tournament: str = ""
    """These three are the highest index members that have been trimmed."""
    newest_adjusted_round: str = ""
    """The highest index member among the rounds that have had an adjustment trimmed."""
    copied: Number = 0
    """The last entry that the database was seen to have."""
    scanned_at: Number = 0
    """When the last scan ended. While it is 0 a scan is due, and reports wait for it."""
    to_scan: Number = 0
    rewinds: Number = 0
    rival: bool = False
    """Whether another Redis was found to be writing the same book to the same database."""
    asleep: bool = False
    """Whether the next commit should wake the archiver."""
    upgrade_scanned: bool = False
    """Whether release 1.2 or later has finished a scan.

    Release 1.1 let servers of 1.0, which write no outbox entries, run beside it. So a book that only 1.1 has
    scanned may hold history that the database lacks, and is scanned once more.
    """
    debits_checked_in: str = ""
    """The last epoch in which the pending debits were compared with the history that rewinds set aside."""

    @property
    def is_scanned(self) -> bool:
        """Whether a scan has given an outbox entry to all the history that had none."""
        return self.scanned_at > 0 and self.upgrade_scanned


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
    """Links a book to a database, so that its commits fill the outbox. An existing link is kept."""
    args = (database, secrets.randbits(53), secrets.token_bytes(8))
    link = link_in(redis.run(_ATTACH, [book.key(keys.ARCHIVE)], args, durable=True))
    assert link is not None
    return link


def detach(redis: Redis, book: Book) -> None:
    redis.call("UNLINK", book.key(keys.ARCHIVE), book.key(keys.OUTBOX))


def update_link(redis: Redis, book: Book, link: Link, **fields: str | int) -> None:
    """Sets fields of the link, unless the book has been given another link since this one was read."""
    args = [
        each for name, value in fields.items() for each in (name, value if type(value) is str else int(value))
    ]
    redis.run(_NOTE, [book.key(keys.ARCHIVE)], (link.source, *args))
