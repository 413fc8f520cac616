"""A server of its own, whose wallet times out and whose worker dies."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest

from blackjack.store import keys
from blackjack.store.registry.api_keys import ApiKeys
from tests.books.play import follow
from tests.operations.rig import Rig, eventually
from tests.support.client import Client
from tests.support.redis_servers import Standalone
from tests.support.wallet import Hang, fail
from tests.wallets.gems import (
    GEMS,
    START,
    await_nothing_pending,
    bet,
    held,
    until_made,
)


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    settings = {"outbound_allow": "127.0.0.1", "wallet_timeout_ms": 3000, "redis_timeout_ms": 20_000}
    with Rig(Standalone(tmp_path_factory.mktemp("redis")), **settings) as rig:
        yield rig


@pytest.fixture
def redis(rig):
    return rig.redis


@pytest.fixture
def operator(rig, operator_name):
    return Client(rig.server.port, ApiKeys(rig.redis).create(operator_name, live=False))


def test_a_debit_that_is_never_answered_is_rolled_back_and_logged(rig, operator, ann, wallet):
    hang = wallet.on("debit", Hang(applied=True))
    eventually(lambda: bet(ann).refused("unavailable") and hang.calls, "the debit")
    [rollback] = wallet.await_accepted("rollback")
    assert (wallet.balances["ann"], rollback["debit"]) == (START, hang.calls[0].body["id"])
    eventually(
        lambda: any(f"Rolling back {rollback['debit']}" in line["message"] for line in rig.log()), "the log"
    )
    assert wallet.secret not in rig.server.log()
    assert rig.metric("wallet_calls_total", call="debit", outcome="unknown") >= 1
    assert rig.metric("wallet_call_duration_seconds_sum", call="debit") >= 3


def test_a_pending_debit_that_has_run_out_is_rolled_back_and_never_consumed(
    operator, ann, redis, book, wallet
):
    hang = Hang(applied=True)
    with held(wallet, "debit", partial(until_made, partial(bet, ann.with_key("k"))), hang) as late:
        name = keys.wallet_call(hang.calls[0].body["id"].removeprefix("debit_"))
        redis.call("ZADD", book.key(keys.due_calls(GEMS)), "XX", 0, name)
        redis.call("ZADD", book.key(keys.DEADLINES), 0, keys.external_wallet(GEMS))
        redis.call("PUBLISH", book.key(keys.DEADLINES), 0)
        wallet.await_accepted("rollback", debit=hang.calls[0].body["id"])
    await_nothing_pending(operator)
    [debit] = wallet.in_effect("debit")
    assert [row["reference"] for row in follow(operator, round=late.result()["id"])] == [debit["id"], None]


def test_metrics_show_what_is_pending(rig, operator, ann, wallet):
    wallet.always("credit", fail)
    round = until_made(partial(bet, ann.with_key("k")))
    operator.post(f"rounds/{round['id']}/void", reason="Test").ok()
    rig.await_metric("wallet_pending_calls", 1)
    eventually(lambda: rig.metric("wallet_oldest_pending_seconds") > 0, "it to age")
    wallet.mend()
    rig.await_metric("wallet_pending_calls", 0)


def test_when_a_worker_dies_its_debit_is_rolled_back_and_its_credit_sent_again(
    rig, operator, ann, bob, wallet
):
    round = until_made(partial(bet, bob.with_key("k")))
    debit, credit = wallet.always("debit", Hang(applied=True)), wallet.always("credit", Hang())

    def cut_off(request):
        with suppress(OSError):
            request()

    with ThreadPoolExecutor() as pool:
        pool.submit(cut_off, partial(operator.post, f"rounds/{round['id']}/void", reason="Test"))
        credit.await_calls()
        while not debit.calls:
            sent = pool.submit(cut_off, partial(bet, ann.with_key("k"), deal=True))
            eventually(lambda sent=sent: debit.calls or sent.done(), "the debit")
        os.kill(*rig.server.worker_pids(), signal.SIGKILL)
    wallet.mend()
    wallet.await_accepted("rollback", player="ann")
    wallet.await_accepted("credit", player="bob")
    assert (wallet.balances["ann"], wallet.balances["bob"]) == (START, START)
    until_made(partial(bet, ann.with_key("k"), deal=True))
