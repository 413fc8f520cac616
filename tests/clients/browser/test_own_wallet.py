"""What the page says of money that is in the operator's own wallet."""

import pytest
from playwright.sync_api import expect

from tests.support.wallet import Wallet, fail
from tests.tournaments import cup
from tests.wallets.gems import GEMS, bet


@pytest.fixture
def wallet(operator):
    with Wallet(ann=1000) as wallet:
        yield wallet.connect(operator, GEMS)


def test_a_stake_that_was_never_taken_is_not_said_to_be_on_its_way(play, ann, wallet):
    for name in ("debit", "rollback"):
        wallet.always(name, fail)
    bet(ann).refused("unavailable")
    player = play(fragment=f"&currency={GEMS}")
    expect(player.page.locator(".wallet p")).to_have_text(["Bet 0", "Balance, GEMS 10"])

    wallet.balances["ann"] = 0
    player.page.reload()
    player.is_told("You are out of chips.")


def test_a_buy_in_that_never_reached_the_wallet_is_not_said_to_be_in_play(play, operator, ann, wallet):
    cup.create(operator, currency=GEMS)
    for name in ("debit", "rollback"):
        wallet.always(name, fail)
    cup.join(ann).refused("unavailable")
    wallet.balances["ann"] = 0
    play(terms={"games": ["vip"]}).is_told("You are out of chips.")


def test_winnings_are_on_their_way_until_the_wallet_accepts_them(play, operator, wallet):
    wallet.always("credit", fail)
    operator.stack("TS TH", dealer="9D 8C", player="ann")
    player = play(fragment=f"&currency={GEMS}")
    player.bet(10)
    player.press("Deal", "Stand")
    player.is_told("20 is on its way to your wallet.")
    wallet.mend()
    expect(player.page.locator(".balance")).to_have_text("Balance, GEMS 20")


def test_a_very_large_balance_is_shown_and_bet_from(play, operator, wallet):
    wallet.balances["ann"] = 9 * 10**14
    operator.stack("TS TH", dealer="9D 8C", player="ann")
    player = play(fragment=f"&currency={GEMS}")
    player.bet(10)
    player.press("Deal", "Stand")
    expect(player.page.locator(".balance")).to_have_text("Balance, GEMS 9,000,000,000,010")
