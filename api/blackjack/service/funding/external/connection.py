"""What a worker keeps for calling external wallets, shared by all its requests."""

from functools import partial

from blackjack.outbound.client import Client
from blackjack.redis_client import Redis
from blackjack.service.core.caller import ExternalBalances, Request
from blackjack.service.funding.external.credit_sender import CreditSender
from blackjack.service.funding.external.wallet_client import WalletClient, answers_within, in_background
from blackjack.store.external_wallets.wallets import read_wallet
from blackjack.store.snapshot import Snapshot


class WalletConnection(ExternalBalances):
    def __init__(self, redis: Redis, client: Client, timeout_ms: int) -> None:
        self._redis = redis
        self.wallet_client = WalletClient(redis, client, timeout_ms)
        self.credit_sender = CreditSender(redis, self.wallet_client)

    def ask_balances(self, request: Request, snapshot: Snapshot, player: str) -> dict[str, int]:
        """A wallet whose last call hung is waited for only briefly, so that it does not slow every read."""
        if (account := snapshot.account(player)) and account.erasure:
            return {}
        wallet_client, book, token = self.wallet_client, request.caller.book, request.caller.token
        session = token.session if token else None

        def ask(currency: str) -> int:
            return wallet_client.ask_balance(
                snapshot, read_wallet(self._redis, book, currency), player, session
            )

        asked = {
            currency: in_background(partial(ask, currency))
            for currency in snapshot.external_currencies
            if token is None or token.currencies is None or currency in token.currencies
        }
        healthy = {
            currency: each for currency, each in asked.items() if not wallet_client.is_hanging(book, currency)
        }
        answers_within(healthy, None)
        return answers_within(asked, wallet_client.patience_seconds)
