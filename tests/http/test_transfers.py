"""Money into and out of wallets."""

from concurrent.futures import ThreadPoolExecutor

import pytest

LIMIT = 10**13
ORDER = {"reference": "order-1", "player": "ann", "direction": "in", "amount": 5000}


def test_money_goes_in_and_out_by_currency(operator, ann):
    assert operator.transfer("ann", "in", 700, currency="GOLD").ok(201)["balance_after"] == 700
    assert operator.transfer("ann", "out", 40_000).ok(201)["balance_after"] == 60_000
    assert ann.post("rounds", currency="GOLD", amount=200).ok()["you"]["balance"] == 500
    assert operator.get("players/ann").ok()["balances"] == {
        "GOLD": {"available": 500, "in_play": 200},
        "PLAY": {"available": 60_000, "in_play": 0},
    }


def test_money_in_play_cannot_leave(operator, ann):
    ann.post("rounds", amount=1000).ok()
    operator.transfer("ann", "out", 99_001).refused("insufficient_funds")
    assert operator.transfer("ann", "out", 99_000).ok()["balance_after"] == 0


def test_a_reference_works_once(operator, ann):
    first = operator.post("transfers", **ORDER).ok(201)
    ann.post("rounds", amount=1000).ok()
    assert operator.post("transfers", **ORDER, currency="PLAY").ok(200) == first
    assert operator.get("transfers/order-1").ok() == first
    assert ann.balance() == (104_000, 1000)
    operator.get("transfers/order-2").refused("not_found")


@pytest.mark.parametrize(
    "change",
    [{"amount": 1}, {"player": "bob"}, {"direction": "out"}, {"currency": "GOLD"}, {"metadata": {"a": "b"}}],
)
def test_a_reference_cannot_name_another_transfer(operator, change):
    operator.post("transfers", **ORDER).ok(201)
    operator.post("transfers", **ORDER | change).refused("reference_conflict")


def test_a_refused_transfer_does_not_use_up_its_reference(operator):
    operator.post("transfers", **ORDER | {"direction": "out", "amount": 100_001}).refused(
        "insufficient_funds"
    )
    operator.post("transfers", **ORDER).ok(201)


def test_a_deposit_or_a_bet_may_not_pass_the_limit_and_a_payout_may(operator, ann):
    operator.transfer("ann", "in", LIMIT - 100_000 - 4000).ok()
    operator.transfer("ann", "in", 4001).refused("balance_limit")
    ann.post("rounds", amount=1100).refused("balance_limit")

    operator.stack("TS TH", dealer="TD 7C", player="ann")
    round = ann.post("rounds", amount=1000, deal=True).ok()
    operator.transfer("ann", "in", 4001).refused("balance_limit")
    operator.transfer("ann", "in", 4000).ok()
    assert ann.act(round, "stand").ok()["you"]["balance"] == LIMIT + 1000


def test_simultaneous_transfers_each_report_their_own_balance(operator, ann):
    with ThreadPoolExecutor(12) as crowd:
        answers = list(crowd.map(lambda _: operator.transfer("ann", "in", 1).ok(201), range(24)))
    assert sorted(answer["balance_after"] for answer in answers) == list(range(100_001, 100_025))
    assert ann.balance() == (100_024, 0)


def test_simultaneous_deposits_cannot_pass_the_limit(live_operator):
    with ThreadPoolExecutor(8) as crowd:
        answers = list(crowd.map(lambda _: live_operator.transfer("ann", "in", LIMIT // 3), range(8)))
    assert sorted(answer.status for answer in answers) == [201] * 3 + [409] * 5
