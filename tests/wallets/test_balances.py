"""The balances that a wallet may give: very large ones, and whole numbers that are written as decimals."""

import pytest

from blackjack.engine.money import WALLET_LIMIT
from blackjack.service.funding.external.protocol import LARGEST_BALANCE
from tests.books.play import play_at
from tests.support.wallet import answer
from tests.wallets.gems import START, await_nothing_pending, bet, gems_of, play, seat


@pytest.mark.parametrize("balance", [WALLET_LIMIT, 9 * 10**14, LARGEST_BALANCE - 2000])
def test_a_player_with_more_than_the_service_would_hold_bets_and_doubles(operator, ann, wallet, balance):
    wallet.balances["ann"] = balance
    assert gems_of(ann)["available"] == balance
    assert play(operator, hand="6S 5H", draws="KS", actions="double")["you"]["net"] == 2000
    await_nothing_pending(operator)
    assert gems_of(ann)["available"] == wallet.balances["ann"] == balance + 2000


def test_such_players_bank_and_bet_at_a_table(operator, wallet):
    wallet.balances["ann"] = wallet.balances["bob"] = 9 * 10**14
    table = seat(operator, "ann", "bob")
    assert play_at(operator, table, banker="ann", bettor="bob")["status"] == "settled"
    await_nothing_pending(operator)
    assert wallet.balances["ann"] + wallet.balances["bob"] == 18 * 10**14


def test_what_is_in_play_is_still_limited(operator, ann, wallet):
    wallet.balances["ann"] = 9 * 10**14
    operator.post("rulesets", id="whale", rules={"max_bet": 10**12}).ok()
    answers = [bet(ann, 10**12, ruleset="whale") for _ in range(10)]
    accepted = sum(each.status == 201 for each in answers)
    assert "in play" in answers[-1].refused("balance_limit")["detail"]
    assert 0 < accepted == len(wallet.bodies("debit"))
    assert gems_of(ann)["in_play"] == accepted * 10**12 < WALLET_LIMIT


@pytest.mark.parametrize(
    ("written", "balance"),
    [(b"5000.0", 5000), (b"5.0E3", 5000), (b"-0.0", 0), (b"9007199254740991.00", LARGEST_BALANCE)],
)
def test_a_whole_balance_may_be_written_in_any_way(ann, wallet, written, balance):
    wallet.on("balance", answer(200, b'{"balance": %b}' % written))
    gems = gems_of(ann)
    assert (gems["available"], type(gems["available"]), gems["stale"]) == (balance, int, False)


def test_a_wallet_that_keeps_balances_as_floats_plays_a_round(operator, ann, wallet):
    wallet.balances["ann"] = float(START)
    play(operator)
    await_nothing_pending(operator)
    assert (gems_of(ann)["available"], wallet.bodies("rollback")) == (START + 1000, [])
