"""A wallet that asks for a pause before a credit comes again."""

import time

import pytest

from blackjack.store import keys
from tests.support.endpoint import Endpoint
from tests.support.redis_process import wait_until
from tests.wallets.gems import GEMS, PATIENCE_SECONDS, START, bet


@pytest.mark.parametrize(("header", "seconds"), [(200, 200), (86_400, 300)])
def test_a_credit_waits_as_asked_up_to_five_minutes_or_until_its_player_stakes_again(
    operator, ann, redis, book, wallet, header, seconds
):
    def due_times():
        listed = redis.call("ZRANGEBYSCORE", book.key(keys.due_calls(GEMS)), 1000 * (began + 100), "+inf")
        return [float(redis.call("ZSCORE", book.key(keys.due_calls(GEMS)), name)) / 1000 for name in listed]

    operator.stack("TS TH", dealer="9D 8C", player="ann")
    round = bet(ann, deal=True).ok()
    head = f"HTTP/1.1 429 X\r\nRetry-After: {header}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
    with Endpoint(lambda call: [head.encode()]) as busy:
        operator.post("wallets", currency=GEMS, url=busy.url).ok()
        began = int(time.time())
        ann.act(round, "stand").ok()
        (due_at,) = wait_until(due_times, "the credit to be put off", PATIENCE_SECONDS)
        assert began + seconds <= due_at <= time.time() + 1.1 * seconds

    operator.post("wallets", currency=GEMS, url=wallet.url).ok()
    bet(ann, 100).ok()
    assert wallet.balances["ann"] == START + 1000 - 100
