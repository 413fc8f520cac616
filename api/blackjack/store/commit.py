"""The commit: it collects all that a request changes, and writes it to Redis in one atomic script."""

import os
import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from blackjack.engine.money import WALLET_LIMIT
from blackjack.redis_client import Redis, ResponseError
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import (
    Account,
    Actor,
    Change,
    FeedNote,
    LedgerEntry,
    OutboxEntry,
    Posting,
    Receipt,
)
from blackjack.store.lua import script
from blackjack.store.payment import Payment
from blackjack.store.snapshot import IN_PLAY, Snapshot, load_safely
from blackjack.telemetry import metrics

_COMMIT = script("commit", "clock", "epoch", "outbox/appending")
_DAMAGE = re.compile(r"DAMAGED (\S+) (.*) script: ")

# How commit.lua treats a document.
_PLAIN, _STAMPED, _IF_TERMS_CHANGED = range(3)

SYSTEM, CLOCK = Actor("system"), Actor("clock")

Argument = bytes | str | int


class WalletChange:
    __slots__ = ("available", "headroom", "in_play", "most_at_risk", "needs")

    def __init__(self) -> None:
        self.available = 0
        self.in_play = 0
        self.needs = 0
        """The gross amount taken: a stake must be there even if the same commit pays it back."""
        self.headroom = 0
        """How far below the limit the wallet must be."""
        self.most_at_risk: int | None = None
        """Under a loss limit, the most that may have been lost today and be in play, before this commit."""


class Commit:
    new_round_id: str | None = None
    """The id for a round that this commit opens, if its stakes have been taken under that id already."""

    def __init__(self, snapshot: Snapshot, actor: Actor = SYSTEM) -> None:
        self.snapshot = snapshot
        self.actor = actor
        self.round: str | None = None
        self.reference: str | None = None
        self.end_reason: str | None = None
        """Why the round ended, if this commit ends it."""
        self.same_epoch = False
        """Whether the commit deals or shows an undealt seed, and so must land where it was read."""
        self.payments: list[Payment] = []
        """What the decision wants paid. The funding step takes each payment from here, and posts it."""
        self._documents: dict[str, tuple[bytes, int]] = {}
        self._changes: list[Change] = []
        self._notes: list[FeedNote] = []
        self._postings: list[Posting] = []
        self._calls: list[str] = []
        self._wallets: dict[tuple[str, str], WalletChange] = {}
        self._posted: dict[tuple[str, str], WalletChange] = {}
        """The wallets that have a posting, in the order of their first postings."""
        self._writes: list[tuple[str, str, tuple[Argument, ...]]] = []

    def put(
        self,
        name: str,
        record: object,
        links: Sequence[str] = (),
        stamped: bool = False,
        deflated: bool = False,
    ) -> None:
        """Replaces a document, if it is still as it was read. One that was not read must be new."""
        assert name not in self.snapshot.archived
        if isinstance(record, Account) and _changes_terms(self.snapshot.get(name, Account), record):
            self.write("SET", keys.TERMS, os.urandom(8))
            if self.snapshot.need(name, Account).protections != record.protections:
                self.add_to_outbox(Change(keys.protections(record.player)))
        self._documents[name] = (
            codec.pack_document(record, links, self.snapshot.stored.get(name), deflated),
            _STAMPED if stamped else _PLAIN,
        )
        self.snapshot.records[name] = record

    def expect(self, name: str) -> None:
        """Requires a document to be just as it was read, even if it was not looked at."""
        self._documents.setdefault(name, (b"", _PLAIN))

    def expect_same_pause(self) -> None:
        """Requires that no pause has begun since the read. It costs no command unless `terms` has changed."""
        self._documents.setdefault(keys.MAINTENANCE, (b"", _IF_TERMS_CHANGED))

    def write(self, command: str, name: str, *args: Argument) -> None:
        self._writes.append((command, name, args))

    def add_to_outbox(self, change: Change) -> None:
        """Adds the change to the outbox, if the book has one."""
        self._changes.append(change)

    def add_feed_event(
        self,
        type: str,
        data: dict[str, Any],
        player: str | None = None,
        personal: dict[str, Any] | None = None,
    ) -> None:
        """Adds an event, with this commit's time and actor. Declare it in `web/schemas/history/feed.py`.

        The event's `data` is all three together. So that an erasure reaches it, give the player's id only as
        `player`, and text about them only in `personal`, whose fields then become null.
        """
        self._notes.append(FeedNote(type, data, player, personal or {}))

    def post(self, posting: Posting, call: str | None = None, spendable: bool = False) -> None:
        """Adds a ledger entry, and a check that the player has whatever it takes from them.

        Money that it gives them can pay for this same commit's postings only if it is `spendable`.
        `call` is the id by which the source of the money knows the posting.
        """
        self._postings.append(posting)
        if call:
            self._calls.append(call)
        if posting.player is None:
            return
        change, amount = self._change(posting.player, posting.currency), posting.wallet_change
        self._posted[posting.player, posting.currency] = change
        change.available += amount
        if amount < 0 or spendable:
            change.needs -= amount
        wallet = self.snapshot.wallet(posting.player)
        wallet[posting.currency] = wallet.get(posting.currency, 0) + amount

    def change_in_play(self, player: str, currency: str, amount: int) -> None:
        self._change(player, currency).in_play += amount
        wallet = self.snapshot.wallet(player)
        wallet[currency + IN_PLAY] = wallet.get(currency + IN_PLAY, 0) + amount

    def require_headroom(self, player: str, currency: str, amount: int) -> None:
        self._change(player, currency).headroom = amount

    def require_at_risk(self, player: str, currency: str, most: int) -> None:
        self._change(player, currency).most_at_risk = most

    def is_limited(self, player: str, currency: str) -> bool:
        """Whether a loss limit applies to what the player stakes in this commit."""
        return self._change(player, currency).most_at_risk is not None

    def send(self, redis: Redis, receipt_name: str, receipt: Receipt, receipt_seconds: int) -> bool:
        """False if something changed since the snapshot, or the receipt exists. Then nothing was written."""
        assert not self.payments, "The commit has skipped the funding step."
        snapshot = self.snapshot
        # The ledger entry keeps the balances of the posted wallets, in the order of their first postings.
        posted = self._posted
        wallets = (posted | self._wallets).items()
        entry = LedgerEntry(self.round, self.reference, self._postings, self._calls)
        digest, buckets = self._reference_digest() if self.reference else ("", [])
        documents = self._only_read(receipt_name) | self._documents
        names = [
            receipt_name,
            keys.LEDGER,
            keys.LEDGER_HEAD,
            keys.ARCHIVE,
            keys.OUTBOX,
            keys.EPOCH,
            keys.TERMS,
        ]
        names += (*buckets, *documents)
        args: list[Argument] = [
            codec.pack_document(receipt),
            receipt_seconds,
            snapshot.epoch if self.same_epoch else "",
            snapshot.now,
            codec.pack_entry(entry) if self._postings else "",
            len(self._postings),
            len(documents),
            len(wallets),
            len(posted),
            len(self._writes),
            codec.pack_entry(OutboxEntry(snapshot.now, self._changes, self.actor, self._notes))
            if self._changes or self._notes
            else "",
            receipt.commit[:8],
            digest,
            len(buckets),
            snapshot.terms,
        ]
        for name, (data, treatment) in documents.items():
            args += (snapshot.head(name), data, treatment)
        for (player, currency), change in wallets:
            names += (keys.wallet(player), keys.player_ledger(player))
            room = WALLET_LIMIT - change.headroom if change.headroom else ""
            at_risk = "" if change.most_at_risk is None else change.most_at_risk
            args += (currency, max(change.needs, 0), room, change.available, change.in_play, at_risk)
        for command, name, extra in self._writes:
            names.append(name)
            args += (command, len(extra), *extra)

        prefix = snapshot.book.prefix
        try:
            reply = redis.run(_COMMIT, [prefix + name for name in names], args, durable=True)
        except ResponseError as error:
            if damage := _DAMAGE.match(str(error)):
                raise codec.Unreadable(damage[1].removeprefix(prefix), damage[2]) from None
            raise
        if reply is None:
            metrics.CONFLICTS.inc()
            return False
        if self.end_reason:
            metrics.ROUNDS_ENDED.labels("live" if snapshot.book.live else "test", self.end_reason).inc()
        stamp, balances = reply
        for (player, currency), balance in zip(posted, balances, strict=True):
            snapshot.wallet(player)[currency] = balance
        for name, (data, treatment) in self._documents.items():
            if data:
                snapshot.stored[name] = data + stamp if treatment == _STAMPED else data
        return True

    def _reference_digest(self) -> tuple[int, list[str]]:
        """All that is left of this transfer or adjustment, if it was made and trimmed since the read."""
        [name] = (name for name in self._documents if name.startswith(keys.REFERENCED))
        return keys.reference_digest(name)

    def _only_read(self, receipt_name: str) -> dict[str, tuple[bytes, int]]:
        """The documents that must be unchanged. An account's solo rounds do not count as a change."""
        records = self.snapshot.records
        return {
            name: (b"", _IF_TERMS_CHANGED if isinstance(records.get(name), Account) else _PLAIN)
            for name in self.snapshot.relied_on()
            if name != receipt_name
        }

    def _change(self, player: str, currency: str) -> WalletChange:
        change = self._wallets.get((player, currency))
        if change is None:
            change = self._wallets[player, currency] = WalletChange()
        return change


def _changes_terms(before: Account | None, after: Account) -> bool:
    return before is not None and replace(before, solo=after.solo) != after


def confirm(redis: Redis, snapshot: Snapshot, receipt_name: str) -> bool:
    """Waits for the replicas, where that is asked for, before an earlier commit is acknowledged.

    False if Redis no longer has the receipt. A wait alone could be answered by a new primary that lacks it.
    """
    safe = load_safely(redis, snapshot.book, [receipt_name])
    return bool(safe.stored[receipt_name] == snapshot.stored[receipt_name])
