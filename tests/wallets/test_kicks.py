"""A kick is the operator's request, and yet what it frees must reach the player's external wallet."""

from tests.tables.evening import bet, deal, join, kick, set_table
from tests.wallets.gems import GEMS, START, await_nothing_pending


def test_at_an_overflow_table_undealt_bets_and_winnings_both_come_back(operator, ann, bob, wallet):
    strangers = map(operator.acting_for, "xy")
    first = set_table(operator, *strangers, overflow=True, seats=2, bank="house", currency=GEMS)
    overflow, _ = join(ann, first).ok(), join(bob, first).ok()
    bet(ann, overflow, amount=500).ok()
    assert wallet.balances["ann"] == START - 500
    kick(operator, first, "ann").ok()
    deal(operator, overflow, [(bob, "TS 9H")], dealer="TD 7C")
    kick(operator, first, "bob", ban=True).ok()
    await_nothing_pending(operator)
    assert (wallet.balances["ann"], wallet.balances["bob"]) == (START, START + 1000)


def test_an_ejection_gives_back_the_undealt_bets_of_every_table(operator, ann, wallet):
    for _ in range(2):
        bet(ann, set_table(operator, ann, bank="house", currency=GEMS), amount=500).ok()
    assert wallet.balances["ann"] == START - 1000
    operator.post("players/ann/suspend", eject=True).ok()
    await_nothing_pending(operator)
    assert wallet.balances["ann"] == START
