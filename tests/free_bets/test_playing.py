"""Rounds of free bets, with the balances that the service keeps. tests/engine has each kind of result."""

from collections import Counter
from functools import partial

import pytest

from tests.books.play import follow, play
from tests.free_bets.grants import (
    LOSS,
    PUSH,
    WIN,
    give,
    give_and_let_expire,
    play_free,
    read,
    remaining,
    revoke,
)
from tests.games.lobby import create, set_rules
from tests.support.crowd import at_once
from tests.support.wallet import Wallet


@pytest.fixture
def ann(operator):
    return operator.token_for("ann")


def rows_of(operator, round):
    return [(row["kind"], row["amount"]) for row in follow(operator, round=round["id"])]


def test_a_win_a_push_and_a_loss(operator, ann):
    give(operator, count=2)
    round = play_free(operator, actions="")
    assert (round["free_bet"], remaining(ann), ann.balance()) == ("welcome", {"welcome": 1}, (100_000, 0))
    assert read(operator)["open_rounds"] == [round["id"]]
    assert ann.act(round, "stand").ok()["you"]["balance"] == 101_000
    assert rows_of(operator, round) == [("house", 1000), ("payout", 1000)]

    push = play_free(operator, PUSH)
    assert (push["free_stake"]["given_back"], remaining(ann)) == (True, {"welcome": 1})
    loss = play_free(operator, LOSS)
    assert rows_of(operator, push) == rows_of(operator, loss) == []
    assert (remaining(ann), ann.balance()) == ({}, (101_000, 0))
    assert read(operator).items() >= {"status": "spent", "used": 2, "cost": 1000, "open_rounds": []}.items()
    ann.post("rounds", free_bet="welcome").refused("no_free_bets_left")


def test_twelve_requests_at_once_for_three_bets_open_three_rounds(operator, ann):
    give(operator)
    answers = at_once(*[partial(ann.post, "rounds", free_bet="welcome")] * 12)
    assert Counter(each.body.get("code") for each in answers) == {None: 3, "no_free_bets_left": 9}
    opened = {each.body["id"] for each in answers if each.status == 201}
    assert set(read(operator)["open_rounds"]) == opened
    for answer in at_once(*(partial(operator.post, f"rounds/{id}/void") for id in opened)):
        answer.ok()
    assert (remaining(ann), ann.balance()) == ({"welcome": 3}, (100_000, 0))


def test_a_repeated_request_uses_one_bet(operator, ann):
    give(operator, count=1)
    send = partial(ann.with_key("once").post, "rounds", free_bet="welcome")
    assert len({each.ok(201)["id"] for each in at_once(*[send] * 4)}) == 1


@pytest.mark.parametrize(
    "field", [{"amount": 1000}, {"bets": []}, {"repeat": True}, {"table": "tbl_1"}, {"game": "other"}]
)
def test_it_goes_with_no_other_bet_and_no_other_place(operator, ann, field):
    give(operator)
    ann.post("rounds", free_bet="welcome", **field).invalid(f"/{next(iter(field))}")
    assert remaining(ann) == {"welcome": 3}


def test_no_path_turns_the_stake_into_coins(operator, ann):
    play(operator, "ann", game=create(operator).ok()["id"], hand=PUSH, amount=200)
    give(operator, count=1)
    for ending in ("rounds/{}/void", "rounds/{}/finish", "test/rounds/{}/timeout"):
        round = ann.post("rounds", free_bet="welcome").ok(201)
        for change in ({"bets": []}, {"amount": 100}, {"amount": 2000}, {"repeat": True}):
            ann.move(round, "bet", **change).refused("action_not_allowed")
        assert operator.post(ending.format(round["id"])).ok()["status"] == "voided"
        assert (remaining(ann), ann.balance()) == ({"welcome": 1}, (100_000, 0))
    round = play_free(operator, "8S 8H", "split", "TS TH")
    assert ann.balance() == (99_000, 1000)
    operator.post(f"rounds/{round['id']}/void", force=True).ok()
    assert (remaining(ann), ann.balance()) == ({"welcome": 1}, (100_000, 0))
    assert ann.post("rounds", game="vip", repeat=True).ok()["you"]["in_play"] == 200


def test_a_timeout_plays_the_hand_and_uses_the_bet(operator, ann):
    give(operator)
    operator.post(f"test/rounds/{play_free(operator, actions='')['id']}/timeout").ok()
    assert (remaining(ann), ann.balance(), read(operator)["cost"]) == ({"welcome": 2}, (101_000, 0), 1000)


def test_a_revoked_grants_open_rounds_play_on_but_give_nothing_back(operator, ann):
    give(operator)
    win, push = (play_free(operator, hand, actions="") for hand in (WIN, PUSH))
    revoked = revoke(operator).ok()
    assert (revoked["status"], revoked["remaining"], revoke(operator).ok()) == ("revoked", 0, revoked)
    assert ann.act(push, "stand").ok()["free_stake"]["given_back"] is False
    assert ann.act(win, "stand").ok()["you"]["balance"] == 101_000
    assert "revoked" in ann.post("rounds", free_bet="welcome").refused("no_free_bets_left")["detail"]
    assert (remaining(ann), read(operator)["cost"]) == ({}, 1000)


def test_an_expired_grant_opens_no_round_and_gets_no_bet_back(operator, ann):
    reference, push = give_and_let_expire(operator, lambda id: play_free(operator, PUSH, "", reference=id))
    assert ann.act(push, "stand").ok()["free_stake"]["given_back"] is False
    assert "expired" in ann.post("rounds", free_bet=reference).refused("no_free_bets_left")["detail"]
    assert (remaining(ann), ann.balance()) == ({}, (100_000, 0))
    assert revoke(operator, reference).ok()["status"] == "expired"


def test_a_pause_and_a_refused_side_bet_use_no_free_bet(operator, ann):
    give(operator, rules={"side_bets": {"pair": {"pair": 11}}})
    operator.post("maintenance").ok()
    ann.post("rounds", free_bet="welcome").refused("paused")
    operator.delete("maintenance").ok()
    operator.transfer("ann", "out", 99_900).ok()
    ann.post("rounds", free_bet="welcome", side_bets=[{"type": "pair", "amount": 200}]).refused(
        "insufficient_funds"
    )
    assert remaining(ann) == {"welcome": 3}
    assert play_free(operator, side_bets=[{"type": "pair", "amount": 100}])["you"]["balance"] == 1000


def test_it_keeps_its_amount_and_takes_the_games_new_rules(operator, ann):
    before = create(operator).ok()["ruleset"]
    give(operator)
    set_rules(operator, min_bet=5000, blackjack_pays=[6, 5], chips=[5000])
    ann.post("rounds", free_bet="welcome", ruleset=before).refused("game_changed")
    assert play_free(operator, "AS KH", actions="")["you"]["net"] == 1200


def test_a_loss_limit_counts_only_her_own_money(operator, ann):
    def left():
        return ann.get("me").ok()["limits"]["PLAY"]["loss_per_day"]["remaining"]

    give(operator)
    operator.post("players/ann/limits", currency="PLAY", loss_per_day=1000).ok()
    play_free(operator, LOSS)
    assert left() == 1000
    play_free(operator, "6S 5H", "double", "2S")
    assert left() == 0
    round = play_free(operator, "8S 8H", actions="")
    ann.act(round, "split").refused("loss_limit")


def test_a_hint_never_advises_surrendering_it(operator, ann):
    give(operator, rules={"surrender": "late"})
    operator.stack("TS 6H", dealer="9D TC", player="ann")
    round = ann.post("rounds", free_bet="welcome", deal=True).ok()
    hint = ann.get(f"rounds/{round['id']}/hint").ok()
    assert (hint["best"], hint["values"]["surrender"]) == ("hit", 0)


def test_a_hint_counts_no_loss_for_the_free_stake_and_so_doubles_more(operator, ann):
    give(operator)
    hints = []
    for bet in ({"game": "vip", "amount": 1000}, {"free_bet": "welcome"}):
        operator.stack("6S 4H", dealer="9D TC", player="ann")
        round = ann.post("rounds", **bet, deal=True).ok()
        hints.append(ann.get(f"rounds/{round['id']}/hint").ok())
    paid, free = (hint["values"] for hint in hints)
    assert free["hit"] == pytest.approx((1 + paid["hit"]) / 2, abs=1e-5)
    own_double = paid["double"] / 2
    assert free["double"] == pytest.approx((1 + own_double) / 2 + own_double, abs=1e-5)

    for bet, best in (({"game": "vip", "amount": 1000}, "stand"), ({"free_bet": "welcome"}, "double")):
        operator.stack("AS 7H", dealer="TD 2C", player="ann")
        round = ann.post("rounds", **bet, deal=True).ok()
        assert ann.get(f"rounds/{round['id']}/hint").ok()["best"] == best


def test_a_hint_for_the_second_hand_of_a_split_is_that_of_a_paid_bet(operator, ann):
    give(operator)
    round = play_free(operator, "8S 8H", "split", "7S 7H")
    assert ann.get(f"rounds/{round['id']}/hint").ok()["values"]["stand"] > 0
    ann.act(round, "stand").ok()
    assert ann.get(f"rounds/{round['id']}/hint").ok()["values"]["stand"] < 0


def test_its_round_proves_fair_beside_an_open_round_of_the_lasting_shoe(operator, ann):
    give(operator, rules={"cut_card": 200})
    lasting = ann.post("rounds", game="vip").ok()
    round = ann.play_out(ann.post("rounds", free_bet="welcome", deal=True, client_seed="mine").ok(201))
    assert (lasting["shoe"]["number"], round["shoe"]) == (1, None)
    proof = operator.get(f"rounds/{round['id']}/verification", client_seed="mine").ok()
    assert proof["verdict"] == "verified"


def test_winnings_keep_an_external_wallet_from_taking_the_currency(operator):
    give(operator, currency="GOLD")
    play_free(operator)
    with Wallet() as wallet:
        operator.post("wallets", currency="GOLD", url=wallet.url).refused("currency_in_use")


def test_the_summary_shows_the_cost_apart_from_real_stakes(operator):
    give(operator)
    play(operator, "ann", game="vip", hand=LOSS, amount=300)
    play_free(operator, "AS KH", actions="")
    play_free(operator, "6S 5H", "double", "TS")
    play_free(operator, LOSS)
    days = operator.get("reports/summary").ok()["data"]
    expected = {"rounds": 1, "staked": 1300, "returned": 2000, "free_bet_cost": 2500, "house_net": -3200}
    assert {name: sum(day[name] for day in days) for name in expected} == expected
    assert operator.acting_for("ann").balance() == (103_200, 0)
