"""Games that change, and play that is paused, where stakes come from an external wallet."""

import pytest

from tests.games.lobby import change, create
from tests.support.redis_process import wait_until
from tests.support.wallet import hang_up
from tests.wallets.gems import GEMS, START, held, seat


@pytest.mark.parametrize(
    ("fields", "code"), [({"rules": {"decks": 8}}, "game_changed"), ({"enabled": False}, "game_disabled")]
)
def test_the_debit_is_rolled_back(operator, ann, wallet, fields, code):
    create(operator, currency=GEMS).ok()
    with held(
        wallet, "debit", lambda: ann.post("rounds", game="vip", ruleset="classic", amount=1000)
    ) as answer:
        change(operator, **fields).ok()
    answer.result().refused(code)
    [rollback], [debit] = wallet.await_accepted("rollback"), wallet.bodies("debit")
    assert (debit["game"], rollback["debit"], wallet.balances["ann"]) == ("vip", debit["id"], START)


def test_a_round_that_opens_under_newer_rules_is_debited_under_them(operator, ann, wallet):
    create(operator, currency=GEMS).ok()
    with held(wallet, "debit", lambda: ann.post("rounds", game="vip", amount=1000)) as answer:
        ruleset = change(operator, rules={"decks": 8}).ok()["ruleset"]
    assert answer.result().ok(201)["ruleset"] == ruleset
    wait_until(lambda: len(wallet.in_effect("debit")) == 1, "one debit to stand")
    assert wallet.in_effect("debit")[0]["ruleset"] == ruleset


def test_a_pause_is_reported_though_the_wallet_is_down(operator, ann, wallet):
    table = seat(operator, "ann", "bob")
    operator.post("maintenance", message="Moving the wallet").ok()
    wallet.always("balance", hang_up)
    asked = len(wallet.bodies("balance"))
    for where in ({"table": table["id"]}, {"currency": GEMS}):
        assert ann.post("rounds", amount=1000, **where).refused("paused")["message"] == "Moving the wallet"
    assert (len(wallet.bodies("balance")), wallet.bodies("debit")) == (asked, [])
