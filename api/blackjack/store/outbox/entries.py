"""Reading and trimming a book's outbox, the stream that lists what the archiver has to copy."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from blackjack.redis_client import Redis, Unavailable
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import Actor, Change, FeedNote, OutboxEntry
from blackjack.store.history import inspection
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.outbox.link import Link, link_in

_READ, _SLEEP, _MARK = (script(f"outbox/{job}") for job in ("read", "sleep", "mark"))
_ENQUEUE = script("outbox/enqueue", "outbox/appending")


class Entry(NamedTuple):
    number: int
    token: bytes
    previous: bytes
    """The previous entry's token."""
    ledger_seq: int
    """The ledger's last row at the time of this entry."""
    packed: bytes

    def unpack(self) -> OutboxEntry:
        name = f"outbox entry {self.number}"
        content = codec.unpack_entry(name, self.packed, OutboxEntry)
        try:
            # An entry has no checksum and a note's data is untyped, so the codec cannot notice damage there.
            for note in content.notes:
                json.dumps([note.data, note.personal], allow_nan=False)
        except (TypeError, ValueError, RecursionError):
            raise codec.Unreadable(name, "holds a note that is not JSON") from None
        return content


class Page(NamedTuple):
    now: int
    link: Link | None
    ledger_seq: int
    token: bytes | None
    """The token of the entry before this page. None if Redis has no entry with that number."""
    entries: list[Entry]

    @property
    def lag_seconds(self) -> float:
        """The age of the page's first entry."""
        return max(self.now - self.entries[0].unpack().at, 0) / 1000 if self.entries else 0


def read(redis: Redis, book: Book, after: int, count: int = 0, *, durable: bool = False) -> Page:
    now, link, ledger_seq, token, found = redis.run(_READ, _keys(book), (after, count), durable=durable)
    return Page(now, link_in(link), int(ledger_seq), token, [_entry(*each) for each in found])


def read_undamaged(redis: Redis, book: Book, after: int, count: int) -> Page:
    """Like `read`, but leaves out damaged entries. The page is empty only if no later entry can be read."""
    while True:
        now, link, ledger_seq, _, found = redis.run(_READ, _keys(book), (after, count))
        sound = []
        for each in found:
            with suppress(codec.Unreadable):
                entry = _entry(*each)
                entry.unpack()
                sound.append(entry)
        if sound or not found:
            return Page(now, link_in(link), int(ledger_seq), None, sound)
        after = _number(found[-1][0])


def all_undamaged(redis: Redis, book: Book, after: int) -> Iterator[OutboxEntry]:
    """The contents of every readable entry after that number. It reads a page at a time."""
    while page := read_undamaged(redis, book, after, inspection.PAGE).entries:
        yield from (entry.unpack() for entry in page)
        after = page[-1].number


def redis_time(redis: Redis, book: Book) -> int:
    """The time in milliseconds on the Redis primary that has the book."""
    return read(redis, book, 0).now


def _number(id: bytes) -> int:
    return int(id.partition(b"-")[0])


def _entry(id: bytes, fields: list[bytes]) -> Entry:
    number = _number(id)
    try:
        return Entry(number, fields[1], fields[3], int(fields[5]), fields[7])
    except (IndexError, ValueError):
        raise codec.Unreadable(f"outbox entry {number}", "has lost its fields") from None


def require_unbroken(page: Page, after: int) -> None:
    """Raises `Unreadable` if an entry is missing from a page that was read after entry number `after`."""
    token = page.token
    for entry in page.entries:
        if entry.previous != token:
            raise codec.Unreadable(f"the entry before outbox entry {entry.number}", "is missing")
        token = entry.token
    if not page.entries and page.link and page.link.head > after:
        raise codec.Unreadable(f"outbox entry {after + 1}", "is missing")


def require_replicated(redis: Redis, book: Book, entry: Entry) -> None:
    """With the replica wait on, this returns once no failover can take the entry back."""
    if read(redis, book, entry.number, durable=True).token != entry.token:
        raise Unavailable("Redis went back while its outbox was being read.")


def enqueue(
    redis: Redis,
    book: Book,
    now: int,
    changes: Sequence[Change],
    notes: Sequence[FeedNote] = (),
    actor: Actor | None = None,
) -> None:
    """Adds an entry outside a commit. Even an empty one makes the archiver copy the latest ledger rows."""
    content = codec.pack_entry(OutboxEntry(now, list(changes), actor, list(notes)))
    redis.run(_ENQUEUE, _keys(book), (secrets.token_bytes(8), content))


def fall_asleep(redis: Redis, book: Book, seen: Page) -> bool:
    """Asks the next commit to wake the archiver. False if there has been one since that page."""
    return seen.link is not None and bool(redis.run(_SLEEP, _keys(book), (seen.link.token, seen.ledger_seq)))


def wake_archiver(redis: Redis, book: Book) -> None:
    redis.call("PUBLISH", book.key(keys.OUTBOX), "")


def move_mark(redis: Redis, book: Book, entry: int, token: bytes) -> bool:
    """Trims the outbox up to that entry. False, with nothing trimmed, if the entry has another token."""
    return bool(redis.run(_MARK, _keys(book), (entry, token)))


def _keys(book: Book) -> list[str]:
    return [book.key(name) for name in (keys.ARCHIVE, keys.OUTBOX, keys.LEDGER_HEAD)]
