"""Reading the outbox, and adding to it what no commit has told of."""

import json
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from blackjack.redis_client import Redis, Unavailable
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import Change, FeedNote, OutboxEntry
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.outbox.link import Link, link_in

_READ, _SLEEP, _MARK = (script(f"outbox/{job}") for job in ("read", "sleep", "mark"))
_ANNOUNCE = script("outbox/announce", "outbox/appending")


class Entry(NamedTuple):
    number: int
    token: bytes
    previous: bytes
    """The token of the one before."""
    ledger_seq: int
    """The ledger's last row, after its commit."""
    packed: bytes

    def news(self) -> OutboxEntry:
        name = f"outbox entry {self.number}"
        news = codec.unpack_entry(name, self.packed, OutboxEntry)
        try:
            # An entry has no checksum, and a note's fields no types that the codec could hold them to.
            for note in news.notes:
                json.dumps([note.data, note.personal], allow_nan=False)
        except (TypeError, ValueError, RecursionError):
            raise codec.Unreadable(name, "holds a note that is not JSON") from None
        return news


class Page(NamedTuple):
    now: int
    link: Link | None
    ledger_seq: int
    token: bytes | None
    """Of the entry that it follows. None if Redis has none of that number."""
    entries: list[Entry]

    @property
    def lag_seconds(self) -> float:
        """The age of its first entry."""
        return max(self.now - self.entries[0].news().at, 0) / 1000 if self.entries else 0


def read(redis: Redis, book: Book, after: int, count: int = 0, *, durable: bool = False) -> Page:
    now, link, ledger_seq, token, found = redis.run(_READ, _keys(book), (after, count), durable=durable)
    return Page(now, link_in(link), int(ledger_seq), token, [_entry(*each) for each in found])


def salvage(redis: Redis, book: Book, after: int, count: int) -> Page:
    """Like `read`, less the entries that cannot be read. It is empty only if no later one can be."""
    while True:
        now, link, ledger_seq, _, found = redis.run(_READ, _keys(book), (after, count))
        sound = []
        for each in found:
            with suppress(codec.Unreadable):
                entry = _entry(*each)
                entry.news()
                sound.append(entry)
        if sound or not found:
            return Page(now, link_in(link), int(ledger_seq), None, sound)
        after = _number(found[-1][0])


def _number(id: bytes) -> int:
    return int(id.partition(b"-")[0])


def _entry(id: bytes, fields: list[bytes]) -> Entry:
    number = _number(id)
    try:
        return Entry(number, fields[1], fields[3], int(fields[5]), fields[7])
    except (IndexError, ValueError):
        raise codec.Unreadable(f"outbox entry {number}", "has lost its fields") from None


def require_unbroken(page: Page, after: int) -> None:
    """For a page that asked for entries after that number. Each names the one before."""
    token = page.token
    for entry in page.entries:
        if entry.previous != token:
            raise codec.Unreadable(f"the entry before outbox entry {entry.number}", "is missing")
        token = entry.token
    if not page.entries and page.link and page.link.head > after:
        raise codec.Unreadable(f"outbox entry {after + 1}", "is missing")


def require_safe(redis: Redis, book: Book, entry: Entry) -> None:
    """With the replica wait on, this returns once no failover can take the entry back."""
    if read(redis, book, entry.number, durable=True).token != entry.token:
        raise Unavailable("Redis went back while its outbox was being read.")


def announce(
    redis: Redis, book: Book, now: int, changes: Sequence[Change], notes: Sequence[FeedNote] = ()
) -> None:
    """With nothing to tell, it gives the latest ledger rows an entry to come in with."""
    news = codec.pack_entry(OutboxEntry(now, list(changes), None, list(notes)))
    redis.run(_ANNOUNCE, _keys(book), (secrets.token_bytes(8), news))


def fall_asleep(redis: Redis, book: Book, seen: Page) -> bool:
    """Asks the next commit to wake the archiver. False if there has been one since that page."""
    return seen.link is not None and bool(redis.run(_SLEEP, _keys(book), (seen.link.token, seen.ledger_seq)))


def wake_archiver(redis: Redis, book: Book) -> None:
    redis.call("PUBLISH", book.key(keys.OUTBOX), "")


def move_mark(redis: Redis, book: Book, entry: int, token: bytes) -> bool:
    """Lets go of the outbox up to that entry, if it is the very one that the database has."""
    return bool(redis.run(_MARK, _keys(book), (entry, token)))


def _keys(book: Book) -> list[str]:
    return [book.key(name) for name in (keys.ARCHIVE, keys.OUTBOX, keys.LEDGER_HEAD)]
