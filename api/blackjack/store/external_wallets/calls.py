"""The calls that a wallet has yet to accept: intents, which are debits under way, and debts.

Each is a document. An intent ends in a commit that finds it unchanged, so only one thing can become of it.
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
from blackjack.store.snapshot import WORD, Snapshot

_FOR_QUEUES = ("clock", "deadlines/queue", "external_wallets/alarm")
_LEASE, _PUT_OFF = (
    script("external_wallets/lease_due", *_FOR_QUEUES),
    script("external_wallets/put_off", *_FOR_QUEUES),
)
_ACCEPTED, _NOTE_WORD = script("external_wallets/note_accepted"), script("external_wallets/note_word")

# Beside a currency, in a player's wallet.
INTENDED, OWED, UNCONFIRMED, REPAID = ":intended", ":owed", ":unconfirmed", ":repaid"

RollbackReason: TypeAlias = Literal["no_answer", "cover_refused", "move_failed", "expired"]


class Standing(NamedTuple):
    """Whatever may make a wallet's word less than the player has."""

    intended: int
    """What their intents come to."""
    owed: int
    """What their debts come to. A rollback counts, though its debit may never have happened."""
    unconfirmed: int
    """The part of `owed` that is rollbacks of debits which the wallet did not confirm."""
    repaid: int
    """How many debts above 0 have been accepted. Only a change in it means anything."""

    @property
    def surely_owed(self) -> int:
        """What the player may be told is on its way to them."""
        return self.owed - self.unconfirmed


def standing_of(snapshot: Snapshot, player: str, currency: str) -> Standing:
    wallet = snapshot.wallet(player)
    return Standing(*(wallet.get(currency + field, 0) for field in (INTENDED, OWED, UNCONFIRMED, REPAID)))


def name_of(call: WalletCall) -> str:
    return keys.wallet_call(call.token)


def member_of(call: WalletCall) -> str:
    """In its player's index, where the debts that are worth anything lie together."""
    is_owed = call.kind != "debit" and call.amount > 0
    return f"{call.currency} {'owed' if is_owed else 'open'} {name_of(call)}"


def add(commit: Commit, call: WalletCall, due_in_ms: int) -> None:
    """When it is due a chore sends it, or rolls it back if it is an intent."""
    name, due_at = name_of(call), commit.snapshot.now + due_in_ms
    commit.put(name, call)
    commit.write("ZADD", keys.due_calls(call.currency), due_at, name)
    commit.write("ZADD", keys.pending_calls(call.currency), call.created_at, name)
    commit.write("ZADD", keys.player_calls(call.player), 0, member_of(call))
    _count(commit, call, call.amount)
    commit.write("ZADD", keys.DEADLINES, "LT", due_at, keys.external_wallet(call.currency))
    commit.write("PUBLISH", keys.DEADLINES, due_in_ms)


def is_standing(snapshot: Snapshot, intent: WalletCall) -> bool:
    return snapshot.get(name_of(intent), WalletCall) == intent


def remove(commit: Commit, intent: WalletCall) -> None:
    """For one that stands, and that this commit consumes or that cannot have taken anything."""
    name = name_of(intent)
    _unlist(commit, intent)
    commit.write("DEL", name)
    commit.write("ZREM", keys.due_calls(intent.currency), name)
    commit.write("ZREM", keys.pending_calls(intent.currency), name)


def roll_back(
    commit: Commit, intent: WalletCall, due_in_ms: int, reason: RollbackReason, *, was_confirmed: bool
) -> WalletCall:
    if is_standing(commit.snapshot, intent):
        _unlist(commit, intent)
    rollback = replace(intent, kind="rollback", unconfirmed=not was_confirmed)
    add(commit, rollback, due_in_ms)
    fields = ("id", "amount", "currency", "round", "table")
    data = {field: getattr(rollback, field) for field in fields} | {"debit": intent.id, "reason": reason}
    commit.tell_feed("wallet.rolled_back", data, intent.player)
    return rollback


def _unlist(commit: Commit, intent: WalletCall) -> None:
    commit.expect(name_of(intent))
    commit.write("ZREM", keys.player_calls(intent.player), member_of(intent))
    _count(commit, intent, -intent.amount)


def sums_of(call: WalletCall) -> list[str]:
    """The fields of its player's wallet that count its amount."""
    if call.kind == "debit":
        return [call.currency + INTENDED]
    return [call.currency + OWED, call.currency + UNCONFIRMED] if call.unconfirmed else [call.currency + OWED]


def _count(commit: Commit, call: WalletCall, amount: int) -> None:
    if amount:
        for field in sums_of(call):
            commit.write("HINCRBY", keys.wallet(call.player), field, amount)


def has_any(redis: Redis, book: Book, player: str) -> bool:
    """Or is yet to get a closing credit."""
    return bool(redis.call("EXISTS", book.key(keys.player_calls(player))))


def read_before_debits(
    redis: Redis, book: Book, currency: str, players: Sequence[str], count: int
) -> tuple[ExternalWallet, bool]:
    """The wallet, and whether any of them has so many calls, counting open rounds' closing credits."""
    name, span = keys.external_wallet(currency), (f"[{currency} ", f"({currency}!")
    indexes = [book.key(keys.player_calls(player)) for player in players]
    nths = [("ZRANGE", index, *span, "BYLEX", "LIMIT", count - 1, 1) for index in indexes]
    data, *found = redis.gather([("GET", book.key(name)), *nths])
    return unpack_wallet(name, data), any(found)


def owed_to(redis: Redis, book: Book, player: str, currency: str, most: int) -> list[str]:
    """The names of their debts above 0."""
    span = (f"[{currency} owed ", f"({currency} owed!")
    members = redis.call("ZRANGE", book.key(keys.player_calls(player)), *span, "BYLEX", "LIMIT", 0, most)
    return [member.decode().rpartition(" ")[2] for member in members]


def lease_due(redis: Redis, book: Book, currency: str, most: int, lease_ms: int) -> dict[str, int]:
    """By name, how often each has failed."""
    flat = redis.run(_LEASE, _queue(book, currency), (keys.external_wallet(currency), most, lease_ms))
    return dict(zip(map(bytes.decode, flat[::2]), map(int, flat[1::2]), strict=True))


def put_off(redis: Redis, book: Book, debt: WalletCall, delay_ms: int) -> None:
    args = (keys.external_wallet(debt.currency), name_of(debt), delay_ms)
    redis.run(_PUT_OFF, _queue(book, debt.currency), args)


def note_accepted(redis: Redis, book: Book, debt: WalletCall, balance: int) -> None:
    """If this is lost, the debt is sent again, which does no harm."""
    currency, player = debt.currency, debt.player
    names = [
        name_of(debt),
        keys.due_calls(currency),
        keys.pending_calls(currency),
        keys.call_failures(currency),
        keys.player_calls(player),
        keys.wallet(player),
    ]
    args = (name_of(debt), member_of(debt), currency + WORD, balance, currency + REPAID, -debt.amount)
    redis.run(_ACCEPTED, [book.key(name) for name in names], (*args, *sums_of(debt)))


def note_word(redis: Redis, before: Snapshot, player: str, currency: str, balance: int) -> None:
    """`before` was read before the wallet was asked."""
    book, repaid = before.book, standing_of(before, player, currency).repaid
    names = [book.key(keys.account(player)), book.key(keys.wallet(player))]
    redis.run(_NOTE_WORD, names, (currency + WORD, balance, currency + REPAID, repaid))


def _queue(book: Book, currency: str) -> list[str]:
    return [
        book.key(name) for name in (keys.DEADLINES, keys.due_calls(currency), keys.call_failures(currency))
    ]
