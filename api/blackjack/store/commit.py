"""The commit: it collects all that a request changes, and writes it to Redis in one atomic script.

The script knows no rule of the game. A feature adds to a commit with `write`, `expect` and `expect_at_most`,
none of which needs a change to the script. A Redis command that is new to the service must also be listed in
`operations/permissions.py`.

Redis does not roll a script back, so every write is checked before the first is made. Wallets are counters
and not documents, so that two commits which share a wallet conflict only when its funds run out.
"""

import os
import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from blackjack.engine.money import WALLET_LIMIT
from blackjack.redis_client import Redis, ResponseError
from blackjack.store import keys
from blackjack.store.commit_plan import Argument, Call, Plan, WalletCheck, unpack_reply
from blackjack.store.format import codec
from blackjack.store.format.records import (
    Account,
    Actor,
    Change,
    FeedNote,
    LedgerEntry,
    OutboxEntry,
    Posting,
)
from blackjack.store.lua import script
from blackjack.store.payment import Payment
from blackjack.store.rebuilding import fence
from blackjack.store.receipts import MoveReceipt
from blackjack.store.snapshot import IN_PLAY, Snapshot
from blackjack.telemetry import metrics

COMMIT_SCRIPT = script(
    "commits",
    "write_checks",
    "clock",
    "epoch",
    "receipts/finding",
    "receipts/adding",
    "outbox/appending",
    "commit",
)
_DAMAGE = re.compile(r"DAMAGED (\S+) (.*?)(?: script: |$)")

SYSTEM, CLOCK = Actor("system"), Actor("clock")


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
    move_receipt: MoveReceipt | None = None
    """A receipt for `save_round` to keep in the round, if it can. `has_move_receipt` says whether it did."""
    has_move_receipt = False
    _receipt: tuple[str, bytes, int] | None = None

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
        self._documents: dict[str, bytes] = {}
        self._stamped: set[str] = set()
        self._expected: list[str] = []
        self._expects_same_pause = False
        self._limits: list[tuple[int, Call]] = []
        self._changes: list[Change] = []
        self._notes: list[FeedNote] = []
        self._postings: list[Posting] = []
        self._calls: list[str] = []
        self._wallets: dict[tuple[str, str], WalletChange] = {}
        self._posted: dict[tuple[str, str], WalletChange] = {}
        """The wallets that have a posting, in the order of their first postings."""
        self._writes: list[Call] = []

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
        self._documents[name] = codec.pack_document(record, links, self.snapshot.stored.get(name), deflated)
        if stamped:
            self._stamped.add(name)
        self.snapshot.records[name] = record

    def expect(self, name: str) -> None:
        """Requires a document to be just as it was read, even if it was not looked at."""
        self._expected.append(name)

    def expect_same_pause(self) -> None:
        """Requires that no pause has begun since the read. It costs no command unless `terms` has changed."""
        self._expects_same_pause = True

    def expect_at_most(self, most: int, command: str, name: str, *args: Argument) -> None:
        """Requires a command that counts, such as ZCARD or HEXISTS, to answer no more than `most`."""
        self._limits.append((most, (command, name, args)))

    def write(self, command: str, name: str, *args: Argument) -> None:
        """Adds a command, to run after the documents are written. HINCRBY may have several fields."""
        self._writes.append((command, name, args))

    def add_receipt(self, search: str, packed: bytes | None, cost: int) -> None:
        """Requires that a `keys.receipt_search` finds nothing, and adds the receipt there, if there is one.

        `cost` is added to what the owner has spent today.
        """
        self._receipt = (search, packed or b"", cost)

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

    def send(self, redis: Redis) -> bool:
        """False if something changed since the snapshot. Then nothing was written."""
        assert not self.payments, "The commit has skipped the funding step."
        if self.snapshot.terms == fence.REBUILDING:
            # A rebuild's own commit must leave the book closed, even if it changes the terms.
            self.write("SET", keys.TERMS, fence.REBUILDING)
        snapshot = self.snapshot
        plan = Plan(snapshot.terms)
        self._plan_checks(plan)
        self._plan_wallets(plan)
        for name, data in self._documents.items():
            plan.set_document(name, data, name in self._stamped)
        plan.write(self._writes)
        if self._receipt:
            plan.add_receipt(*self._receipt)
        self._plan_history(plan)

        prefix = snapshot.book.prefix
        try:
            _, reply = redis.run_combined(
                COMMIT_SCRIPT, (prefix,), plan.keys(prefix), plan.arguments(), durable=True
            )
        except ResponseError as error:
            if damage := _DAMAGE.match(str(error)):
                raise codec.Unreadable(damage[1].removeprefix(prefix), damage[2]) from None
            raise
        if reply is None:
            metrics.CONFLICTS.inc()
            return False
        if self.end_reason:
            metrics.ROUNDS_ENDED.labels("live" if snapshot.book.live else "test", self.end_reason).inc()
        stamp, balances = unpack_reply(reply)
        for (player, currency), balance in zip(self._posted, balances, strict=True):
            snapshot.wallet(player)[currency] = balance
        for name, data in self._documents.items():
            snapshot.stored[name] = data + stamp if name in self._stamped else data
        return True

    def _plan_checks(self, plan: Plan) -> None:
        snapshot = self.snapshot
        certain = dict.fromkeys((*self._documents, *self._expected))
        # `terms` changes with the pause, and with an account except through its own solo rounds.
        under_terms = [keys.MAINTENANCE] if self._expects_same_pause else []
        for name in snapshot.relied_on():
            if isinstance(snapshot.records.get(name), Account):
                under_terms.append(name)
            else:
                certain[name] = None
        plan.compare(certain, [name for name in under_terms if name not in certain], snapshot.head)
        if self.same_epoch:
            plan.expect_epoch(snapshot.epoch)
        for most, call in self._limits:
            plan.expect_at_most(most, call)
        if self.reference:
            # A digest is all that is left of a transfer or adjustment made and trimmed since the read.
            [name] = (name for name in self._documents if name.startswith(keys.REFERENCED))
            digest, buckets = keys.reference_digest(name)
            for bucket in buckets:
                plan.expect_at_most(0, ("SISMEMBER", bucket, (digest,)))

    def _plan_wallets(self, plan: Plan) -> None:
        # The ledger entry keeps the balances of the posted wallets, in the order of their first postings.
        for (player, currency), change in (self._posted | self._wallets).items():
            name, is_posted = keys.wallet(player), (player, currency) in self._posted
            room = WALLET_LIMIT - change.headroom if change.headroom else None
            plan.check_wallet(
                WalletCheck(
                    plan.position_of(name),
                    currency,
                    is_posted,
                    change.available,
                    change.in_play,
                    change.needs,
                    room,
                    change.most_at_risk,
                )
            )
            amounts: tuple[Argument, ...] = (currency, change.available) if is_posted else ()
            if change.in_play:
                amounts += (currency + IN_PLAY, change.in_play)
            if amounts:
                plan.write([("HINCRBY", name, amounts)])

    def _plan_history(self, plan: Plan) -> None:
        now = self.snapshot.now
        if self._postings:
            entry = codec.pack_entry(LedgerEntry(self.round, self.reference, self._postings, self._calls))
            indexes = {keys.player_ledger(player) for player, _ in self._posted}
            plan.append_to_ledger(entry, now, len(self._postings), indexes)
        if self._changes or self._notes:
            plan.append_to_outbox(
                os.urandom(8), codec.pack_entry(OutboxEntry(now, self._changes, self.actor, self._notes))
            )

    def _change(self, player: str, currency: str) -> WalletChange:
        change = self._wallets.get((player, currency))
        if change is None:
            change = self._wallets[player, currency] = WalletChange()
        return change


def _changes_terms(before: Account | None, after: Account) -> bool:
    return before is not None and replace(before, solo=after.solo) != after
