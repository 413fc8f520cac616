"""Play from your own wallet. Its currency has no balance here: each stake is a `debit` that you are sent."""

from blackjack.outbound.guard import check_url
from blackjack.service.core.caller import Reply
from blackjack.service.history import wallet_calls
from blackjack.service.money import wallets
from blackjack.web.route import Call, route
from blackjack.web.schemas.money.wallets import (
    SetWalletRequest,
    Wallet,
    WalletCallRecord,
    WalletList,
    WalletWithSecret,
)


@route(
    "POST",
    "/v1/wallets",
    audience="operator",
    scope="manage",
    body=SetWalletRequest(),
    example={"currency": "GEMS", "url": "https://wallet.example/blackjack"},
    returns={201: WalletWithSecret, 200: Wallet},
    refusals=("currency_in_use",),
    past_watermark="allowed unless it creates",
)
def set_wallet(call: Call) -> Reply:
    """Name the wallet that holds a currency.

    It cannot be undone. Sent again for that currency, it changes the URL or the headers and answers 200.
    On a detached copy of Redis it starts afresh instead, and answers 201 with a new secret.

    You can have 50 wallets in test mode and 50 in live mode. Transfers in a wallet's currency are refused.
    Its balances may exceed the service's limit of 10^13 units, which then applies only to what a player has
    in play plus the most that a new bet could win.
    """
    check_url(call.body["url"], call.runtime.settings.outbound_allow)
    return wallets.set_wallet(call.request, **call.body)


@route("GET", "/v1/wallets", audience="operator", scope="read", returns={200: WalletList})
def list_wallets(call: Call) -> Reply:
    """List wallets."""
    return wallets.list_wallets(call.request)


@route("GET", "/v1/wallets/{currency}", audience="operator", scope="read", returns={200: Wallet})
def get_wallet(call: Call, currency: str) -> Reply:
    """Read a wallet."""
    return wallets.get_wallet(call.request, currency)


@route(
    "GET",
    "/v1/wallet-calls/{id}",
    audience="operator",
    scope="read",
    returns={200: WalletCallRecord},
    refusals=("archive_required",),
)
def get_wallet_call(call: Call, id: str) -> Reply:
    """Find a call to your wallet by its id.

    Two kinds move no money, and are not kept once your wallet has answered: a debit that it declined, and a
    closing credit of 0.
    """
    return wallet_calls.get_wallet_call(call.request, id)


@route(
    "POST",
    "/v1/wallets/{currency}/rotate",
    audience="operator",
    scope="manage",
    returns={200: WalletWithSecret},
    past_watermark="allowed",
)
def rotate_wallet_secret(call: Call, currency: str) -> Reply:
    """Give a wallet a new secret.

    The old one goes on signing beside it for 24 hours. A wallet that is `waiting_for` its `secret` is then
    called again.

    A retry with the same `Idempotency-Key` returns the same secret.
    """
    return wallets.rotate_secret(call.request, currency)
