"""Tables on an external wallet, where one player's request moves another's money."""

from functools import partial

import pytest

from blackjack.engine.table.seating import TIMEOUTS_TO_GO_AWAY
from tests.books.play import deal_at, play_at
from tests.support.crowd import at_once
from tests.support.redis_process import wait_until
from tests.support.wallet import fail, lose_reply, refuse
from tests.wallets.gems import GEMS, START, amounts, await_nothing_pending, held, names, seat


def bet_at(client, table, amount=1000, **more):
    return client.post("rounds", table=table["id"], amount=amount, **more)


def closings(wallet):
    return sorted(
        (each["player"], each["amount"]) for each in wallet.in_effect("credit") if each["closes_round"]
    )


def test_the_bettor_is_debited_and_then_the_banker_each_with_their_own_session(operator, wallet):
    table = seat(operator)
    ann, bob = (operator.token_for(player, session=f"of {player}") for player in ("ann", "bob"))
    for client in (ann, bob):
        client.post(f"tables/{table['id']}/join").ok()
    operator.stack("TS 9H", dealer="TD 7C", table=table["id"])
    round = bet_at(bob, table, deal=True).ok()
    bob.act(round, "stand").ok()
    ann.act(round, "stand").ok()
    await_nothing_pending(operator)
    stake, cover = wallet.in_effect("debit")
    assert (stake["player"], stake["amount"], cover["player"]) == ("bob", 1000, "ann")
    assert {(each["round"], each["table"]) for each in (stake, cover)} == {(round["id"], table["id"])}
    assert {call.body["session"] == f"of {call.body['player']}" for call in wallet.calls} == {True}
    assert closings(wallet) == [("ann", cover["amount"] - 1000), ("bob", 2000)]


def test_no_banker_is_chosen_without_asking(operator, bob, wallet):
    table = seat(operator, "ann", "bob", "cat")
    wallet.balances["ann"] = 0
    wallet.always("balance", fail)
    bob.post("rounds", table=table["id"]).refused("unavailable")
    wallet.mend()
    assert bob.post("rounds", table=table["id"]).ok()["dealer"]["player"] == "cat"


def test_one_whose_balance_the_wallet_does_not_give_is_passed_over(operator, ann, bob, wallet):
    table = seat(operator, "ann", "bob", "cat")
    wallet.always("balance", fail, player="ann")
    wallet.balances["cat"] = 3000
    bet_at(ann, table).refused("unavailable")
    bet_at(bob, table, 5000).refused("bank_cannot_cover")
    assert bet_at(bob, table).ok()["dealer"]["player"] == "cat"
    assert [debit["player"] for debit in wallet.in_effect("debit")] == ["bob", "cat"]


def test_it_is_not_said_that_nobody_can_bank_while_the_wallet_is_silent_on_one(operator, bob, wallet):
    table = seat(operator, "ann", "bob")
    wallet.balances["ann"] = wallet.balances["bob"] = 0
    wallet.always("balance", fail, player="ann")
    bob.post("rounds", table=table["id"]).refused("unavailable")
    wallet.mend()
    bob.post("rounds", table=table["id"]).refused("not_enough_players")


def test_one_whose_last_known_balance_was_nothing_may_bank(operator, bob, wallet):
    wallet.balances["ann"] = 0
    table = seat(operator, "ann", "bob")
    wallet.balances["ann"] = START
    assert play_at(operator, table, banker="ann", bettor="bob")["dealer"]["player"] == "ann"


def test_one_who_comes_back_by_opening_the_round_is_asked_about_too(operator, ann, bob, wallet):
    table = seat(operator, "ann", "bob")
    wallet.balances["bob"] = 0
    for _ in range(TIMEOUTS_TO_GO_AWAY):
        round = ann.post("rounds", table=table["id"]).ok()
        operator.post(f"test/rounds/{round['id']}/timeout").ok()
    assert [each["away"] for each in operator.get(f"tables/{table['id']}").ok()["players"]] == [False, True]
    wallet.balances["ann"], wallet.balances["bob"] = 0, START
    assert bob.post("rounds", table=table["id"]).ok()["dealer"]["player"] == "bob"


@pytest.mark.parametrize(
    ("mishap", "code", "rolled_back"),
    [
        (refuse("insufficient_funds"), "bank_cannot_cover", ["bob"]),
        (refuse("closed", "Ann has excluded herself."), "wallet_refused", ["bob"]),
        (lose_reply, "unavailable", ["ann", "bob"]),
    ],
    ids=["funds", "other", "unknown"],
)
def test_if_the_cover_fails_the_stake_is_rolled_back(operator, bob, wallet, mishap, code, rolled_back):
    table = seat(operator, "ann", "bob")
    round = bob.post("rounds", table=table["id"]).ok()
    wallet.on("debit", mishap, player="ann")
    refusal = bob.move(round, "bet", amount=1000).refused(code)
    assert "excluded" not in refusal["detail"]
    assert refusal.get("max_amount") == (None if code == "unavailable" else 0)
    await_nothing_pending(operator)
    assert sorted({body["player"] for body in wallet.bodies("rollback")}) == rolled_back
    assert (wallet.balances["ann"], wallet.balances["bob"]) == (START, START)
    assert bob.get(f"rounds/{round['id']}").ok()["hands"] == []


def test_if_the_stake_is_refused_the_banker_hears_nothing(operator, bob, wallet):
    table = seat(operator, "ann", "bob")
    wallet.on("debit", refuse("closed"), player="bob")
    bet_at(bob, table).refused("wallet_refused")
    assert [call.body["player"] for call in wallet.calls if call.name != "balance"] == ["bob"]


def test_a_banker_who_has_spent_their_money_covers_what_is_left(operator, bob, wallet):
    table = seat(operator, "ann", "bob")
    round = bob.post("rounds", table=table["id"]).ok()
    wallet.balances["ann"] = 4000
    most = bob.move(round, "bet", amount=20_000).refused("bank_cannot_cover")["max_amount"]
    assert 0 < most <= 4000
    bob.move(round, "bet", amount=most).ok()


def test_a_debit_for_a_round_that_another_opened_first_is_rolled_back(operator, ann, bob, wallet):
    table = seat(operator, "ann", "bob", bank="house")
    with held(wallet, "debit", partial(bet_at, ann, table), player="ann") as late:
        round = bet_at(bob, table).ok(201)
    assert late.result().ok(200)["id"] == round["id"]
    [rollback] = wallet.await_accepted("rollback")
    first, second = wallet.bodies("debit", player="ann")
    assert rollback == {**rollback, "debit": first["id"], "amount": 1000, "player": "ann"}
    assert first["round"] != second["round"] == round["id"]
    assert wallet.balances["ann"] == START - 1000


def test_one_who_bets_and_leaves_is_refunded_and_still_gets_a_closing_credit(operator, ann, bob, wallet):
    table = seat(operator, "ann", "bob", bank="house")
    bet_at(ann, table).ok()
    ann.post(f"tables/{table['id']}/leave", when="now").ok()
    assert amounts(wallet.await_accepted("credit", closes_round=False)) == [1000]
    bob.act(deal_at(operator, table, "bob"), "stand").ok()
    await_nothing_pending(operator)
    assert closings(wallet) == [("ann", 0), ("bob", 2000)]


def test_a_banker_who_quits_pays(operator, ann, wallet):
    table = seat(operator, "ann", "bob")
    deal_at(operator, table, "bob")
    ann.post(f"tables/{table['id']}/leave", when="now").ok()
    await_nothing_pending(operator)
    assert [player for player, _ in closings(wallet)] == ["ann", "bob"]
    assert (wallet.balances["ann"], wallet.balances["bob"]) == (START - 1000, START + 1000)


def test_a_round_that_the_clock_ends_is_paid_with_nobody_asking(operator, ann, wallet):
    table = seat(operator, "ann", bank="house", turn_seconds=5)
    deal_at(operator, table, "ann")
    assert amounts(wallet.await_accepted("credit")) == [2000]


def test_a_full_table_bets_at_once_and_no_money_is_made_or_lost(operator, wallet):
    players = ["ann", "bob", "cat", "dan", "eve"]
    wallet.balances.update(dan=START, eve=START)
    table = seat(operator, *players)
    round = operator.acting_for("bob").post("rounds", table=table["id"]).ok()
    bets = [partial(operator.acting_for(player).move, round, "bet", amount=1000) for player in players[1:]]
    assert {answer.status for answer in at_once(*bets)} == {200}
    ended = operator.post(f"rounds/{round['id']}/finish").ok()
    await_nothing_pending(operator)
    assert {each["player"]: START + each["net"] for each in ended["results"]} == wallet.balances
    assert "rollback" not in names(wallet)


def test_a_bot_plays_from_the_wallet(operator, ann, wallet):
    table = seat(operator, "ann", bank="house")
    operator.post(f"tables/{table['id']}/bots", player="bob", amount=500).ok()
    operator.stack("TS 9H", "TH 9S", dealer="TD 7C", table=table["id"])
    round = bet_at(ann, table, deal=True).ok()
    wait_until(lambda: "stand" in ann.get(f"rounds/{round['id']}").ok()["you"]["actions"], "the deal", 60)
    ann.act(round, "stand").ok()
    wallet.await_accepted("credit", 2)
    assert (wallet.balances["ann"], wallet.balances["bob"]) == (START + 1000, START + 500)


def test_a_bot_keeps_its_seat_when_it_is_the_bankers_wallet_that_refuses(operator, ann, wallet):
    table = seat(operator, "ann")
    operator.post(f"tables/{table['id']}/bots", player="bob", amount=500).ok()
    wallet.always("debit", refuse("closed"), player="ann")
    round = ann.post("rounds", table=table["id"]).ok()
    wait_until(lambda: ann.get(f"rounds/{round['id']}").ok()["ended_at"], "the bot to sit out", 60)
    assert [each["player"] for each in operator.get(f"tables/{table['id']}").ok()["players"]] == [
        "ann",
        "bob",
    ]


def test_a_table_made_before_the_wallet_was_named_plays_from_it(operator, ann, wallet):
    table = operator.post("tables", bank="house", currency="GOLD").ok()
    ann.post(f"tables/{table['id']}/join").ok()
    round = ann.post("rounds", table=table["id"]).ok()
    wallet.connect(operator, "GOLD")
    ann.move(round, "bet", amount=1000).ok()
    operator.post(f"rounds/{round['id']}/void", reason="Test").ok()
    assert [(each["currency"], each["amount"]) for each in wallet.await_accepted("credit")] == [
        ("GOLD", 1000)
    ]
    assert GEMS not in {call.body["currency"] for call in wallet.calls if call.name != "balance"}
