"""Setting up the external wallet that holds a currency, and reading its status."""

import time
from contextlib import suppress
from typing import Literal, TypeAlias

from msgspec.structs import replace

from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.outbound.headers import NO_HEADERS, SecretHeaders
from blackjack.outbound.signing import Secrets
from blackjack.redis_client import Redis, ResponseError, Unavailable
from blackjack.service.core.accounts import TEST_CURRENCY
from blackjack.service.core.attempts import Attempts
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.service.issuing import forget_issued_secrets, transact_with_secret
from blackjack.service.transaction import Effect, catch_up_and_load
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.external_wallets import wallets
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import ExternalWallet
from blackjack.store.keys import Book
from blackjack.store.snapshot import Snapshot, load
from blackjack.telemetry import metrics

MOST_WALLETS = 50

Change: TypeAlias = Literal["created", "moved", "updated", "rotated", "restored"]


def set_wallet(request: Request, currency: str, url: str, headers: SecretHeaders | None = None) -> Reply:
    """Creates or changes the external wallet of a currency.

    A detached wallet gets a new secret, since `detach_wallets` left it one that nobody knows.
    """
    name = keys.external_wallet(currency)

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        wallet = snapshot.get(name, ExternalWallet)
        if wallet is None:
            _require_unused(request, snapshot, currency)
            if len(snapshot.external_currencies) >= MOST_WALLETS:
                raise invalid([Flaw("/currency", f"You have {MOST_WALLETS} wallets, which is the most.")])
        elif not wallet.detached:
            if wallet.url != url:
                moved = replace(wallet, url=url, headers=headers or NO_HEADERS, missing_headers=())
                _change(commit, moved, "moved")
            elif headers and (headers != wallet.headers or wallet.missing_headers):
                _change(commit, replace(wallet, headers=headers, missing_headers=()), "updated")
            return Effect(name)
        new = ExternalWallet(currency, url, Secrets.new(), snapshot.now, headers=headers or NO_HEADERS)
        _change(commit, new, "created")
        return Effect(name, 201)

    def present(snapshot: Snapshot, _: Effect) -> View:
        return _view(request, snapshot, currency)

    def secret_of(snapshot: Snapshot, effect: Effect) -> str | None:
        return _wallet(snapshot, currency).secrets.current if effect.status == 201 else None

    return transact_with_secret(request, [name, keys.funded(currency)], decide, present, secret_of)


def _change(commit: Commit, wallet: ExternalWallet, change: Change) -> None:
    wallets.save_wallet(commit, wallet)
    commit.add_feed_event(
        "wallet.changed", {"currency": wallet.currency, "url": wallet.url, "change": change}
    )


def _has_had_balances(redis: Redis, snapshot: Snapshot, currency: str) -> bool:
    book = snapshot.book
    return bool(
        (currency == TEST_CURRENCY and not book.live)
        or snapshot.stored[keys.funded(currency)]
        or wallets.was_tallied(redis, book, currency)
    )


def _require_unused(request: Request, snapshot: Snapshot, currency: str) -> None:
    if _has_had_balances(request.redis, snapshot, currency):
        detail = (
            f"{currency} has had balances here. Choose a new name for the currency that your wallet holds."
        )
        raise ServiceRefusal("currency_in_use", detail)


def rotate_secret(request: Request, currency: str) -> Reply:
    name = keys.external_wallet(currency)

    def decide(commit: Commit) -> Effect:
        wallet = _wallet(commit.snapshot, currency)
        secrets = Secrets.new() if wallet.needs_secret else wallet.secrets.rotated(commit.snapshot.now)
        _change(commit, replace(wallet, secrets=secrets, needs_secret=False), "rotated")
        return Effect(name)

    def present(snapshot: Snapshot, _: Effect) -> View:
        return _view(request, snapshot, currency)

    def secret_of(snapshot: Snapshot, _: Effect) -> str:
        return _wallet(snapshot, currency).secrets.current

    return transact_with_secret(request, [name], decide, present, secret_of)


def detach_wallets(redis: Redis, book: Book) -> int:
    """Pauses each of the book's wallets and forgets its secrets. Returns how many there are."""
    currencies = wallets.currencies_of(redis, book)
    for currency in currencies:
        name = keys.external_wallet(currency)
        for _ in Attempts():
            commit = Commit(load(redis, book, [name]))
            wallet = commit.snapshot.need(name, ExternalWallet)
            detached = ExternalWallet(currency, wallet.url, Secrets.new(), wallet.created_at, detached=True)
            wallets.save_wallet(commit, detached)
            if commit.send(redis):
                break
    if currencies:
        forget_issued_secrets(redis, book)
    return len(currencies)


def restore_lost_wallet(redis: Redis, book: Book, wallet: ExternalWallet) -> None:
    """Puts back a wallet that Redis has lost, unless its currency has had balances here since."""
    name = keys.external_wallet(wallet.currency)
    for _ in Attempts():
        commit = Commit(load(redis, book, [name, keys.funded(wallet.currency)]))
        if commit.snapshot.get(name, ExternalWallet) or _has_had_balances(
            redis, commit.snapshot, wallet.currency
        ):
            return
        _change(commit, wallet, "restored")
        if commit.send(redis):
            return


def get_wallet(request: Request, currency: str) -> Reply:
    return Reply(_view(request, catch_up_and_load(request, [keys.external_wallet(currency)]), currency))


def list_wallets(request: Request) -> Reply:
    currencies = catch_up_and_load(request, [keys.TERMS]).external_currencies
    snapshot = catch_up_and_load(request, [keys.TERMS, *map(keys.external_wallet, currencies)])
    return Reply({"data": [_view(request, snapshot, currency) for currency in currencies]})


def measure_backlog(redis: Redis) -> None:
    """Sets the metrics of pending wallet calls. If Redis does not answer, they stay as they were."""
    with suppress(Unavailable, Unreadable, ResponseError):
        backlogs = wallets.backlogs(redis, wallets.all_wallets(redis))
        now = time.time_ns() // 1_000_000
        oldest_at = min((each.oldest_at for each in backlogs if each.oldest_at), default=now)
        metrics.WALLET_PENDING.set(sum(each.pending for each in backlogs))
        metrics.WALLET_OLDEST_PENDING.set(max(now - oldest_at, 0) / 1000)


def _wallet(snapshot: Snapshot, currency: str) -> ExternalWallet:
    wallet = snapshot.get(keys.external_wallet(currency), ExternalWallet)
    if wallet is None:
        raise not_found("wallet")
    return wallet


def _view(request: Request, snapshot: Snapshot, currency: str) -> View:
    wallet = _wallet(snapshot, currency)
    [(pending, oldest_at, error)] = wallets.backlogs(request.redis, [(snapshot.book, currency)])
    return {
        "currency": currency,
        "livemode": snapshot.book.live,
        "url": wallet.url,
        "header_names": wallet.header_names,
        "paused": wallet.is_paused,
        "waiting_for": [] if wallet.detached else wallet.waiting_for,
        "pending": pending,
        "oldest_pending_at": None if oldest_at is None else rfc3339(oldest_at),
        "last_error": error and error[1],
        "last_error_at": error and rfc3339(error[0]),
        "created_at": rfc3339(wallet.created_at),
    }
