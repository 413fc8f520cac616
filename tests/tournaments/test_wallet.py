"""A tournament in a currency that an external wallet holds."""

from functools import partial

from tests.support.crowd import at_once
from tests.support.wallet import fail, lose_reply, refuse, slow
from tests.tournaments.cup import create, end, entry_of, join, play, read
from tests.wallets.conftest import wallet
from tests.wallets.gems import GEMS, START, await_nothing_pending, held

__all__ = ["wallet"]


def told(bodies, *fields):
    return sorted(tuple(body[field] for field in fields) for body in bodies)


def test_an_entry_is_one_debit_and_one_closing_credit(operator, wallet):
    create(operator, currency=GEMS, prizes=[{"amount": 900}])
    entries = {
        player: join(operator.token_for(player, session=f"s-{player}")).ok()["entry"]["id"]
        for player in ("ann", "bob")
    }
    calls = len(wallet.calls)
    play(operator, "ann", 1000)
    play(operator, "bob", -1000)
    assert len(wallet.calls) == calls
    end(operator)
    await_nothing_pending(operator)
    fields = ("player", "amount", "reason", "round", "tournament", "session")
    assert told(wallet.in_effect("debit"), *fields) == [
        (player, 500, "buy_in", id, "cup", f"s-{player}") for player, id in entries.items()
    ]
    assert told(wallet.in_effect("credit"), *fields, "closes_round") == [
        ("ann", 900, "prize", entries["ann"], "cup", "s-ann", True),
        ("bob", 0, "prize", entries["bob"], "cup", "s-bob", True),
    ]
    assert (wallet.balances["ann"], wallet.balances["bob"]) == (START + 400, START - 500)


def test_a_free_entry_has_no_debit_and_still_a_closing_credit(operator, wallet):
    create(operator, "bob", currency=GEMS, buy_in=0)
    join(operator.token_for("ann", session="s-ann")).ok()
    play(operator, "ann", 0)
    end(operator)
    await_nothing_pending(operator)
    assert wallet.bodies("debit") == []
    credits = told(wallet.in_effect("credit"), "player", "amount", "session")
    assert credits == [("ann", 1000, "s-ann"), ("bob", 0, None)]


def test_a_refund_waits_for_a_wallet_that_is_down(operator, wallet):
    create(operator, "ann", currency=GEMS)
    wallet.always("credit", fail)
    assert operator.post("tournaments/cup/cancel").ok()["status"] == "cancelled"
    wallet.mend()
    [credit] = wallet.await_accepted("credit")
    assert (credit["reason"], credit["amount"], wallet.balances["ann"]) == ("refund", 500, START)


def test_a_buy_in_that_the_wallet_does_not_confirm_enters_nobody(operator, wallet, ann):
    create(operator, currency=GEMS)
    join(operator.acting_for("poor")).refused("insufficient_funds")
    wallet.on("debit", refuse("closed"))
    join(ann).refused("wallet_refused")
    wallet.on("debit", lose_reply)
    join(ann).refused("unavailable")
    await_nothing_pending(operator)
    assert (read(operator)["entrants"], wallet.balances["ann"]) == (0, START)


def test_joins_that_race_debit_the_wallet_once(operator, wallet, ann):
    create(operator, currency=GEMS)
    wallet.always("debit", slow(0.5))
    answers = at_once(*[partial(join, ann)] * 6)
    assert sorted(answer.status for answer in answers) == [200] * 5 + [201]
    await_nothing_pending(operator)
    assert told(wallet.bodies("debit"), "round") == [(entry_of(ann)["id"],)]
    assert wallet.bodies("rollback") == []


def test_a_buy_in_is_rolled_back_if_the_last_place_goes_meanwhile(operator, wallet, ann, bob):
    create(operator, currency=GEMS, max_entrants=1)
    with held(wallet, "debit", partial(join, ann), player="ann") as answer:
        join(bob).ok(201)
    answer.result().refused("tournament_full")
    await_nothing_pending(operator)
    assert wallet.balances["ann"] == START
