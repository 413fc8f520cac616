"""A worker's dealings with outside wallets, as a request sees them."""

from functools import partial

from blackjack.outbound.client import Client
from blackjack.redis_client import Redis
from blackjack.service.access.caller import Request
from blackjack.service.money.outside.courier import Courier
from blackjack.service.money.outside.passage import Passage
from blackjack.service.money.outside.teller import Teller, answers_within, in_background
from blackjack.service.transaction import Attempts
from blackjack.store.outside.wallets import read_wallet
from blackjack.store.snapshot import Snapshot


class Cashier:
    def __init__(self, redis: Redis, client: Client, timeout_ms: int) -> None:
        self._redis = redis
        self._teller = Teller(redis, client, timeout_ms)
        self.courier = Courier(redis, self._teller)

    def passage(self, request: Request, receipt_name: str, commit_id: bytes, attempts: Attempts) -> Passage:
        return Passage(self._teller, self.courier, request, receipt_name, commit_id, attempts)

    def ask_afresh(self, request: Request, snapshot: Snapshot, player: str) -> dict[str, int]:
        """By currency, the answers that come. A wallet that has been hanging is not waited for long."""
        if (account := snapshot.account(player)) and account.erasure:
            return {}
        teller, book, token = self._teller, request.caller.book, request.caller.token

        def ask(currency: str) -> int:
            return teller.ask_balance(snapshot, read_wallet(self._redis, book, currency), player, session)

        session = token.session if token else None
        asked = {
            currency: in_background(partial(ask, currency))
            for currency in snapshot.outside_currencies
            if token is None or token.currencies is None or currency in token.currencies
        }
        well = {currency: each for currency, each in asked.items() if not teller.is_hanging(book, currency)}
        answers_within(well, None)
        return answers_within(asked, teller.patience_seconds)
