"""A worker's dealings with external wallets, as a request sees them."""

from functools import partial

from blackjack.outbound.client import Client
from blackjack.redis_client import Redis
from blackjack.service.core.caller import Request
from blackjack.service.funding.external.credit_sender import CreditSender
from blackjack.service.funding.external.source import Passage
from blackjack.service.funding.external.wallet_client import WalletClient, answers_within, in_background
from blackjack.service.transaction import Attempts
from blackjack.store.external_wallets.wallets import read_wallet
from blackjack.store.snapshot import Snapshot


class Cashier:
    def __init__(self, redis: Redis, client: Client, timeout_ms: int) -> None:
        self._redis = redis
        self._wallet_client = WalletClient(redis, client, timeout_ms)
        self.credit_sender = CreditSender(redis, self._wallet_client)

    def passage(self, request: Request, receipt_name: str, commit_id: bytes, attempts: Attempts) -> Passage:
        return Passage(self._wallet_client, self.credit_sender, request, receipt_name, commit_id, attempts)

    def ask_afresh(self, request: Request, snapshot: Snapshot, player: str) -> dict[str, int]:
        """By currency, the answers that come. A wallet that has been hanging is not waited for long."""
        if (account := snapshot.account(player)) and account.erasure:
            return {}
        wallet_client, book, token = self._wallet_client, request.caller.book, request.caller.token

        def ask(currency: str) -> int:
            return wallet_client.ask_balance(
                snapshot, read_wallet(self._redis, book, currency), player, session
            )

        session = token.session if token else None
        asked = {
            currency: in_background(partial(ask, currency))
            for currency in snapshot.external_currencies
            if token is None or token.currencies is None or currency in token.currencies
        }
        well = {
            currency: each for currency, each in asked.items() if not wallet_client.is_hanging(book, currency)
        }
        answers_within(well, None)
        return answers_within(asked, wallet_client.patience_seconds)
