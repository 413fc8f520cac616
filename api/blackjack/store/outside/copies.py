"""Telling a copy of Redis from the original, so that a copy does not call the real wallets.

Each wallet remembers the addresses at which servers have reached its Redis. A restart or a failover keeps the
address, and a new name for a running server keeps the epoch. Only a copy, or a move, changes both.
"""

import os
from urllib.parse import unquote

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import OutsideWallet
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.outside.wallets import currencies_of
from blackjack.store.snapshot import begin_epoch

_CHECK_ADDRESS = script("outside/check_address")
_FORGET_ADDRESSES = script("outside/forget_addresses")
_UNIX = "unix://"


def is_paused(redis: Redis, book: Book, wallet: OutsideWallet) -> bool:
    """True if this Redis was detached or may be a copy, and so must not call the wallet."""
    return wallet.detached or not _check_address(redis, book, wallet.currency, trust=False)


def trust_this_address(redis: Redis, book: Book, currency: str) -> None:
    """For a Redis that a person knows to be the original, moved."""
    _check_address(redis, book, currency, trust=True)


def trust_only_this_address(redis: Redis, commit: Commit, currency: str) -> None:
    """For the commit that gives a wallet a secret which no other Redis has."""
    name = keys.wallet_addresses(currency)
    commit.write("DEL", name)
    commit.write("HSET", name, _address_of(redis), 1, "epoch", commit.snapshot.epoch)


def trust_no_address(redis: Redis, book: Book) -> None:
    """Pauses all of a book's wallets, for a Redis that was found to be a copy whatever its address."""
    for currency in currencies_of(redis, book):
        redis.run(_FORGET_ADDRESSES, [book.key(keys.wallet_addresses(currency))], ())


def _check_address(redis: Redis, book: Book, currency: str, trust: bool) -> bool:
    args = (_address_of(redis), begin_epoch(redis, book), int(trust))
    return bool(redis.run(_CHECK_ADDRESS, [book.key(keys.wallet_addresses(currency))], args))


def _address_of(redis: Redis) -> str:
    """The private Redis in a folder with a long path is reached through a link that is new at each start."""
    if redis.address.startswith(_UNIX):
        return _UNIX + ascii(os.path.realpath(unquote(redis.address.removeprefix(_UNIX))))[1:-1]
    return redis.address
