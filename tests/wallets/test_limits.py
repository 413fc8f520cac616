"""Loss limits and exclusions, in a currency that an external wallet holds."""

from collections import Counter
from functools import partial

import pytest

from tests.books.play import deal_at
from tests.support.calendar import keep_off_midnight
from tests.support.crowd import at_once
from tests.support.wallet import fail
from tests.wallets.gems import GEMS, START, amounts, await_nothing_pending, bet, held, play, seat


@pytest.fixture(autouse=True)
def _one_day():
    keep_off_midnight()


def limit(operator, units, player="ann"):
    operator.post(f"players/{player}/limits", currency=GEMS, loss_per_day=units).ok()


def remaining(player):
    return player.get("me").ok()["limits"][GEMS]["loss_per_day"]["remaining"]


def test_wins_and_losses_count_and_a_stake_beyond_the_limit_is_never_debited(operator, ann, wallet):
    limit(operator, 2000)
    play(operator, amount=500)
    play(operator, hand="TS 6H", amount=1000)
    assert bet(ann, 1600).refused("loss_limit")["remaining"] == 1500
    round = play(operator, hand="6S 5H", actions="")
    assert round["you"]["unavailable"]["double"] == "loss_limit"
    ann.act(round, "double").refused("loss_limit")
    assert amounts(wallet.in_effect("debit")) == [500, 1000, 1000]
    assert 1600 not in amounts(wallet.bodies("debit"))
    assert (remaining(ann), wallet.bodies("rollback")) == (500, [])


def test_an_old_low_balance_does_not_hide_the_limit(operator, ann, wallet):
    limit(operator, 500)
    wallet.give("ann", -START)
    ann.get("me").ok()
    bet(ann).refused("insufficient_funds")
    wallet.give("ann", START)
    bet(ann).refused("loss_limit")
    assert wallet.bodies("debit") == []


def test_an_old_high_balance_does_not_put_the_limit_ahead_of_funds(operator, ann, wallet):
    limit(operator, 500)
    ann.get("me").ok()
    wallet.give("ann", -START)
    bet(ann).refused("insufficient_funds")


def test_it_refuses_even_when_the_wallet_gives_no_answer(operator, ann, wallet):
    limit(operator, 500)
    ann.get("me").ok()
    wallet.always("balance", fail)
    bet(ann).refused("loss_limit")


def test_bets_at_once_cannot_pass_it(operator, ann, wallet):
    limit(operator, 3000)
    rounds = [ann.post("rounds", currency=GEMS).ok() for _ in range(20)]

    def bet_on(round):
        """One that has waited too long for the others is sent again."""
        for _ in rounds:
            if (answer := ann.move(round, "bet", amount=1000)).status != 503:
                break
        return answer.body.get("code")

    assert Counter(at_once(*(partial(bet_on, round) for round in rounds))) == {None: 3, "loss_limit": 17}
    await_nothing_pending(operator)
    assert (wallet.balances["ann"], remaining(ann)) == (START - 3000, 0)


@pytest.mark.parametrize(
    ("verb", "body", "code"),
    [
        ("limits", {"currency": GEMS, "loss_per_day": 999}, "loss_limit"),
        ("exclude", {"forever": True}, "player_suspended"),
    ],
)
def test_one_that_is_set_during_the_debit_has_it_rolled_back(operator, ann, wallet, verb, body, code):
    with held(wallet, "debit", lambda: bet(ann, deal=True)) as answer:
        operator.post(f"players/ann/{verb}", **body).ok()
    # A debit that was held for too long is a 503 instead.
    (bet(ann) if answer.result().status == 503 else answer.result()).refused(code)
    wallet.await_accepted("rollback")
    assert (wallet.balances["ann"], ann.get("rounds").ok()["data"]) == (START, [])


def test_a_debit_that_fails_uses_none_of_it_and_a_late_credit_counts_at_once(operator, ann, wallet):
    limit(operator, 1000)
    wallet.on("debit", fail)
    bet(ann).refused("unavailable")
    assert remaining(ann) == 1000
    wallet.always("credit", fail)
    play(operator)
    assert remaining(ann) == 2000


def test_a_bankers_cover_is_held_to_it(operator, ann, bob, wallet):
    limit(operator, 2500)
    table = seat(operator, "ann", "bob")
    bob.post("rounds", table=table["id"], amount=2000).refused("bank_cannot_cover")
    assert wallet.bodies("debit", player="ann") == []
    round = deal_at(operator, table, "bob")
    assert remaining(ann) == 500
    ann.act(bob.act(round, "stand").ok(), "stand").ok()
    assert remaining(ann) == 1500


def test_the_bank_passes_one_whose_limit_is_used_up(operator, bob, wallet):
    limit(operator, 0)
    table = seat(operator, "ann", "bob", "cat")
    assert bob.post("rounds", table=table["id"], amount=1000).ok()["dealer"]["player"] == "cat"


def test_an_excluded_players_undealt_bet_is_credited_back(operator, ann, wallet):
    table = seat(operator, "ann", "bob", bank="house")
    ann.post("rounds", table=table["id"], amount=1000).ok()
    operator.post("players/ann/exclude", forever=True).ok()
    assert amounts(wallet.await_accepted("credit", player="ann")) == [1000]
    assert wallet.balances["ann"] == START
