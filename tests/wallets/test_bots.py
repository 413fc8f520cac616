"""A bot that plays from the operator's own wallet."""

import pytest

from tests.books.play import seat as seat_in_play_money
from tests.support.wallet import Hang, behave, fail, refuse
from tests.tables.evening import add_bot, bet, look_at, nets, round_when, seated
from tests.wallets.gems import START, amounts, await_nothing_pending, seat

CASINO = {"bank": "house", "ruleset": "classic"}


def open_for_bot(operator, table, hand="AS KH", dealer="TD 7C", draws=""):
    """Cat is the bot, and Ann only opens the round."""
    add_bot(operator, table, player="cat", amount=1000).ok()
    operator.stack(hand, dealer=dealer, draws=draws, table=table["id"])
    bet(operator.acting_for("ann"), table, deal=True).ok()
    return table


def test_it_doubles_and_banks_on_the_wallets_coins(operator, ann, wallet):
    table = open_for_bot(operator, seat(operator, "ann", ruleset="classic"), "6S 5H", "TD 6C", "9S 2D")
    assert nets(round_when(ann, table, "settled")) == {"cat": 2000, "ann": -2000}
    operator.stack("AS KH", dealer="TD 7C", table=table["id"])
    assert nets(bet(ann, table, amount=1000, deal=True).ok()) == {"ann": 1500, "cat": -1500}
    await_nothing_pending(operator)
    assert (wallet.balances["cat"], wallet.balances["ann"]) == (START + 500, START - 500)
    assert amounts(each for each in wallet.in_effect("debit") if each["player"] == "cat") == [
        1000,
        1000,
        4000,
    ]


@pytest.mark.parametrize(
    ("mishap", "stays"),
    [(refuse("frozen"), False), (refuse("insufficient_funds"), False), (fail, True)],
    ids=["refused", "short", "unknown"],
)
def test_it_leaves_if_its_bet_is_refused_and_sits_out_if_in_doubt(operator, ann, wallet, mishap, stays):
    wallet.always("debit", mishap, player="cat")
    table = open_for_bot(operator, seat(operator, "ann", **CASINO))
    assert round_when(ann, table, "voided")["end_reason"] == "no_bets"
    assert ("cat" in seated(look_at(ann, table)), wallet.balances["cat"]) == (stays, START)


def test_when_the_wallet_refuses_its_double_it_hits(operator, ann, wallet):
    wallet.on("debit", behave, player="cat")
    wallet.on("debit", refuse("frozen"), player="cat")
    table = open_for_bot(operator, seat(operator, "ann", **CASINO), "6S 5H", "TD 6C", "9S 2D")
    (hand,) = round_when(ann, table, "settled")["hands"]
    assert (hand["cards"], hand["bet"]) == (["6S", "5H", "9S"], 1000)


def test_while_its_debit_hangs_other_bots_play_and_it_is_debited_once(operator, ann, wallet):
    hang = wallet.on("debit", Hang(), player="cat")
    stuck = open_for_bot(operator, seat(operator, "ann", **CASINO))
    hang.await_calls()
    other = open_for_bot(operator, seat_in_play_money(operator, "ann", **CASINO))
    round_when(ann, other, "settled")
    assert look_at(ann, stuck)["round"]["hands"] == []
    hang.release()
    assert nets(round_when(ann, stuck, "settled")) == {"cat": 1500}
    assert amounts(wallet.bodies("debit")) == [1000]
