"""Solo rounds through a wallet that keeps the protocol."""

import pytest

from tests.books.play import follow
from tests.support.wallet import answer, refuse
from tests.wallets.gems import GEMS, START, amounts, await_nothing_pending, bet, gems_of, names, play


def test_a_plain_round_costs_two_calls(operator, ann, wallet):
    gems_of(ann)
    wallet.calls.clear()
    round = play(operator)
    await_nothing_pending(operator)
    debit, credit = (call.body for call in wallet.calls)
    common = {"player": "ann", "currency": GEMS, "session": None, "round": round["id"], "table": None}
    common |= {"game": None, "ruleset": "classic"}
    assert debit == common | {"id": debit["id"], "amount": 1000, "reason": "bet"}
    assert credit == common | {"id": credit["id"], "amount": 2000, "reason": "payout", "closes_round": True}
    assert [call.headers["webhook-id"] for call in wallet.calls] == [debit["id"], credit["id"]]
    assert wallet.balances["ann"] == ann.get(f"rounds/{round['id']}").ok()["you"]["balance"] == START + 1000


def test_the_ledger_has_each_call_under_its_id_and_no_transfer(operator, wallet):
    round = play(operator)
    [debit], [credit] = wallet.await_accepted("debit"), wallet.await_accepted("credit")
    rows = follow(operator, round=round["id"])
    assert [(row["kind"], row["amount"], row["reference"], row["balance_after"]) for row in rows] == [
        ("deposit", 1000, debit["id"], 1000),
        ("stake", 1000, None, 0),
        ("house", 1000, None, None),
        ("payout", 2000, None, 2000),
        ("withdrawal", 2000, credit["id"], 0),
    ]
    operator.get(f"transfers/{debit['id']}").refused("not_found")
    [day] = [row for row in operator.get("reports/summary").ok()["data"] if row["currency"] == GEMS]
    assert (day["deposits"], day["withdrawals"], day["staked"]) == (0, 0, 1000)


def test_a_loss_is_closed_by_a_credit_of_nothing(operator, wallet):
    round = play(operator, hand="TS 6H")
    [credit] = wallet.await_accepted("credit")
    assert (credit["amount"], credit["closes_round"]) == (0, True)
    assert [row["kind"] for row in follow(operator, round=round["id"])] == ["deposit", "stake", "house"]


def test_a_blackjack_is_debited_and_credited_by_one_request(operator, wallet):
    play(operator, hand="AS KH", actions="")
    assert amounts(wallet.await_accepted("credit")) == [2500]
    assert amounts(wallet.in_effect("debit")) == [1000]


def test_insurance_a_split_and_a_double_are_each_a_debit(operator, ann, wallet):
    round = play(operator, hand="8S 8H", dealer="6D AC", draws="3D TS TH", actions="")
    ann.move(round, "insure", accept=True).ok()
    for action in ("split", "double", "stand"):
        round = ann.act(round, action).ok()
    [credit] = wallet.await_accepted("credit")
    assert amounts(wallet.in_effect("debit")) == [1000, 500, 1000, 1000]
    assert (credit["amount"], wallet.balances["ann"]) == (6000, START + round["you"]["net"])


def test_changing_a_bet_moves_the_difference_and_a_void_closes_the_round(operator, ann, wallet):
    round = bet(ann).ok()
    ann.move(round, "bet", amount=3000).ok()
    ann.move(round, "bet", amount=500).ok()
    wallet.await_accepted("credit")
    operator.post(f"rounds/{round['id']}/void", reason="Test").ok()
    credits = wallet.await_accepted("credit", 2)
    assert amounts(wallet.in_effect("debit")) == [1000, 2000]
    assert [(each["amount"], each["closes_round"]) for each in credits] == [(2500, False), (500, True)]
    assert wallet.balances["ann"] == START


def test_a_round_with_no_debit_gets_no_credit(operator, ann, wallet):
    round = ann.post("rounds", currency=GEMS).ok()
    operator.post(f"rounds/{round['id']}/void", reason="Test").ok()
    assert operator.get(f"wallets/{GEMS}").ok()["pending"] == 0
    assert set(names(wallet)) <= {"balance"}


def test_a_session_goes_with_the_stake_and_comes_back_with_the_credit(operator, wallet):
    operator.stack("TS 9H", dealer="TD 7C", player="ann")
    round = bet(operator.token_for("ann", session="s-1 é"), deal=True).ok()
    operator.post(f"rounds/{round['id']}/finish").ok()
    wallet.await_accepted("credit")
    assert {call.name: call.body["session"] for call in wallet.calls} == dict.fromkeys(
        ("balance", "debit", "credit"), "s-1 é"
    )


def test_actions_go_by_the_last_known_balance_but_no_stake_is_refused_without_asking(operator, ann, wallet):
    wallet.balances["ann"] = 1500
    round = play(operator, hand="6S 5H", draws="KS", actions="")
    assert (round["you"]["balance"], round["you"]["unavailable"]["double"]) == (500, "insufficient_funds")
    ann.act(round, "double").refused("insufficient_funds")
    assert names(wallet) == ["balance", "debit", "balance"]
    wallet.balances["ann"] = 1000
    assert ann.act(round, "double").ok()["you"]["net"] == 2000


def test_money_spent_elsewhere_is_refused_by_the_debit_and_the_balance_is_mended(operator, ann, wallet):
    round = play(operator, hand="6S 5H", actions="")
    wallet.balances["ann"] = 300
    after = ann.act(round, "double").refused("insufficient_funds")["round"]
    assert (after["version"], after["you"]["balance"]) == (round["version"], 300)
    assert "double" not in after["you"]["actions"]
    assert "rollback" not in names(wallet)


def test_doubling_for_less_does_not_go_by_an_old_balance(operator, ann, wallet):
    operator.post("rulesets", id="less", rules={"double_for_less": True}).ok()
    wallet.balances["ann"] = 1200
    round = play(operator, hand="6S 5H", draws="KS", actions="", ruleset="less")
    wallet.balances["ann"] = 700
    assert ann.act(round, "double").ok()["hands"][0]["bet"] == 1700


@pytest.mark.parametrize(
    ("code", "detail", "our_code", "shown"),
    [
        (
            "insufficient_funds",
            "Bonus only",
            "insufficient_funds",
            "Your wallet cannot pay this stake. Stake less.",
        ),
        ("closed", "Come\r\nback\x00 <b>soon</b>", "wallet_refused", "Come back <b>soon</b>"),
        (
            "closed",
            "No\u200b \u202e\u0645\u06cc\u200c\u0634\u0648\u062f \u2764\ufe0f\u200d\U0001f525",
            "wallet_refused",
            "No \u0645\u06cc\u200c\u0634\u0648\u062f \u2764\ufe0f\u200d\U0001f525",
        ),
        ("closed", "x" * 2000, "wallet_refused", "x" * 200),
        ("closed", None, "wallet_refused", "The wallet refused this stake."),
    ],
    ids=["funds", "controls", "joiners", "long", "none"],
)
def test_a_refused_debit_changes_nothing_and_needs_no_rollback(ann, wallet, code, detail, our_code, shown):
    wallet.on("debit", refuse(code, detail))
    assert bet(ann, deal=True).refused(our_code)["detail"] == shown
    assert ann.get("rounds").ok()["data"] == []
    assert [name for name in names(wallet) if name != "balance"] == ["debit"]


def test_me_asks_afresh_and_says_when_it_could_not(operator, ann, wallet):
    assert gems_of(ann) == {"available": START, "in_play": 0, "owed": 0, "stale": False}
    bet(ann).ok()
    wallet.balances["ann"] = 42
    assert operator.get("players/ann").ok()["balances"][GEMS]["available"] == 42
    wallet.on("balance", answer(503, b""))
    balances = ann.get("me").ok()["balances"]
    assert balances[GEMS] == {"available": 42, "in_play": 1000, "owed": 0, "stale": True}
    assert balances["PLAY"] == {"available": 100_000, "in_play": 0}


def test_other_currencies_never_reach_the_wallet(operator, wallet):
    ann = operator.token_for("ann", currencies=["PLAY"])
    ann.play_out(ann.post("rounds", amount=1000, deal=True).ok())
    ann.get("me").ok()
    assert wallet.calls == []
