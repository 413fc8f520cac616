"""Each external wallet's settings, backlog and last error, and the sessions that its calls carry."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from blackjack.pacing import batches
from blackjack.redis_client import Redis, ResponseError
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format import codec
from blackjack.store.format.records import Change, ExternalCurrencies, ExternalWallet
from blackjack.store.history import summaries
from blackjack.store.keys import Book
from blackjack.store.registry.books import all_books

_DAYS_AT_ONCE = 100
_SESSION_KEPT_MS = 24 * 60 * 60 * 1000
"""A session is kept for as long as the longest token lasts."""


class Backlog(NamedTuple):
    pending: int
    oldest_at: int | None
    last_error: tuple[int, str] | None
    """The error's time and its text."""


def save_wallet(commit: Commit, wallet: ExternalWallet) -> None:
    commit.put(keys.external_wallet(wallet.currency), wallet)
    commit.add_to_outbox(Change(keys.external_wallet(wallet.currency)))
    listed = commit.snapshot.external or ExternalCurrencies(os.urandom(16), [])
    if wallet.currency not in listed.currencies:
        currencies = sorted([*listed.currencies, wallet.currency])
        commit.put(keys.EXTERNAL_CURRENCIES, ExternalCurrencies(listed.salt, currencies))
        commit.add_to_outbox(Change(keys.EXTERNAL_CURRENCIES))


def restore_wallets(commit: Commit, credit_key: bytes, restored: Sequence[ExternalWallet]) -> None:
    """Writes wallets that SQL already has into a book that has none."""
    for wallet in restored:
        commit.put(keys.external_wallet(wallet.currency), wallet)
    currencies = sorted(wallet.currency for wallet in restored)
    commit.put(keys.EXTERNAL_CURRENCIES, ExternalCurrencies(credit_key, currencies))


def read_wallet(redis: Redis, book: Book, currency: str) -> ExternalWallet:
    name = keys.external_wallet(currency)
    return unpack_wallet(name, redis.call("GET", book.key(name)))


def unpack_wallet(name: str, data: bytes | None) -> ExternalWallet:
    if data is None:
        raise codec.Unreadable(name, "is missing")
    return codec.unpack_document(name, data, ExternalWallet)


def currencies_of(redis: Redis, book: Book) -> list[str]:
    return _currencies_in(redis.call("GET", book.key(keys.EXTERNAL_CURRENCIES)))


def all_wallets(redis: Redis) -> list[tuple[Book, str]]:
    """The book and the currency of every external wallet."""
    books = all_books(redis)
    lists = redis.gather([("GET", book.key(keys.EXTERNAL_CURRENCIES)) for book in books])
    return [(book, each) for book, data in zip(books, lists, strict=True) for each in _currencies_in(data)]


def _currencies_in(data: bytes | None) -> list[str]:
    if data is None:
        return []
    return codec.unpack_document(keys.EXTERNAL_CURRENCIES, data, ExternalCurrencies).currencies


def note_deposit(commit: Commit, currency: str) -> None:
    """Marks a currency as funded. If this races with setting a wallet for it, only one of them commits."""
    commit.expect(keys.EXTERNAL_CURRENCIES)
    commit.write("SET", keys.funded(currency), 1)


def was_tallied(redis: Redis, book: Book, currency: str) -> bool:
    """True if the daily summaries show a deposit. Release 1.0 did not mark currencies as funded."""
    days = summaries.days_between(redis, book, None, None)
    return any(
        f"{currency} deposits" in tally
        for some in batches(days, _DAYS_AT_ONCE)
        for tally in summaries.tallies(redis, book, some)
    )


def note_error(redis: Redis, book: Book, currency: str, at: int, what: str) -> None:
    redis.call("SET", book.key(keys.wallet_error(currency)), f"{at} {what}")


def backlogs(redis: Redis, wallets: Sequence[tuple[Book, str]]) -> list[Backlog]:
    commands: list[tuple[str | int, ...]] = []
    for book, currency in wallets:
        pending = book.key(keys.pending_calls(currency))
        error = book.key(keys.wallet_error(currency))
        commands += (("ZCARD", pending), ("ZRANGE", pending, 0, 0, "WITHSCORES"), ("GET", error))
    replies = redis.gather(commands)
    return [
        Backlog(count, int(oldest[1]) if oldest else None, _error_of(error) if error else None)
        for count, oldest, error in zip(replies[::3], replies[1::3], replies[2::3], strict=True)
    ]


def pending_since(redis: Redis, book: Book, now: int) -> dict[str, int]:
    """By currency, when the wallet's oldest pending call was made, or `now` if that is earlier."""
    try:
        currencies = currencies_of(redis, book)
        oldest = backlogs(redis, [(book, currency) for currency in currencies]) if currencies else []
    except (codec.Unreadable, ResponseError, ValueError):
        return {}  # Damage here must not stop the archiver. An earlier time only makes more calls go again.
    return {
        currency: min(each.oldest_at or now, now) for currency, each in zip(currencies, oldest, strict=True)
    }


def _error_of(stored: bytes) -> tuple[int, str]:
    at, _, what = stored.decode().partition(" ")
    return int(at), what


def remember_session(commit: Commit, player: str, currency: str, session: str | None) -> None:
    """Keeps a banker's session, because other players' requests cause the debits of the banker's cover."""
    if session is None:
        commit.write("HDEL", keys.sessions(player), currency)
    else:
        commit.write("HSET", keys.sessions(player), currency, session)
        commit.write("PEXPIREAT", keys.sessions(player), commit.snapshot.now + _SESSION_KEPT_MS)


def session_of(redis: Redis, book: Book, player: str, currency: str) -> str | None:
    session: bytes | None = redis.call("HGET", book.key(keys.sessions(player)), currency)
    return None if session is None else session.decode()
