from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.tables.evening import deal, join, look_at, seated, set_table, types, wait_for_listeners


@pytest.fixture
def operator(pair, operator_name):
    return pair.operator(operator_name)


def poll(viewer, table, **query):
    return viewer.get(f"tables/{table['id']}/events", **query)


def test_a_poll_gives_the_events_after_a_number_and_the_table(operator, ann, bob):
    table = set_table(operator, ann, bob)
    everything = poll(ann, table, wait=30).ok()
    assert types(everything["data"]) == ["player.joined", "bank.passed", "player.joined"]
    assert everything["table"] == look_at(ann, table)
    assert poll(ann, table, after=1).ok()["data"] == everything["data"][1:]


@pytest.mark.parametrize("wait", [0, 1])
def test_a_poll_that_nothing_answers_comes_back_empty(operator, ann, wait):
    table = set_table(operator, ann)
    assert poll(ann, table, after=table["seq"], wait=wait).ok() == {"data": [], "table": table}


@pytest.mark.parametrize(("name", "value"), [("wait", 31), ("wait", "soon"), ("after", -1), ("since", 3)])
def test_a_bad_query_is_refused(operator, name, value):
    poll(operator, set_table(operator), **{name: value}).invalid(f"/{name}")


def test_a_move_on_one_worker_ends_a_wait_on_another(pair, book, operator, ann, bob):
    table = set_table(operator, ann)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(poll, ann.at(pair.far.port), table, after=table["seq"], wait=30)
        wait_for_listeners(pair.node, book, table, 1)
        join(bob, table).ok()
        update = waiting.result().ok()
    assert (types(update["data"]), seated(update["table"])) == (["player.joined"], ["ann", "bob"])
    wait_for_listeners(pair.node, book, table, 0)


def test_a_poll_shows_a_first_card_only_to_its_owner(operator, ann, bob):
    table = set_table(operator, ann, bob)
    deal(operator, table, [(bob, "TS 6H")], dealer="KD 8C")
    for viewer, first_card in ((bob, "TS"), (ann, None), (operator, None)):
        cards = [event["card"] for event in poll(viewer, table).ok()["data"] if event["type"] == "card.dealt"]
        assert cards == [first_card, None, "6H", "8C"]


def test_a_wait_ends_when_its_token_is_revoked(pair, book, operator):
    table, dan = set_table(operator), operator.token_for("dan")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(poll, dan.at(pair.far.port), table, wait=30)
        wait_for_listeners(pair.node, book, table, 1)
        operator.delete("players/dan/tokens").ok()
        waiting.result().refused("unauthorized")


def test_a_wait_ends_when_its_token_expires(operator):
    poll(operator.token_for("dan", expires_in=1), set_table(operator), wait=30).refused("token_expired")
