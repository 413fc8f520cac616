"""The calls that an external wallet has yet to accept: pending debits, and pending credits.

A rollback counts as a credit here. Each call is a document. A pending debit ends in a commit that must find
it unchanged, so it is either consumed or rolled back, and never both.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets.wallets import unpack_wallet
from blackjack.store.format.records import ExternalWallet, WalletCall
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.snapshot import LAST_BALANCE, Snapshot

_FOR_QUEUES = ("clock", "due_queue", "external_wallets/wallet_deadline")
_LEASE = script("external_wallets/lease_calls", *_FOR_QUEUES)
_PUT_OFF = script("external_wallets/put_off", *_FOR_QUEUES)
_NOTE_ACCEPTED = script("external_wallets/note_accepted")
_SAVE_LAST_BALANCE = script("external_wallets/save_last_balance")

# The fields of `PendingTotals` in a player's wallet hash. Each follows the name of a currency.
DEBITS, OWED, UNCONFIRMED, ACCEPTED = ":intended", ":owed", ":unconfirmed", ":repaid"

RECOVERED = ".recovered"

RollbackReason: TypeAlias = Literal["no_answer", "cover_refused", "move_failed", "expired", "lost"]


class PendingTotals(NamedTuple):
    """A player's pending calls in one currency. Until they end, the wallet's balance may be too low."""

    debits: int
    """The sum of the pending debits."""
    owed: int
    """The sum of the pending credits. A rollback counts, though its debit may never have happened."""
    unconfirmed: int
    """The part of `owed` that is rollbacks of debits which the wallet did not confirm."""
    accepted: int
    """How many credits above 0 have been accepted. Only a change in it means anything."""

    @property
    def surely_owed(self) -> int:
        """What the player may be told is on its way to them."""
        return self.owed - self.unconfirmed


def pending_totals(snapshot: Snapshot, player: str, currency: str) -> PendingTotals:
    wallet = snapshot.wallet(player)
    return PendingTotals(
        *(wallet.get(currency + field, 0) for field in (DEBITS, OWED, UNCONFIRMED, ACCEPTED))
    )


def name_of(call: WalletCall) -> str:
    """The name of a call's document.

    A recovered call has a separate name, because a round that ends a second time makes a credit with the same
    id.
    """
    return keys.wallet_call(call.token + (RECOVERED if call.is_recovered else ""))


def member_of(call: WalletCall) -> str:
    """The call's member in its player's index, which sorts a currency's credits above 0 together."""
    is_owed = call.kind != "debit" and call.amount > 0
    return f"{call.currency} {'owed' if is_owed else 'open'} {name_of(call)}"


def add(commit: Commit, call: WalletCall, due_in_ms: int) -> None:
    """Records a pending call. When it falls due, the credit sender sends a credit or rolls back a debit."""
    name, due_at = name_of(call), commit.snapshot.now + due_in_ms
    commit.put(name, call)
    commit.write("ZADD", keys.due_calls(call.currency), due_at, name)
    commit.write("ZADD", keys.pending_calls(call.currency), call.created_at, name)
    commit.write("ZADD", keys.player_calls(call.player), 0, member_of(call))
    _count(commit, call, call.amount)
    commit.write("ZADD", keys.DEADLINES, "LT", due_at, keys.external_wallet(call.currency))
    commit.write("PUBLISH", keys.DEADLINES, due_in_ms)


def is_pending(snapshot: Snapshot, debit: WalletCall) -> bool:
    return snapshot.get(name_of(debit), WalletCall) == debit


def remove(commit: Commit, call: WalletCall) -> None:
    """Deletes a pending call that this commit consumes or replaces, or a debit that took no money."""
    name = name_of(call)
    _remove_from_player(commit, call)
    commit.write("DEL", name)
    commit.write("ZREM", keys.due_calls(call.currency), name)
    commit.write("ZREM", keys.pending_calls(call.currency), name)
    if call.kind != "debit":
        commit.write("HDEL", keys.call_failures(call.currency), name)


def roll_back(
    commit: Commit, debit: WalletCall, due_in_ms: int, reason: RollbackReason, *, was_confirmed: bool
) -> WalletCall:
    if is_pending(commit.snapshot, debit):
        _remove_from_player(commit, debit)
    rollback = replace(debit, kind="rollback", unconfirmed=not was_confirmed)
    add(commit, rollback, due_in_ms)
    commit.add_feed_event("wallet.rolled_back", rollback_event(rollback, reason), debit.player)
    return rollback


def rollback_event(rollback: WalletCall, reason: RollbackReason) -> dict[str, object]:
    fields = ("id", "amount", "currency", "round", "table")
    return {field: getattr(rollback, field) for field in fields} | {
        "debit": rollback.debit_id,
        "reason": reason,
    }


def _remove_from_player(commit: Commit, call: WalletCall) -> None:
    commit.expect(name_of(call))
    commit.write("ZREM", keys.player_calls(call.player), member_of(call))
    _count(commit, call, -call.amount)


def sums_of(call: WalletCall) -> list[str]:
    """The fields of its player's wallet that count its amount."""
    if call.kind == "debit":
        return [call.currency + DEBITS]
    return [call.currency + OWED, call.currency + UNCONFIRMED] if call.unconfirmed else [call.currency + OWED]


def _count(commit: Commit, call: WalletCall, amount: int) -> None:
    if amount:
        for field in sums_of(call):
            commit.write("HINCRBY", keys.wallet(call.player), field, amount)


def has_any(redis: Redis, book: Book, player: str) -> bool:
    """True if the player has a pending wallet call, or an open round that will send one."""
    return bool(redis.call("EXISTS", book.key(keys.player_calls(player))))


def pending_names(redis: Redis, book: Book, currency: str) -> list[str]:
    """The names of all of a wallet's pending calls, at one instant."""
    return [name.decode() for name in redis.call("ZRANGE", book.key(keys.pending_calls(currency)), 0, -1)]


def read_before_debits(
    redis: Redis, book: Book, currency: str, players: Sequence[str], count: int
) -> tuple[ExternalWallet, bool]:
    """The wallet, and whether any player has `count` pending calls, counting one for each open round."""
    name, span = keys.external_wallet(currency), (f"[{currency} ", f"({currency}!")
    indexes = [book.key(keys.player_calls(player)) for player in players]
    nths = [("ZRANGE", index, *span, "BYLEX", "LIMIT", count - 1, 1) for index in indexes]
    data, *found = redis.gather([("GET", book.key(name)), *nths])
    return unpack_wallet(name, data), any(found)


def owed_to(redis: Redis, book: Book, player: str, currency: str, most: int) -> list[str]:
    """The names of the player's pending credits above 0."""
    span = (f"[{currency} owed ", f"({currency} owed!")
    members = redis.call("ZRANGE", book.key(keys.player_calls(player)), *span, "BYLEX", "LIMIT", 0, most)
    return [member.decode().rpartition(" ")[2] for member in members]


def lease_due(redis: Redis, book: Book, currency: str, most: int, lease_ms: int) -> dict[str, int]:
    """Leases the wallet's due calls. Returns how often each has failed, by name."""
    flat = redis.run(_LEASE, _queue(book, currency), (keys.external_wallet(currency), most, lease_ms))
    return dict(zip(map(bytes.decode, flat[::2]), map(int, flat[1::2]), strict=True))


def put_off(redis: Redis, book: Book, credit: WalletCall, delay_ms: int) -> None:
    args = (keys.external_wallet(credit.currency), name_of(credit), delay_ms)
    redis.run(_PUT_OFF, _queue(book, credit.currency), args)


def note_accepted(redis: Redis, book: Book, credit: WalletCall, balance: int) -> None:
    """Deletes an accepted credit. If this write is lost the credit is sent again, which does no harm."""
    currency, player = credit.currency, credit.player
    names = [
        name_of(credit),
        keys.due_calls(currency),
        keys.pending_calls(currency),
        keys.call_failures(currency),
        keys.player_calls(player),
        keys.wallet(player),
    ]
    last_balance = (currency + LAST_BALANCE, balance)
    args = (name_of(credit), member_of(credit), *last_balance, currency + ACCEPTED, -credit.amount)
    redis.run(_NOTE_ACCEPTED, [book.key(name) for name in names], (*args, *sums_of(credit)))


def save_last_balance(redis: Redis, before: Snapshot, player: str, currency: str, balance: int) -> None:
    """Saves the player's last known balance. `before` must have been read before the wallet was asked."""
    book, accepted = before.book, pending_totals(before, player, currency).accepted
    names = [book.key(keys.account(player)), book.key(keys.wallet(player))]
    redis.run(_SAVE_LAST_BALANCE, names, (currency + LAST_BALANCE, balance, currency + ACCEPTED, accepted))


def _queue(book: Book, currency: str) -> list[str]:
    return [
        book.key(name) for name in (keys.DEADLINES, keys.due_calls(currency), keys.call_failures(currency))
    ]
