"""A free bet in a currency that an external wallet holds: no debit for its stake, and one closing credit."""

from collections import Counter
from functools import partial

import pytest

from tests.free_bets.grants import LOSS, PUSH, WIN, give, play_free, remaining
from tests.support.crowd import at_once
from tests.support.wallet import fail, refuse
from tests.wallets.gems import GEMS, START, amounts, await_nothing_pending, play, until_made


@pytest.fixture
def ann(operator, wallet):
    give(operator, currency=GEMS, rules={"side_bets": {"pair": {"pair": 11}}})
    return operator.token_for("ann", session="visit-1")


@pytest.mark.parametrize(("hand", "paid"), [(WIN, 1000), (LOSS, 0), (PUSH, 0), ("AS KH", 1500)])
def test_the_only_movement_is_a_closing_credit_that_names_the_grant(operator, wallet, ann, hand, paid):
    operator.stack(hand, dealer="TD 7C", player="ann")
    round = ann.play_out(ann.post("rounds", free_bet="welcome", deal=True).ok(201))
    [credit] = wallet.await_accepted("credit")
    named = {"round": round["id"], "free_bet": "welcome", "session": "visit-1", "closes_round": True}
    assert credit.items() >= (named | {"amount": paid, "reason": "payout"}).items()
    assert (wallet.bodies("debit"), wallet.balances["ann"]) == ([], START + paid)


def test_an_undealt_round_closes_with_a_credit_of_nothing(operator, wallet, ann):
    round = ann.post("rounds", free_bet="welcome").ok(201)
    operator.post(f"test/rounds/{round['id']}/timeout").ok()
    [credit] = wallet.await_accepted("credit")
    assert (credit["amount"], credit["reason"], credit["session"]) == (0, "refund", "visit-1")
    assert remaining(ann) == {"welcome": 3}


@pytest.mark.parametrize(("draw", "paid"), [("TS", 3000), ("6H", 1000), ("2S", 0)])
def test_a_double_is_debited_and_settles_as_usual(operator, wallet, ann, draw, paid):
    round = play_free(operator, "6S 5H", "", draw)
    until_made(lambda: ann.act(round, "double"))
    await_nothing_pending(operator)
    [debit], [credit] = wallet.in_effect("debit"), wallet.in_effect("credit")
    assert (debit["amount"], debit["reason"], debit["free_bet"]) == (1000, "double", "welcome")
    assert (credit["amount"], wallet.balances["ann"]) == (paid, START - 1000 + paid)


def test_a_refused_side_bet_uses_no_free_bet(wallet, ann):
    wallet.always("debit", refuse("closed"))
    send = partial(ann.post, "rounds", free_bet="welcome", side_bets=[{"type": "pair", "amount": 100}])
    send().refused("wallet_refused")
    assert remaining(ann) == {"welcome": 3}


def test_requests_that_lose_the_race_get_their_side_bets_back(operator, wallet, ann):
    send = partial(ann.post, "rounds", free_bet="welcome", side_bets=[{"type": "pair", "amount": 100}])
    opened = Counter(each.status for each in at_once(*[send] * 6))[201]
    for _ in range(3 - opened):
        until_made(send)
    await_nothing_pending(operator)
    assert (amounts(wallet.in_effect("debit")), remaining(ann)) == ([100] * 3, {})


def test_it_is_played_while_the_wallet_is_down_and_paid_afterwards(operator, wallet, ann):
    wallet.always(None, fail)
    assert play_free(operator)["you"]["net"] == 1000
    wallet.mend()
    assert amounts(wallet.await_accepted("credit")) == [1000]


def test_calls_for_other_rounds_have_no_such_field(operator, wallet):
    play(operator)
    assert not any("free_bet" in call.body for call in wallet.calls)
