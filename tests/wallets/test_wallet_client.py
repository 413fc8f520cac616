"""The bound on one worker's calls to all wallets together."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from blackjack.outbound.client import Client
from blackjack.outbound.signing import Secrets
from blackjack.service.funding.external import wallet_client
from blackjack.settings import networks
from blackjack.store.format.records import ExternalWallet, WalletCall
from tests.support.endpoint import Endpoint
from tests.support.redis_process import wait_until
from tests.wallets.gems import PATIENCE_SECONDS


def test_slow_wallets_share_the_workers_places_and_shut_no_other_out(redis, book, monkeypatch):
    def answer(call):
        if call.json["currency"] != "WELL":
            released.wait(10 * PATIENCE_SECONDS)
        return 200, b'{"balance":7}'

    def credit(currency):
        call = WalletCall("credit", "token", "ann", currency, None, 1, "rnd_1", None, 0)
        return calling.send(book, ExternalWallet(currency, endpoint.url, Secrets.new(), 0), call)

    monkeypatch.setattr(wallet_client, "SHARED_CONNECTIONS", 4)
    released, slow = threading.Event(), ["A", "B", "C"]
    most = wallet_client.SHARED_CONNECTIONS + len(slow) * wallet_client.OWN_CONNECTIONS
    with (
        Endpoint(answer) as endpoint,
        closing(Client(networks("127.0.0.1"))) as client,
        ThreadPoolExecutor(10 * len(slow)) as pool,
    ):
        calling = wallet_client.WalletClient(redis, client, timeout_ms=10_000 * PATIENCE_SECONDS)
        sent = [pool.submit(credit, currency) for currency in 10 * slow]
        try:
            wait_until(lambda: len(endpoint.calls) >= most, "every place to be taken", PATIENCE_SECONDS)
            assert (credit("WELL"), len(endpoint.calls)) == (7, most + 1)
        finally:
            released.set()
        assert [each.result() for each in sent] == [7] * len(sent)
