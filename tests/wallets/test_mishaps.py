"""Wallets that fail, and requests that race."""

from functools import partial

import pytest

from blackjack.service.funding.external.balances import MOST_PENDING_CALLS
from blackjack.store import keys
from tests.archive.history import names_in_redis
from tests.books import play as books
from tests.support.crowd import at_once
from tests.support.wallet import (
    Hang,
    after_its_rollback,
    answer,
    apply_and_answer,
    fail,
    lose_reply,
    nonsense,
)
from tests.wallets.gems import (
    GEMS,
    START,
    amounts,
    await_nothing_pending,
    bet,
    gems_of,
    held,
    names,
    play,
    until_made,
)

UNKNOWN = {
    "500": fail,
    "html": nonsense,
    "lost reply": lose_reply,
    "late": after_its_rollback,
    "201": apply_and_answer(201, {"balance": 5}),
    "fraction": apply_and_answer(200, {"balance": 5.5}),
    "tiny fraction": apply_and_answer(200, b'{"balance": 5000.0000000000001}'),
    "huge exponent": apply_and_answer(200, b'{"balance": 1e999999999}'),
    "endless exponent": apply_and_answer(200, b'{"balance": 1e' + b"9" * 30 + b"}"),
    "text": apply_and_answer(200, {"balance": "5000"}),
    "true": apply_and_answer(200, {"balance": True}),
    "overdrawn": apply_and_answer(200, {"balance": -1}),
    "huge": apply_and_answer(200, {"balance": 2**70}),
    "402 with no code": apply_and_answer(402, {"detail": "No."}),
}


@pytest.mark.parametrize("mishap", UNKNOWN.values(), ids=UNKNOWN)
def test_an_unknown_answer_changes_nothing_and_is_rolled_back(operator, ann, wallet, mishap):
    seed = ann.get("me").ok()["next_server_seed_hash"]
    wallet.on("debit", mishap)
    refusal = bet(ann.with_key("k"), deal=True).refused("unavailable")
    [rollback], [debit] = wallet.await_accepted("rollback"), wallet.bodies("debit")
    assert (rollback["debit"], wallet.balances["ann"]) == (debit["id"], START)
    assert "round" not in refusal
    assert (ann.get("rounds").ok()["data"], ann.get("me").ok()["next_server_seed_hash"]) == ([], seed)
    assert {row["kind"] for row in books.follow(operator)} == {"grant"}
    bet(ann.with_key("k"), deal=True).ok(201)
    assert [each["id"] != debit["id"] for each in wallet.in_effect("debit")] == [True]


def until_answered(request):
    while (answer := request()).status == 503:
        pass
    return answer


def test_eight_copies_at_once_cost_the_player_once(ann, wallet):
    wallet.balances["ann"] = 1000
    wallet.on("debit", lose_reply)
    answers = at_once(*[partial(until_answered, partial(bet, ann.with_key("k")))] * 8)
    assert len({answer.ok(201)["id"] for answer in answers}) == 1
    assert (len(wallet.bodies("debit")), amounts(wallet.in_effect("debit"))) == (2, [1000])


def test_copies_with_no_key_are_not_refused_for_funds_that_another_holds(operator, ann, wallet):
    wallet.balances["ann"] = 2000
    round = play(operator, hand="8S 8H", draws="2D 3D", actions="")
    split = partial(until_answered, partial(ann.act, round, "split", turn=round["you"]["turn"]))
    hang = Hang(applied=True)
    with held(wallet, "debit", split, hang) as first, held(wallet, "balance", split) as second:
        assert wallet.balances["ann"] == 0
        hang.release()
    assert first.result().status == 200
    second.result().refused("stale_turn")
    assert amounts(wallet.in_effect("debit")) == [1000, 1000]


def test_bets_at_once_take_no_more_than_there_is(operator, ann, wallet):
    wallet.balances["ann"] = 3000
    answers = at_once(*[partial(until_answered, partial(bet, ann))] * 8)
    assert sorted(answer.body.get("code", "") for answer in answers) == [""] * 3 + ["insufficient_funds"] * 5
    assert gems_of(ann) == {"available": 0, "in_play": 3000, "owed": 0, "stale": False}


def test_nothing_is_dealt_before_the_debit_and_a_move_that_is_overtaken_is_rolled_back(operator, ann, wallet):
    round = play(operator, hand="6S 5H", draws="KS", actions="")
    with held(wallet, "debit", partial(ann.act, round, "double"), Hang(applied=True)) as double:
        assert ann.get(f"rounds/{round['id']}").ok()["hands"] == round["hands"]
        assert operator.get(f"wallets/{GEMS}").ok()["pending"] == 1
        ann.act(round, "stand").ok()
    double.result().refused("wrong_phase")
    await_nothing_pending(operator)
    assert (amounts(wallet.in_effect("debit")), wallet.balances["ann"]) == ([1000], START - 1000)


def test_a_move_that_comes_to_need_another_amount_starts_again(ann, wallet):
    round = bet(ann).ok()
    with held(wallet, "debit", partial(ann.move, round, "bet", amount=5000)) as raised:
        ann.move(round, "bet", amount=2000).ok()
    assert raised.result().ok()["hands"][0]["bet"] == 5000
    assert amounts(wallet.await_accepted("rollback")) == [4000]
    assert amounts(wallet.in_effect("debit")) == [1000, 1000, 3000]


def test_it_starts_again_only_twice(ann, wallet):
    round, lower = bet(ann, 4000).ok(), iter((3000, 2000, 1000))

    def lower_the_bet(wallet, call):
        ann.move(round, "bet", amount=next(lower)).ok()
        return wallet.apply(call)

    wallet.always("debit", lower_the_bet)
    ann.move(round, "bet", amount=9000).refused("unavailable")
    assert amounts(wallet.await_accepted("rollback", 3)) == [5000, 6000, 7000]


def test_a_debit_that_is_refused_for_coming_after_its_rollback_is_no_refusal_of_the_player(
    ann, wallet, redis, book
):
    with held(wallet, "debit", partial(bet, ann)) as late:
        [debit] = names_in_redis(redis, book, "wallet-call")
        redis.call("ZADD", book.key(keys.due_calls(GEMS)), 0, debit)
        redis.call("ZADD", book.key(keys.DEADLINES), 0, keys.external_wallet(GEMS))
        wallet.await_accepted("rollback")
    late.result().ok(201)
    assert (len(wallet.bodies("debit")), wallet.balances["ann"]) == (2, START - 1000)


def test_a_balance_that_a_credit_overtakes_does_not_hide_the_winnings(operator, ann, wallet):
    def answer_once_paid(wallet, call):
        before = wallet.apply(call)
        ann.act(round, "stand").ok()
        await_nothing_pending(operator)
        return before

    round = play(operator, actions="")
    wallet.on("balance", answer_once_paid)
    assert gems_of(ann) == {"available": START + 1000, "in_play": 0, "owed": 0, "stale": False}
    assert ann.get(f"rounds/{round['id']}").ok()["you"]["balance"] == START + 1000


def test_no_double_is_for_less_because_of_what_is_on_its_way(operator, ann, wallet):
    operator.post("rulesets", id="less", rules={"double_for_less": True}).ok()
    wallet.balances["ann"] = 2400
    wallet.always("credit", fail)
    play(operator)
    round = play(operator, hand="6S 5H", draws="KS", actions="", ruleset="less")
    ann.act(round, "double").refused("unavailable")
    wallet.mend()
    assert ann.act(round, "double").ok()["hands"][0]["bet"] == 2000


def test_a_suspension_during_the_debit_binds_the_move(operator, ann, wallet):
    with held(wallet, "debit", partial(bet, ann, deal=True)) as late:
        operator.post("players/ann/suspend").ok()
    late.result().refused("player_suspended")
    wallet.await_accepted("rollback")
    assert wallet.balances["ann"] == START


def test_a_round_is_listed_by_its_own_time_however_long_its_debit_took(ann, wallet):
    round = bet(ann).ok()
    assert ann.get("rounds", since=round["created_at"], until=round["created_at"]).ok()["data"] != []


def test_a_late_credit_fails_no_move_and_is_sent_until_it_is_accepted(operator, ann, wallet):
    for mishap in (lose_reply, answer(402, {"code": "closed", "detail": "No."})):
        wallet.on("credit", mishap)
    assert play(operator)["you"]["net"] == 1000
    await_nothing_pending(operator)
    credits = wallet.bodies("credit")
    assert credits == credits[:1] * 3
    assert wallet.balances["ann"] == START + 1000


def test_what_is_owed_is_tried_first_and_makes_a_refusal_for_funds_a_503(operator, ann, wallet):
    wallet.balances["ann"] = 1000
    wallet.always("credit", fail)
    play(operator)
    assert gems_of(ann) == {"available": 0, "in_play": 0, "owed": 2000, "stale": False}
    bet(ann).refused("unavailable")
    wallet.mend()
    bet(ann, 2000).ok()
    bet(ann).refused("insufficient_funds")


def test_one_who_is_owed_plays_on_with_what_they_have(operator, ann, wallet):
    wallet.always("credit", fail)
    play(operator)
    play(operator)
    assert gems_of(ann)["owed"] == 4000


def test_a_debit_that_failed_is_not_shown_as_owed(operator, ann, wallet):
    wallet.always("rollback", fail)
    wallet.on("debit", fail)
    bet(ann).refused("unavailable")
    assert operator.get(f"wallets/{GEMS}").ok()["pending"] == 1
    assert gems_of(ann) == {"available": START, "in_play": 0, "owed": 0, "stale": False}
    wallet.always("credit", fail)
    play(operator)
    assert gems_of(ann)["owed"] == 2000


def test_a_debit_that_may_have_taken_everything_makes_no_refusal_for_funds(ann, wallet):
    wallet.balances["ann"] = 1000
    wallet.always("rollback", fail)
    wallet.on("debit", lose_reply)
    for _ in range(2):
        bet(ann).refused("unavailable")
    assert gems_of(ann) == {"available": 0, "in_play": 0, "owed": 0, "stale": False}
    wallet.mend()
    bet(ann).ok()


def test_the_rollback_of_a_confirmed_debit_is_owed_until_it_is_accepted(operator, ann, wallet):
    wallet.always("rollback", fail)
    with held(wallet, "debit", partial(bet, ann)) as late:
        operator.post("players/ann/suspend").ok()
    late.result().refused("player_suspended")
    assert gems_of(ann) == {"available": START - 1000, "in_play": 0, "owed": 1000, "stale": False}
    wallet.mend()
    await_nothing_pending(operator)
    assert gems_of(ann) == {"available": START, "in_play": 0, "owed": 0, "stale": False}


def test_a_wallet_that_hangs_holds_up_only_its_own_stakes(operator, other_operator, ann, wallet):
    round = play(operator, hand="2S 3H", draws="2D", actions="")
    with held(wallet, "debit", partial(bet, operator.acting_for("bob"))) as waiting:
        ann.act(round, "hit").ok()
        for client in (operator, other_operator):
            books.play(client, "ann")
        assert not waiting.done()
    waiting.result().ok()


def test_a_dead_wallet_is_owed_only_so_many_rollbacks(operator, ann, wallet):
    gems_of(ann)
    wallet.always("debit", fail)
    wallet.always("rollback", fail)
    for _ in range(MOST_PENDING_CALLS + 5):
        bet(ann).refused("unavailable")
    assert (
        len(wallet.bodies("debit")) == operator.get(f"wallets/{GEMS}").ok()["pending"] == MOST_PENDING_CALLS
    )
    wallet.mend()
    until_answered(partial(bet, ann)).ok()


def test_a_wallet_that_rejects_credits_of_0_is_owed_only_so_many(operator, ann, wallet):
    wallet.always("credit", fail, amount=0)
    for _ in range(MOST_PENDING_CALLS):
        play(operator, hand="TS 6H", dealer="AD KC", actions="", amount=100)
    bet(ann).refused("unavailable")
    assert (
        len(wallet.bodies("debit")) == operator.get(f"wallets/{GEMS}").ok()["pending"] == MOST_PENDING_CALLS
    )
    wallet.mend()
    until_made(partial(bet, ann))


def test_a_stake_that_a_loss_limit_refuses_never_reaches_the_wallet(operator, ann, wallet):
    operator.post("players/ann/limits", currency=GEMS, loss_per_day=3000).ok()
    answers = at_once(*[partial(until_answered, partial(bet, ann))] * 10)
    assert sorted(answer.body.get("code", "") for answer in answers) == [""] * 3 + ["loss_limit"] * 7
    assert [name for name in names(wallet) if name != "balance"] == ["debit"] * 3
