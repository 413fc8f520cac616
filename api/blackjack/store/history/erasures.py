"""Erasing a player from Redis."""

import hashlib
import re
import secrets
from collections.abc import Sequence

from msgspec.structs import replace

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import codec
from blackjack.store.format.records import Account, Change, FeedNote, OutboxEntry
from blackjack.store.history import inspection
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.saving import save_account

_REWRITE, _FINISH = script("erasures/rewrite"), script("erasures/finish", "outbox/appending")
_ALIAS = re.compile("erased_[0-9a-f]{24}")


def new_alias() -> str:
    return f"erased_{secrets.token_hex(12)}"


def is_alias(id: str) -> bool:
    return _ALIAS.fullmatch(id) is not None


def is_in_play(redis: Redis, book: Book, player: str) -> bool:
    indexes = (keys.player_tables(player), keys.player_open_rounds(player))
    return bool(redis.call("EXISTS", *map(book.key, indexes)))


def begin(commit: Commit, account: Account) -> None:
    assert account.erasure is not None
    save_account(commit, account)
    commit.write("DEL", keys.sessions(account.player))
    commit.write("ZADD", keys.ERASURES, account.erasure.after, account.player)
    # An erasure waits for trimming to pass this outbox entry. A quiet book might have no other.
    commit.add_to_outbox(Change(keys.account(account.player)))


def due(redis: Redis, book: Book, now: int, count: int) -> list[str]:
    found = redis.call("ZRANGE", book.key(keys.ERASURES), "-inf", now, "BYSCORE", "LIMIT", 0, count)
    return [player.decode() for player in found]


def aliases_of(redis: Redis, book: Book, players: Sequence[str]) -> dict[str, str]:
    """The alias of each of these players who is being erased."""
    leaving = set(players).difference(inspection.absent_from(redis, book, keys.ERASURES, players))
    accounts = inspection.readable(redis, book, [*map(keys.account, leaving)], Account) if leaving else {}
    return {account.player: account.erasure.alias for account, _ in accounts.values() if account.erasure}


def not_being_erased(redis: Redis, book: Book, players: Sequence[str]) -> list[str]:
    """Those players who are neither being erased nor erased already."""
    # An erasure that ends between the two reads leaves both indexes, so this order still catches it.
    staying = inspection.absent_from(redis, book, keys.ERASURES, players)
    gone = set(inspection.absent_from(redis, book, keys.PLAYERS, staying))
    return [player for player in staying if player not in gone]


def rewrite(redis: Redis, book: Book, name: str, head: bytes, data: bytes) -> bool:
    """Replaces a document if it is unchanged. For a long round, `data` must include all its steps."""
    kind, id = keys.parse(name)
    names = [name, keys.round_log(id)] if kind == "round" else [name]
    return bool(redis.run(_REWRITE, [book.key(each) for each in names], (head, data)))


def forget(redis: Redis, book: Book, names: Sequence[str]) -> None:
    if names:
        redis.call("DEL", *map(book.key, names))


def check_digits(player: str, alias: str) -> int:
    """A 16-bit hash of a player's id, to check that a number means the same player in another database.

    It is too short to identify the player.
    """
    return int.from_bytes(hashlib.blake2b(f"{alias} {player}".encode(), digest_size=2).digest())


def finish(redis: Redis, book: Book, account: Account, head: bytes, number: int, now: int) -> bool:
    """Moves the player's account and wallet to their alias. `number` is the player's in the archive."""
    assert account.erasure is not None
    player, alias = account.player, account.erasure.alias
    solo = replace(account.solo, place=replace(account.solo.place, last_wagers={}, stack=None))
    alias_account = codec.pack_document(Account(alias, solo, erasure=account.erasure), [keys.wallet(alias)])
    names = [keys.ARCHIVE, keys.OUTBOX, keys.LEDGER_HEAD, keys.PLAYERS, keys.ERASURES]
    for pair in zip(keys.named_after(player), keys.named_after(alias), strict=True):
        names += pair
    change, note = (
        Change(keys.erasure(alias), number, check_digits(player, alias)),
        FeedNote("player.erased", {}, alias),
    )
    outbox_entry = codec.pack_entry(OutboxEntry(now, [change], account.erasure.asked_by, [note]))
    args = (head, player, alias, alias_account, secrets.token_bytes(8), outbox_entry)
    return bool(redis.run(_FINISH, [book.key(name) for name in names], args, durable=True))
