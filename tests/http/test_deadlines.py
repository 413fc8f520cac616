"""Solo deadlines: forced in the sandbox, and fired by the sweeper with no request."""

from msgspec.structs import replace

from blackjack.engine.events import Batch
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.saving import save_round, schedule
from blackjack.store.snapshot import load
from tests.support.redis_process import wait_until


def time_out(operator, round):
    return operator.post(f"test/rounds/{round['id']}/timeout")


def bring_deadline_forward(redis, book, round, tell_sweeper):
    name = keys.round(round["id"])
    commit = Commit(load(redis, book, [name]))
    now = commit.snapshot.now
    due = replace(commit.snapshot.round(round["id"]), clock_from=now, deadline=now)
    save_round(commit, due, Batch(0, now, []), due.seed)
    if tell_sweeper:
        schedule(commit, name, now)
    assert commit.send(redis)


def wait_for_balance(player, expected):
    wait_until(lambda: player.balance() == expected, f"a balance of {expected}")


def test_an_undealt_round_has_fifteen_minutes_and_then_is_void(operator, ann):
    round = ann.post("rounds", amount=1000).ok()
    assert round["deadline"]["in_ms"] == 15 * 60 * 1000
    ended = time_out(operator, round).ok()
    assert (ended["status"], ended["end_reason"]) == ("voided", "expired")
    assert ended["hands"][0]["result"] == {"outcome": "refund", "staked": 1000, "returned": 1000, "net": 0}
    assert ended["fairness"]["server_seed"]
    assert ann.balance() == (100_000, 0)
    time_out(operator, round).refused("wrong_phase")


def test_a_dealt_round_has_a_day_and_is_never_refunded_by_waiting(operator, ann):
    operator.stack("TS 6H", "TD 2C", dealer="9D AC", player="ann")
    round = ann.post("rounds", bets=[{"amount": 1000}, {"amount": 1000}], deal=True).ok()
    assert round["deadline"]["in_ms"] == 24 * 60 * 60 * 1000
    ended = time_out(operator, round).ok()
    decided = [(event["type"], event["by"]) for event in ended["events"] if "by" in event]
    assert decided == [
        ("insurance.answered", "timeout"),
        ("hand.acted", "timeout"),
        ("hand.acted", "timeout"),
    ]
    assert ann.balance() == (98_000, 0)


def test_the_sweeper_ends_a_round_that_nobody_looks_at(redis, book, ann):
    round = ann.post("rounds", amount=1000).ok()
    bring_deadline_forward(redis, book, round, tell_sweeper=True)
    wait_for_balance(ann, (100_000, 0))


def test_a_move_after_the_deadline_finds_it_applied(redis, book, operator, ann):
    operator.stack("6S 5H", dealer="TD 7C", draws="TS", player="ann")
    round = ann.post("rounds", amount=1000, deal=True).ok()
    bring_deadline_forward(redis, book, round, tell_sweeper=False)
    assert ann.act(round, "double").refused("wrong_phase")["round"]["you"]["net"] == -1000


def test_a_list_shows_no_round_as_open_past_its_deadline(redis, book, ann):
    late, timely = ann.post("rounds", amount=1000).ok(), ann.post("rounds").ok()
    bring_deadline_forward(redis, book, late, tell_sweeper=False)
    assert [round["id"] for round in ann.get("rounds", status="open").ok()["data"]] == [timely["id"]]
    assert ann.balance() == (100_000, 0)
