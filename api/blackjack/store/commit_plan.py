"""Lays a commit out as the keys and arguments of commit.lua.

Each key and argument costs Redis time, so a key is passed once, and only if the commit uses it. All that the
script must understand goes in one argument, as MessagePack values that refer to keys and bytes by position.
"""

from collections.abc import Callable, Collection, Iterable
from itertools import count
from typing import NamedTuple, TypeAlias

import msgspec

from blackjack.store import keys

Argument: TypeAlias = bytes | str | int
Call: TypeAlias = tuple[str, str, tuple[Argument, ...]]
"""A Redis command, the name of its key, and its other arguments."""

_STAMP_BYTES = 16
_encode = msgspec.msgpack.Encoder().encode
_decode_balances = msgspec.msgpack.Decoder(list[int]).decode


class WalletCheck(NamedTuple):
    key: int
    currency: str
    is_posted: bool
    """Whether the ledger entry keeps its balance. The posted wallets must come first."""
    change: int
    in_play_change: int
    needs: int
    """The least that must be available."""
    room: int | None
    """The most that may be available and in play."""
    most_at_risk: int | None
    """The most that may have been lost today and be in play."""


class Plan:
    """Call `compare` first, since the script finds the documents at the front. Positions count from 1."""

    def __init__(self, terms: bytes) -> None:
        self._positions = {keys.TERMS: 1}
        # The first argument will be the plan itself.
        self._arguments: list[Argument] = [b"", terms]
        self._last_compared = self._last_document = 1
        self._epoch: tuple[int, str] | tuple[None, None] = (None, None)
        self._receipt: tuple[int, int, str | None] | tuple[None, None, None] = (None, None, None)
        self._history: tuple[int, int, int] | tuple[None, None, None] = (None, None, None)
        self._outbox_entry: int | None = None
        # A call is four values: the command, its key, and its first and last argument. A limit has one more.
        self._limits: list[str | int] = []
        self._wallets: list[object] = []
        self._ledger: tuple[object, ...] = ()
        self._writes: list[str | int] = []
        self._stamped: list[int] = []

    def position_of(self, name: str) -> int:
        return self._positions.setdefault(name, len(self._positions) + 1)

    def compare(
        self, certain: Collection[str], under_terms: Collection[str], head_of: Callable[[str], bytes]
    ) -> None:
        """Requires documents to begin as they did. Those `under_terms` count only if `terms` changed."""
        names = (*certain, *under_terms)
        self._positions.update(zip(names, count(2)))
        self._arguments += map(head_of, names)
        self._last_compared = 1 + len(certain)
        self._last_document = len(self._positions)
        assert self._last_document == len(self._arguments) - 1, "A document is compared twice."

    def expect_epoch(self, epoch: str) -> None:
        self._epoch = (self.position_of(keys.EPOCH), epoch)

    def expect_at_most(self, most: int, call: Call) -> None:
        self._limits.append(most)
        self._add_calls(self._limits, (call,))

    def check_wallet(self, check: WalletCheck) -> None:
        self._wallets += check

    def write(self, calls: Iterable[Call]) -> None:
        self._add_calls(self._writes, calls)

    def set_document(self, name: str, data: bytes, stamped: bool) -> None:
        """If it is `stamped`, the script adds the place of this commit's ledger entry to its end."""
        position = self._add_argument(data)
        self._writes += ("SET", self.position_of(name), position, position)
        if stamped:
            self._stamped.append(position)

    def append_to_ledger(self, entry: bytes, read_at: int, postings: int, indexes: Iterable[str]) -> None:
        """`indexes` name the lists that get the entry's `seq`."""
        self._ledger = (
            self.position_of(keys.LEDGER),
            self._add_argument(entry),
            read_at,
            postings,
            self._stamped,
        )
        # The script fills these two in.
        id, seq = self._add_argument(b""), self._add_argument(b"")
        self._writes += ("SET", self.position_of(keys.LEDGER_HEAD), id, id)
        for index in indexes:
            self._writes += ("RPUSH", self.position_of(index), seq, seq)
        self._use_history()

    def append_to_outbox(self, token: bytes, entry: bytes) -> None:
        self._outbox_entry = self._add_argument(token)
        self._add_argument(entry)
        self._use_history()

    def add_receipt(self, search: str, packed: bytes, cost: int) -> None:
        self._receipt = (self.position_of(search), self._add_argument(packed), str(cost) if cost else None)

    def keys(self, prefix: str) -> list[str]:
        return [prefix + name for name in self._positions]

    def arguments(self) -> list[Argument]:
        values = (
            self._last_compared,
            self._last_document,
            len(self._limits) // 5,
            len(self._wallets) // len(WalletCheck._fields),
            len(self._writes) // 4,
            *self._epoch,
            *self._receipt,
            *self._history,
            self._outbox_entry,
            bool(self._ledger),
            *self._limits,
            *self._wallets,
            *self._ledger,
            *self._writes,
        )
        # One array is much faster to encode than each value alone. The script needs no array header.
        self._arguments[0] = _encode(values)[_header_bytes(len(values)) :]
        return self._arguments

    def _use_history(self) -> None:
        at = self.position_of
        self._history = (at(keys.LEDGER_HEAD), at(keys.ARCHIVE), at(keys.OUTBOX))

    def _add_argument(self, value: Argument) -> int:
        self._arguments.append(value)
        return len(self._arguments)

    def _add_calls(self, calls: list[str | int], new: Iterable[Call]) -> None:
        arguments, positions = self._arguments, self._positions
        for command, name, values in new:
            first = len(arguments) + 1
            arguments += values
            calls += (command, positions.setdefault(name, len(positions) + 1), first, len(arguments))


def _header_bytes(length: int) -> int:
    """The size of the header of a MessagePack array with this many values."""
    return 1 if length < 16 else 3 if length < 1 << 16 else 5


def unpack_reply(reply: bytes) -> tuple[bytes, list[int]]:
    """The stamp, and the balance of each posted wallet. Both are empty if there was no ledger entry."""
    return reply[:_STAMP_BYTES], _decode_balances(reply[_STAMP_BYTES:]) if reply else []
