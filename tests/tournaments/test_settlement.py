"""The end of a tournament: ranks, prizes and refunds."""

from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from blackjack.engine.commands import Open
from blackjack.service.core.caller import Caller, Request
from blackjack.service.promotions.tournaments.entering import open_round
from blackjack.service.promotions.tournaments.managing import MOST_PRIZES
from blackjack.service.promotions.tournaments.settlement import ENTRIES_A_PAGE, take_turn
from blackjack.store import keys
from tests.books.play import follow
from tests.support.crowd import at_once
from tests.support.redis_process import wait_until
from tests.tournaments.crowd import enter
from tests.tournaments.cup import (
    LOSS,
    PATIENCE_SECONDS,
    ask_for,
    await_over,
    create,
    deal,
    disqualify,
    end,
    entry_of,
    entry_rows,
    house_net,
    join,
    play,
    read,
    standings,
)

pytestmark = pytest.mark.usefixtures("sound_books")


def balances(operator, *players):
    return [operator.acting_for(player).balance() for player in players]


def test_ties_split_their_places_and_the_house_keeps_the_rest(operator, ann):
    create(operator, "ann", "bob", "cat", "idle")
    for player, net in (("ann", 1000), ("bob", 1000), ("cat", -1000)):
        play(operator, player, net)
    assert standings(ann, "prize") == [(None,)] * 3
    over = end(operator)
    assert (over["status"], over["pool"], over["prizes_paid"]) == ("finished", 2000, 1300)
    assert standings(operator, "rank", "player", "prize") == [(1, "ann", 650), (1, "bob", 650), (3, "cat", 0)]
    assert balances(operator, "ann", "bob", "cat", "idle") == [(100_150, 0)] * 2 + [(99_500, 0)] * 2
    assert house_net(entry_rows(operator)) == 700
    assert [entry_of(operator.acting_for(player))["rank"] for player in ("bob", "cat", "idle")] == [
        1,
        3,
        None,
    ]
    ann.post("rounds", tournament="cup").refused("tournament_ended")


def test_the_house_pays_a_shortfall_and_keeps_a_place_that_nobody_took(operator):
    create(operator, "ann", "bob", prizes=[{"amount": 5000}, {"pool_basis_points": 3333}, {"amount": 100}])
    play(operator, "ann", 0)
    play(operator, "bob", -100)
    end(operator)
    assert standings(operator, "player", "prize") == [("ann", 5000), ("bob", 333)]
    assert house_net(entry_rows(operator)) == 1000 - 5333


def test_a_tournament_that_nobody_joined_finishes(operator):
    create(operator)
    assert end(operator)["prizes_paid"] == 0


def test_a_prize_in_a_new_currency_keeps_an_external_wallet_from_taking_it_over(operator, ann):
    create(operator, "ann", buy_in=0, currency="GOLD")
    play(operator, "ann", 0)
    end(operator)
    assert ann.balance("GOLD") == (1000, 0)
    operator.post("wallets", currency="GOLD", url="http://127.0.0.1:9/").refused("currency_in_use")


def test_open_rounds_are_played_out_as_timeouts(operator, ann, bob):
    create(operator, "ann", "bob", "cat")
    rounds = [deal(operator, "ann", LOSS).ok(), deal(operator, "bob").ok()]
    rounds.append(operator.acting_for("cat").post("rounds", tournament="cup", amount=1000).ok())
    end(operator)
    assert standings(operator, "player", "chips", "prize") == [("bob", 11_000, 1000), ("ann", 9000, 301)]
    ended = [operator.get(f"rounds/{round['id']}").ok()["end_reason"] for round in rounds]
    assert ended == ["played", "played", "expired"]
    assert "timeout" in [
        event.get("by") for event in ann.get(f"rounds/{rounds[0]['id']}/events").ok()["data"]
    ]


def test_it_ends_by_itself_with_no_request(operator, redis, book):
    create(operator, id="warm-up")
    for attempt in range(8):
        # A busy machine may miss the time that it was given, and then gets more.
        id, ends_at = f"cup{attempt}", datetime.now(UTC) + timedelta(seconds=2**attempt)
        ask_for(operator, id=id, ends_at=ends_at.isoformat())
        if join(operator.acting_for(id), id).status == 201 and deal(operator, id, id=id).status == 201:
            break
    wait_until(
        lambda: "payout" in [row["kind"] for row in follow(operator, player=id)], "it", PATIENCE_SECONDS
    )
    assert await_over(operator, id)["prizes_paid"] == 1000
    assert redis.call("ZSCORE", book.key(keys.DEADLINES), keys.tournament(id)) is None


def test_the_disqualified_and_the_suspended_win_nothing_and_the_rest_move_up(operator, ann, bob):
    nets = {"ann": 900, "bob": 800, "cat": 700, "dan": 600, "eve": 500}
    create(operator, *nets, prizes=[{"pool_basis_points": 10_000}, {"amount": 301}])
    for player, net in nets.items():
        play(operator, player, net)
    unfinished = deal(operator, "ann").ok()
    assert disqualify(operator, "ann").ok()["round"] is None
    assert ann.get(f"rounds/{unfinished['id']}").ok()["status"] == "settled"
    ann.post("rounds", tournament="cup").refused("disqualified")
    assert "Two accounts" not in str(read(ann))
    operator.post("players/bob/suspend").ok()
    operator.post("players/cat/exclude", until="2099-01-01").ok()
    operator.post("players/dan/suspend").ok()
    operator.delete("players/dan/suspend").ok()
    end(operator)
    assert standings(operator, "rank", "player", "prize") == [(1, "dan", 2500), (2, "eve", 301)]
    assert [entry_of(each)["status"] for each in (ann, bob)] == ["disqualified", "suspended"]
    assert balances(operator, "ann", "bob", "cat") == [(99_500, 0)] * 3


def test_only_an_entrant_is_disqualified_and_nothing_changes_once_the_ranks_are_fixed(operator):
    create(operator, "ann")
    disqualify(operator, "bob").refused("not_entered")
    over = end(operator)
    disqualify(operator, "ann").refused("tournament_ended")
    operator.post("tournaments/cup/cancel").refused("tournament_ended")
    assert end(operator) == over


def test_cancelling_voids_open_rounds_and_refunds_every_buy_in_once(operator, ann):
    create(operator, "ann", "bob", "cat")
    round = deal(operator, "ann").ok()
    disqualify(operator, "bob").ok()
    answers = at_once(*[partial(operator.post, "tournaments/cup/cancel")] * 4)
    assert {answer.ok()["status"] for answer in answers} == {"cancelled"}
    await_over(operator)
    assert balances(operator, "ann", "bob", "cat") == [(100_000, 0)] * 3
    assert sorted(row["kind"] for row in entry_rows(operator)) == ["refund"] * 3 + ["stake"] * 3
    assert ann.get(f"rounds/{round['id']}").ok()["status"] == "voided"
    assert [entry_of(ann)[field] for field in ("refund", "rank", "prize")] == [500, None, None]
    join(operator.acting_for("dan")).refused("tournament_ended")
    operator.post("test/tournaments/cup/end").refused("tournament_ended")


@pytest.mark.parametrize("attempt", range(3))
def test_whatever_races_the_end_is_either_counted_or_refused(operator, attempt):
    create(operator, "ann", "bob")
    play(operator, "ann", 1000)
    play(operator, "bob", 500)
    late = [partial(join, operator.acting_for(f"late{number}")) for number in range(6)]
    cancel = [partial(operator.post, "tournaments/cup/cancel")] * (attempt == 2)
    ending = partial(operator.post, "test/tournaments/cup/end")
    _, barring, *answers = at_once(ending, partial(disqualify, operator, "ann"), *late, *cancel)
    over, rows = await_over(operator), entry_rows(operator)
    assert over["entrants"] == 2 + sum(answer.status == 201 for answer in answers)
    paid = [(row["player"], row["amount"]) for row in rows if row["kind"] == "payout"]
    if cancel and answers[-1].status == 200:
        assert (paid, sum(row["amount"] for row in rows if row["kind"] == "refund")) == ([], over["pool"])
    else:
        assert paid == ([("bob", 1000)] if barring.status == 200 else [("ann", 1000), ("bob", 301)])
        assert house_net(rows) == over["pool"] - over["prizes_paid"]


def test_workers_that_settle_many_pages_at_once_pay_each_prize_once(operator, redis, book):
    create(operator, prizes=[{"amount": 3 * MOST_PRIZES - 3 * place} for place in range(MOST_PRIZES)])
    count = 3 * ENTRIES_A_PAGE
    for number in range(count):
        enter(redis, book, f"p{number}", bet=100 + 100 * (number // 3))
    operator.post("test/tournaments/cup/end").ok()

    def settle():
        while not read(operator)["finished_at"]:
            take_turn(redis, book, keys.tournament("cup"))

    at_once(*[settle] * 3)
    # Each three tie, so each gets the prize of the middle one of their places.
    expected = {f"p{number}": 3 * MOST_PRIZES - 3 * (count - 2 - number // 3 * 3) for number in range(count)}
    payouts = [(row["player"], row["amount"]) for row in entry_rows(operator) if row["kind"] == "payout"]
    assert sorted(payouts) == sorted(expected.items())
    assert entry_of(operator.acting_for("p0"))["rank"] == count - 2


def test_a_tie_that_reaches_far_past_the_last_prize_is_counted_whole(operator, redis, book):
    create(operator, prizes=[{"amount": 1000}])
    for number in range(7):
        enter(redis, book, f"p{number}", bet=100)
    assert end(operator)["prizes_paid"] == 7 * 142


def test_a_damaged_entry_keeps_nobody_else_from_their_refund(operator, redis, book, ann, bob):
    create(operator, "ann", "bob")
    key = book.key(keys.entry(entry_of(ann)["id"]))
    whole = redis.call("GET", key)
    redis.call("SET", key, whole[:30])
    assert operator.post("tournaments/cup/cancel").ok()["finished_at"] is None
    wait_until(lambda: bob.balance() == (100_000, 0), "the other refund", PATIENCE_SECONDS)
    redis.call("SET", key, whole)
    take_turn(redis, book, keys.tournament("cup"))
    await_over(operator)
    assert balances(operator, "ann", "bob") == [(100_000, 0)] * 2


def test_more_open_rounds_than_a_turn_takes_are_all_ended_before_the_ranks_are_fixed(operator, redis, book):
    create(operator, "ann", prizes=[{"amount": 1000}])
    for number in range(ENTRIES_A_PAGE + 5):
        enter(redis, book, f"p{number}")
        open_round(Request(redis, Caller(book, f"p{number}")), "cup", Open(f"p{number}"), [])
    for number in range(ENTRIES_A_PAGE):
        enter(redis, book, f"idle{number}")
    play(operator, "ann", 100)
    join(operator.acting_for("last")).ok()
    deal(operator, "last").ok()
    end(operator)
    assert standings(operator, "player", "prize") == [("last", 1000), ("ann", 0)]
    assert operator.get("rounds", status="open").ok()["data"] == []
