"""Reading the ledger: a stream with one entry for each commit that moved money."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import LedgerEntry, Posting
from blackjack.store.keys import Book
from blackjack.store.lua import script

_PAGE = script("history/ledger")
_PAGE_BACKWARDS = script("history/ledger_backwards")
_decode_balances = msgspec.msgpack.Decoder(list[int]).decode
_FROM_OR_TO_OUTSIDE = ("deposit", "withdrawal")


class Row(NamedTuple):
    """A posting in its place in the ledger."""

    seq: int
    at: int
    posting: Posting
    balance_after: int | None
    round: str | None
    reference: str | None
    """A transfer's or an adjustment's, or else the id of an external wallet's call."""

    @property
    def referenced(self) -> str | None:
        """The name of the transfer or the adjustment that this row records."""
        if self.reference is None:
            return None
        if self.posting.kind == "adjustment":
            return keys.adjustment(self.reference)
        return None if self.round else keys.transfer(self.reference)


class Entry(NamedTuple):
    """Left packed, so that one that cannot be read troubles only whoever needs it."""

    last_seq: int
    at: int
    fields: list[bytes]

    @property
    def name(self) -> str:
        return f"ledger entry {self.last_seq}"

    def rows(self) -> list[Row]:
        entry, balances = self._unpack()
        rows, calls = [], entry.calls[:]
        # The stored balances are those after the whole commit, so the earlier ones are worked backwards.
        for back, posting in enumerate(reversed(entry.postings)):
            balance = None
            if posting.player is not None:
                balance = balances[posting.player, posting.currency]
                balances[posting.player, posting.currency] -= posting.wallet_change
            # A new player's grant only shares a commit with their first round or transfer.
            cause = (None, None) if posting.kind == "grant" else (entry.round, entry.reference)
            if calls and posting.kind in _FROM_OR_TO_OUTSIDE:
                cause = (entry.round, calls.pop())
            rows.append(Row(self.last_seq - back, self.at, posting, balance, *cause))
        return rows[::-1]

    def _unpack(self) -> tuple[LedgerEntry, dict[tuple[str, str], int]]:
        if not self.fields:
            raise codec.Unreadable(self.name, "is missing")
        fields = dict(zip(self.fields[::2], self.fields[1::2], strict=True))
        entry = codec.unpack_entry(self.name, fields.get(b"e", b""), LedgerEntry)
        if not entry.postings or not all(map(is_sound, entry.postings)):
            raise codec.Unreadable(self.name, "holds a posting that no commit makes")
        wallets = {(each.player, each.currency): 0 for each in entry.postings if each.player is not None}
        try:
            balances = _decode_balances(fields.get(b"b", b""))
            return entry, dict(zip(wallets, balances, strict=True))
        except (msgspec.DecodeError, ValueError):
            raise codec.Unreadable(self.name, "has lost its balances") from None


def page(
    redis: Redis, book: Book, after: int, count: int, player: str | None = None, since: int = 0
) -> list[Entry]:
    """The first `count` entries that reach above `after`. The first may begin at or below it."""
    if player is None and not since:
        # This is the archiver's read. Passing every entry through a script would cost Redis twice as much.
        found = redis.call("XRANGE", book.key(keys.LEDGER), after + 1, "+", "COUNT", count)
        return [_entry(*each) for each in found]
    names = [keys.LEDGER] if player is None else [keys.LEDGER, keys.player_ledger(player)]
    found = redis.run(_PAGE, [book.key(name) for name in names], (after + 1, since, count))
    return [_entry(*each) for each in found]


def page_backwards(redis: Redis, book: Book, highest: int, count: int, player: str) -> list[Entry]:
    """The player's `count` entries from row `highest` down. The first may lie above it, in part or whole."""
    names = [book.key(keys.LEDGER), book.key(keys.player_ledger(player))]
    return [_entry(*each) for each in redis.run(_PAGE_BACKWARDS, names, (highest, count))]


def entries_at(redis: Redis, book: Book, last_seqs: Sequence[int]) -> list[Entry]:
    """One for each that is asked for. One that is not there has no fields."""
    found = redis.gather([("XRANGE", book.key(keys.LEDGER), max(seq, 0), max(seq, 0)) for seq in last_seqs])
    return [_entry(*hit[0]) if hit else Entry(seq, 0, []) for seq, hit in zip(last_seqs, found, strict=True)]


class Trimmed(NamedTuple):
    """What has gone from the front of the ledger in Redis."""

    last_seq: int
    at: int
    grants: dict[str, int]
    """By currency."""


def trimmed(redis: Redis, book: Book) -> Trimmed:
    figures = amounts(keys.TRIMMED, redis.call("HGETALL", book.key(keys.TRIMMED)))
    return Trimmed(figures.pop("seq", 0), figures.pop("at", 0), figures)


def amounts(name: str, flat: Sequence[bytes]) -> dict[str, int]:
    """A hash of whole numbers, from its reply."""
    try:
        return dict(zip(map(bytes.decode, flat[::2]), map(int, flat[1::2]), strict=True))
    except ValueError:
        raise codec.Unreadable(name, "holds something that is no amount") from None


def _entry(id: bytes, fields: list[Any]) -> Entry:
    last_seq, at = id.split(b"-")
    return Entry(int(last_seq), int(at), fields)


def is_sound(posting: Posting) -> bool:
    if posting.kind == "house":
        return posting.player is None and posting.amount != 0
    return posting.player is not None and posting.amount > 0
