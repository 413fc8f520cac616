"""Naming a wallet, changing it, and reading how it is doing."""

from functools import partial

import pytest

from blackjack.service.money.wallets import MOST_WALLETS
from blackjack.store import keys
from blackjack.store.registry.api_keys import ApiKeys
from tests.support.client import Client
from tests.support.crowd import at_once
from tests.support.redis_process import wait_until
from tests.support.wallet import Wallet, fail
from tests.wallets.gems import GEMS, START, await_nothing_pending, gems_of, play


def test_the_secret_is_shown_once(operator, other_operator, wallet):
    read = operator.get(f"wallets/{GEMS}").ok()
    assert wallet.secret.startswith("whsec_")
    assert "secret" not in read
    assert (read["url"], read["pending"], read["oldest_pending_at"], read["last_error"]) == (
        wallet.url,
        0,
        None,
        None,
    )
    assert operator.get("wallets").ok()["data"] == [read]
    assert operator.post("wallets", currency=GEMS, url=wallet.url).ok(200) == read
    assert other_operator.get("wallets").ok()["data"] == []
    other_operator.get(f"wallets/{GEMS}").refused("not_found")
    other_operator.post(f"wallets/{GEMS}/rotate").refused("not_found")


def test_what_is_pending_shows_and_follows_the_wallet_to_its_new_url(operator, wallet):
    wallet.always("credit", fail)
    round = play(operator)
    read = wait_until(
        lambda: (read := operator.get(f"wallets/{GEMS}").ok())["last_error"] and read, "an error"
    )
    assert (read["pending"], read["oldest_pending_at"]) == (1, round["ended_at"])
    assert read["last_error"] == "credit: It answered 500."
    with Wallet() as moved:
        moved.secret = wallet.secret
        operator.post("wallets", currency=GEMS, url=moved.url + "/").ok(200)
        await_nothing_pending(operator)
        assert moved.in_effect("credit") == wallet.bodies("credit")[:1]


def test_after_a_rotation_both_secrets_sign(operator, ann, wallet):
    old, new = wallet.secret, operator.post(f"wallets/{GEMS}/rotate").ok()["secret"]
    assert new != old
    for wallet.secret in (old, new):
        assert gems_of(ann) == {"available": START, "in_play": 0, "owed": 0, "stale": False}


def test_a_currency_with_a_wallet_takes_no_transfer(operator, wallet):
    for direction in ("in", "out"):
        operator.transfer("ann", direction, 100, currency=GEMS).refused("external_wallet")


@pytest.mark.parametrize("noted", [True, False], ids=["today", "by release 1.0"])
def test_a_currency_that_has_ever_had_a_balance_is_in_use(operator, redis, book, wallet, noted):
    for direction in ("in", "out"):
        operator.transfer("ann", direction, 100, currency="GOLD").ok()
    if not noted:
        assert redis.call("DEL", book.key(keys.funded("GOLD")))
    for currency in ("GOLD", "PLAY"):
        operator.post("wallets", currency=currency, url=wallet.url).refused("currency_in_use")


def test_of_a_first_deposit_and_a_wallet_only_one_gets_in(operator, wallet):
    for currency in (f"C{number}" for number in range(10)):
        answers = at_once(
            partial(operator.transfer, "ann", "in", 100, currency=currency),
            partial(operator.post, "wallets", currency=currency, url=wallet.url),
        )
        assert sorted(answer.status for answer in answers) == [201, 409]


def test_a_book_has_only_so_many(operator, wallet):
    answers = [operator.post("wallets", currency=f"C{n}", url=wallet.url) for n in range(MOST_WALLETS)]
    assert {answer.status for answer in answers[:-1]} == {201}
    assert str(MOST_WALLETS) in answers[-1].invalid("/currency")


@pytest.mark.parametrize("url", ["ftp://127.0.0.1/", "http://user:password@127.0.0.1/", "127.0.0.1", ""])
def test_a_url_that_cannot_be_called_is_refused(operator, url):
    assert "BLACKJACK_OUTBOUND_ALLOW" in operator.post("wallets", currency=GEMS, url=url).invalid("/url")
    assert operator.get("wallets").ok()["data"] == []


def test_it_takes_a_key_that_may_manage(operator, server, redis, operator_name, wallet):
    lesser = Client(
        server.port, ApiKeys(redis).create(operator_name, False, scopes=("read", "play", "money"))
    )
    lesser.get("wallets").ok()
    for client in (lesser, operator.token_for("ann")):
        client.post("wallets", currency="GOLD", url=wallet.url).refused("forbidden")
        client.post(f"wallets/{GEMS}/rotate").refused("forbidden")
