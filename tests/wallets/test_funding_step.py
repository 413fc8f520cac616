"""The funding step by itself, with payments that no move of the engine caused."""

import pytest

from blackjack.engine.money import Movement
from blackjack.outbound.client import Client
from blackjack.service.core.accounts import TEST_CURRENCY, TEST_GRANT, account_of
from blackjack.service.core.caller import Caller, Request
from blackjack.service.funding.external.connection import WalletConnection
from blackjack.service.transaction import Effect, transact
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.payment import Payment
from blackjack.store.snapshot import load
from tests.support.endpoint import LOOPBACK
from tests.support.wallet import Wallet
from tests.wallets.gems import GEMS, PATIENCE_SECONDS, START, await_nothing_pending


def stake(currency, amount):
    return Payment(currency, movements=[Movement("stake", "ann", amount)], round_id="entry", is_last=True)


def test_one_decision_can_draw_on_two_sources_and_pays_each_once(operator, redis, book):
    def decide(commit):
        account_of(commit, "ann")
        commit.payments += [stake(TEST_CURRENCY, 300), stake(GEMS, 500)]
        return Effect(keys.account("ann"))

    client = Client(Settings.from_environment(LOOPBACK).outbound_allow)
    wallets = WalletConnection(redis, client, 1000 * PATIENCE_SECONDS)
    with Wallet(ann=START) as wallet:
        wallet.connect(operator, GEMS)
        request = Request(redis, Caller(book, "ann"), wallets=wallets)
        transact(request, [keys.account("ann")], decide, lambda *_: {})
        await_nothing_pending(operator)

        assert [(debit["amount"], debit["round"]) for debit in wallet.bodies("debit")] == [(500, "entry")]
        assert {(credit["amount"], credit["closes_round"]) for credit in wallet.bodies("credit")} == {
            (0, True)
        }
        assert wallet.balances["ann"] == START - 500
    assert load(redis, book, [keys.account("ann")]).purse("ann", TEST_CURRENCY).available == TEST_GRANT - 300


def test_a_commit_that_skipped_the_funding_step_is_not_sent(redis, book):
    commit = Commit(load(redis, book, [keys.account("ann")]))
    account_of(commit, "ann")
    commit.payments.append(stake(TEST_CURRENCY, 300))
    with pytest.raises(AssertionError, match="funding step"):
        commit.send(redis)
    assert load(redis, book, [keys.account("ann")]).account("ann") is None
