"""The operator changes a table, and its overflow tables with it."""

import json

import pytest

from blackjack.store import keys
from blackjack.store.snapshot import load
from tests.support.redis_process import wait_until
from tests.tables.evening import bet, join, look_at, set_table


def change(caller, table, **body):
    return caller.send("PATCH", f"tables/{table['id']}", json.dumps(body).encode())


def updates(viewer, table):
    events = viewer.get(f"tables/{table['id']}/events").ok()["data"]
    return [event["changed"] for event in events if event["type"] == "table.updated"]


def test_between_rounds_a_change_applies_at_once(operator, ann, bob):
    table = set_table(operator, ann, name="Old", metadata={"a": "1"})
    new = {"name": None, "bet_seconds": 70, "turn_seconds": 80, "on_timeout": "quit", "listed": True}
    for _ in range(2):
        changed = change(operator, table, **new, metadata={"b": "2"}).ok()
        assert changed.items() >= (new | {"metadata": {"b": "2"}, "next_settings": None}).items()
    assert [set(each) for each in updates(ann, table)] == [{*new, "metadata"}]
    assert [each["id"] for each in bob.get("tables").ok()["data"]] == [table["id"]]
    change(operator, table, listed=False).ok()
    assert bob.get("tables").ok()["data"] == []


def test_every_change_waits_for_an_open_round_to_end(operator, ann):
    table = set_table(operator, ann, bank="house")
    operator.stack("TS 9H", dealer="TD 7C", table=table["id"])
    round = bet(ann, table, amount=1000).ok()
    change(operator, table, turn_seconds=600, on_timeout="quit").ok()
    later = {"name": "New", "bet_seconds": 900, "listed": True, "metadata": {"a": "1"}}
    changed = change(operator, table, **later).ok()
    coming = later | {"turn_seconds": 600, "on_timeout": "quit"}
    assert [changed[name] for name in coming] == [table[name] for name in coming]
    assert changed["next_settings"] == coming

    assert ann.move(round, "deal").ok()["deadline"]["in_ms"] == 3_600_000
    operator.post(f"test/rounds/{round['id']}/timeout").ok()
    assert ann.get(f"rounds/{round['id']}").ok()["you"]["net"] == 1000
    assert look_at(ann, table).items() >= (coming | {"next_settings": None}).items()
    assert [set(each) for each in updates(ann, table)] == [set(coming)]
    assert bet(ann, table).ok()["deadline"]["in_ms"] == 900_000


def test_a_waiting_change_can_be_taken_back(operator, ann):
    table = set_table(operator, ann, bank="house")
    bet(ann, table).ok()
    change(operator, table, turn_seconds=5).ok()
    assert change(operator, table, turn_seconds=3600).ok()["next_settings"] is None


def test_a_table_that_closes_keeps_a_waiting_change(operator, ann):
    table = set_table(operator, ann, bank="house")
    round = bet(ann, table).ok()
    change(operator, table, metadata={"why": "retired"}).ok()
    operator.post(f"tables/{table['id']}/close").ok()
    operator.post(f"rounds/{round['id']}/void").ok()
    closed = look_at(operator, table)
    assert (closed["status"], closed["metadata"]) == ("closed", {"why": "retired"})


def test_overflow_tables_follow_with_no_request_and_new_ones_start_changed(operator, redis, book):
    players = [operator.acting_for(f"p{number}") for number in range(7)]
    first = operator.post("tables", bank="house", seats=2, overflow=True, bet_seconds=3600).ok()
    _, _, idle, _, playing, _ = [join(player, first).ok() for player in players[:6]]
    bet(players[0], first).ok()
    round = bet(players[4], playing).ok()
    change(operator, first, name="New", turn_seconds=99).ok()

    def stored():
        return load(redis, book, [keys.table(idle["id"])]).table(idle["id"]).settings

    wait_until(lambda: stored().turn_seconds == 99, "the sweeper")
    assert (stored().name, stored().overflow) == ("New", False)
    assert look_at(operator, playing)["turn_seconds"] == 30
    operator.post(f"rounds/{round['id']}/void").ok()
    assert look_at(operator, playing)["turn_seconds"] == 99
    assert join(players[6], first).ok()["turn_seconds"] == 99
    assert first["id"] in change(operator, idle, name="Mine").refused("action_not_allowed")["detail"]


@pytest.mark.parametrize(
    ("field", "value"), [("seats", 3), ("private", True), ("turn_seconds", 0), ("listed", "yes")]
)
def test_a_bad_field_changes_nothing(operator, field, value):
    table = set_table(operator)
    change(operator, table, name="New", **{field: value}).invalid(f"/{field}")
    assert look_at(operator, table) == table


def test_only_the_operator_changes_a_table_and_only_an_open_one(operator, ann):
    table = set_table(operator, ann)
    change(ann, table, name="Mine").refused("forbidden")
    operator.post(f"tables/{table['id']}/close").ok()
    change(operator, table, name="Late").refused("table_closed")
