"""A game that changes while an external wallet is being debited."""

import pytest

from tests.games.lobby import change, create
from tests.support.redis_process import wait_until
from tests.wallets.gems import GEMS, START, held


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
