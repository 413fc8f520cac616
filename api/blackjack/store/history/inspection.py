"""Reading a book's Redis keys for the audit and background jobs, in pages whose size is bounded."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import codec, ids, long_rounds
from blackjack.store.format.codec import Unreadable
from blackjack.store.history.ledger import amounts
from blackjack.store.history.quarters import DayTallies, unpack_day
from blackjack.store.keys import Book
from blackjack.store.lua import script

_HOLDINGS, _LEDGER_END, _SCAN = (script(f"history/{job}") for job in ("holdings", "ledger_end", "scan"))
_WHOLE_KEY = re.compile(r"bj:\{(\w+)\}:(.*)", re.DOTALL)

log = logging.getLogger(__name__)

T = TypeVar("T")

PAGE = 200


class Holdings(NamedTuple):
    """A player's wallet and open rounds, read at one instant."""

    wallet: dict[str, int]
    last_seq: int
    """The seq of the player's last ledger entry, or 0 if Redis has none left."""
    open_rounds: dict[str, bytes | None]
    """The stored documents, by name."""


class LedgerEnd(NamedTuple):
    """The end of the ledger and the daily tallies, read at one instant so that they must agree."""

    head: bytes
    """The id of the last entry that a commit wrote."""
    last_entry: bytes | None
    days: list[str]
    latest_tallies: dict[str, DayTallies]
    """The tallies of the last two days. Earlier ones no longer change, and can be read at any time."""


def holdings(redis: Redis, book: Book, player: str) -> Holdings:
    names = (keys.wallet(player), keys.player_ledger(player), keys.player_open_rounds(player))
    stem = keys.round(ids.ROUND)
    wallet, last_seq, rounds = redis.run(_HOLDINGS, [book.key(name) for name in names], (book.key(stem),))
    open_rounds = {stem + _text(member): data for member, data in rounds}
    return Holdings(amounts(names[0], wallet), int(last_seq or 0), open_rounds)


def opening_balances(redis: Redis, book: Book, player: str) -> tuple[int, dict[str, int]]:
    """The seq of the player's last entry to be trimmed, and what their trimmed entries came to."""
    name = keys.opening_balances(player)
    balances = amounts(name, redis.call("HGETALL", book.key(name)))
    return balances.pop("seq", 0), balances


def ledger_end(redis: Redis, book: Book) -> LedgerEnd:
    names = [book.key(name) for name in (keys.LEDGER_HEAD, keys.LEDGER, keys.SUMMARY_DAYS)]
    stems = (book.key(keys.summary("")), book.key(keys.quarters("")))
    head, last_entry, days, latest = redis.run(_LEDGER_END, names, stems)
    tallies = {_text(day): unpack_day(_text(day), *hashes) for day, *hashes in latest}
    return LedgerEnd(head or b"0-0", last_entry, [_text(day) for day in days], tallies)


def documents(redis: Redis, book: Book, names: Sequence[str]) -> dict[str, bytes | None]:
    """The stored documents, by name. A long round is joined with the steps that are stored beside it."""
    asides = {
        name: keys.round_log(id) for name in names for kind, id in [keys.parse(name)] if kind == "round"
    }
    wanted = [*names, *asides.values()]
    found = dict(zip(wanted, redis.call("MGET", *map(book.key, wanted)) if names else [], strict=True))
    for name, aside in asides.items():
        if found[name] and found[aside]:
            try:
                found[name] = long_rounds.joined(name, found[name], found[aside])
            except Unreadable:
                found[name] = b""  # The caller reports the damage when it unpacks the document.
    return {name: found[name] for name in names}


def exists(redis: Redis, book: Book, name: str) -> bool:
    return bool(redis.call("EXISTS", book.key(name)))


def readable(redis: Redis, book: Book, names: Sequence[str], type: type[T]) -> dict[str, tuple[T, bytes]]:
    """Each document that exists, both unpacked and as stored. A damaged one is logged and left out."""
    found = {}
    for name, data in documents(redis, book, names).items():
        try:
            if data is not None:
                found[name] = codec.unpack_document(name, data, type), data
        except Unreadable as error:
            log.error("Left as it is in book %s: %s", book.id, error)
    return found


def absent_from(redis: Redis, book: Book, index: str, members: Sequence[str]) -> list[str]:
    scores = redis.call("ZMSCORE", book.key(index), *members) if members else []
    return [member for member, score in zip(members, scores, strict=True) if score is None]


def index_pages(
    redis: Redis, book: Book, index: str, below: str | None = None, above: str | None = None
) -> Iterator[list[str]]:
    """Pages of the index's members, lowest first."""
    low, high = f"({above}".encode() if above else b"-", f"({below}" if below else "+"
    while page := redis.call("ZRANGE", book.key(index), low, high, "BYLEX", "LIMIT", 0, PAGE):
        yield [_text(member) for member in page]
        low = b"(" + page[-1]


def size(redis: Redis, book: Book, index: str) -> int:
    return int(redis.call("ZCARD", book.key(index)))


def beyond(redis: Redis, book: Book, index: str) -> str:
    """A position just above all that the index holds now."""
    return "".join(map(_text, redis.call("ZRANGE", book.key(index), -1, -1))) + "!"


def stored_names(redis: Redis, books: Sequence[Book]) -> Iterator[tuple[Book, list[str]]]:
    """Every key of these books, some at a time. Each server is scanned once, however many books it has."""
    wanted = {book.id for book in books}
    pattern = books[0].key("*") if len(books) == 1 else "bj:*"
    for any_book in {redis.primary_of(book.prefix): book for book in books}.values():
        cursor = b"0"
        while True:
            cursor, found = redis.run(_SCAN, [any_book.key(keys.PULSE)], (cursor, pattern))
            by_book: dict[str, list[str]] = {}
            for key in found:
                if (parts := _WHOLE_KEY.fullmatch(_text(key))) and parts[1] in wanted:
                    by_book.setdefault(parts[1], []).append(parts[2])
            yield from ((Book(id), names) for id, names in by_book.items())
            if cursor == b"0":
                break


def _text(stored: bytes) -> str:
    return stored.decode(errors="replace")
