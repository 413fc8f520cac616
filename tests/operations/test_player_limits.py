"""What one player who holds tokens may have under way, and may create for nothing, with default settings."""

import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from http.client import HTTPResponse
from types import SimpleNamespace

import pytest

from blackjack.engine.refusal import Refusal
from blackjack.service.access import in_flight
from blackjack.service.access.rate_limits import RateLimits
from blackjack.service.core.caller import Caller
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.format.records import Token
from tests.operations.rig import Rig, eventually, set_table
from tests.support.crowd import at_once
from tests.support.redis_servers import Standalone
from tests.support.stream import Stream

AT_ONCE = 20
AN_HOUR = 60
SEAT_CHANGES = 6


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with Rig(
        Standalone(tmp_path_factory.mktemp("redis")),
        rate_limit_per_minute=0,
        seat_changes_per_hour=SEAT_CHANGES,
    ) as rig:
        yield rig


@pytest.fixture
def operator(rig):
    return rig.new_operator()[0]


def send_head(player, method, path, headers=""):
    connection = socket.create_connection(("127.0.0.1", player.port), timeout=40)
    head = f"{method} /v1/{path} HTTP/1.1\r\nAuthorization: Bearer {player.secret}\r\n{headers}\r\n"
    connection.sendall(head.encode())
    return connection


def status_on(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status


def assert_limited(answer, words, longest_wait=1):
    assert words in answer.refused("rate_limited")["detail"]
    assert longest_wait - 300 < int(answer.headers["Retry-After"]) <= longest_wait


def test_streams_and_long_polls_share_twenty_places_over_all_a_players_tokens(rig, operator):
    table, ann = set_table(operator), operator.token_for("ann")
    events = f"tables/{table['id']}/events"
    with ExitStack() as stack, ThreadPoolExecutor(1) as pool:
        streams = [stack.enter_context(Stream(ann, table)) for _ in range(AT_ONCE - 1)]
        poll = pool.submit(ann.get, events, wait=25)
        rig.await_metric("open_streams", AT_ONCE)

        again = operator.token_for("ann")
        for _ in range(AT_ONCE):
            assert_limited(again.get(f"tables/{table['id']}/stream"), "20 streams and long polls")
            assert_limited(again.get(events), "20 streams and long polls")
        for other in (operator.token_for("bob"), operator.acting_for("ann")):
            other.get(events).ok()

        ann.post(f"tables/{table['id']}/join").ok()
        assert poll.result().ok()["data"]
        stack.enter_context(Stream(ann, table))
        ann.get(events).refused("rate_limited")
        streams[0].close()
        eventually(lambda: ann.get(events).status == 200, "the closed stream's place")


def test_ten_times_the_streams_at_once_are_each_answered(operator):
    table, ann = set_table(operator), operator.token_for("ann")
    with ExitStack() as stack:
        path = f"tables/{table['id']}/stream"
        connections = [stack.enter_context(send_head(ann, "GET", path)) for _ in range(10 * AT_ONCE)]
        assert Counter(map(status_on, connections)) == {200: AT_ONCE, 429: 9 * AT_ONCE}


def test_a_stream_that_never_begins_gives_its_place_back(operator):
    table, ann = set_table(operator), operator.token_for("ann")
    path = f"tables/{table['id']}/stream"
    for _ in range(2 * AT_ONCE):
        ann.get("tables/tbl_none/stream").refused("not_found")
        with send_head(ann, "HEAD", path) as connection:
            assert status_on(connection) == 200
    for _ in range(2 * AT_ONCE):
        send_head(ann, "GET", path).close()

    def all_places_are_free():
        with ExitStack() as stack:
            connections = [stack.enter_context(send_head(ann, "GET", path)) for _ in range(AT_ONCE)]
            return {status_on(connection) for connection in connections} == {200}

    eventually(all_places_are_free, "every place to be free")


def test_twenty_requests_may_be_under_way(operator):
    table, ann = set_table(operator), operator.token_for("ann")
    with ExitStack() as stack:
        # Each is under way until its body comes.
        unfinished = partial(send_head, ann, "POST", "rounds", "Content-Length: 2\r\n")
        waiting = [stack.enter_context(unfinished()) for _ in range(AT_ONCE)]
        ann.get(f"tables/{table['id']}/events").ok()
        assert_limited(ann.get("me"), "20 requests under way")
        for other in (operator.token_for("bob"), operator.acting_for("ann")):
            other.get("me").ok()
        for connection in waiting:
            connection.sendall(b"{}")
        assert {status_on(connection) for connection in waiting} == {201}
    ann.get("me").ok()


def test_sixty_tables_an_hour_however_they_race_and_repeats_and_refusals_are_free(rig):
    operator, book = rig.new_operator()
    ann = operator.token_for("ann")
    first = ann.with_key("first").post("tables").ok()
    ann.post("tables", ruleset="missing").refused("not_found")
    answers = [answer for _ in range(60) for answer in at_once(*[partial(ann.post, "tables")] * 10)]
    assert sum(answer.status == 201 for answer in answers) == AN_HOUR - 1
    assert_limited(operator.token_for("ann").post("tables"), "60 tables an hour", 3600)
    assert ann.with_key("first").post("tables").ok(201)["id"] == first["id"]
    assert len(operator.get("tables", limit=200).ok()["data"]) == AN_HOUR
    for other in (operator.token_for("bob"), operator.acting_for("ann")):
        other.post("tables").ok()
    assert 0 < rig.redis.call("TTL", book.key(keys.new_tables("ann"))) <= 3600


def test_a_player_cannot_fill_a_tables_history_by_coming_going_and_renaming(operator):
    ann, table = operator.token_for("ann"), f"tables/{set_table(operator)['id']}"
    answers = [ann.post(f"{table}/join", display_name=str(number)) for number in range(10 * SEAT_CHANGES)]
    assert [answer.status for answer in answers].count(200) == SEAT_CHANGES
    assert_limited(answers[-1], "6 times an hour", 3600)
    assert ann.post(f"{table}/join").ok()["seq"] == SEAT_CHANGES
    ann.post(f"{table}/leave").ok()
    ann.post(f"{table}/join").refused("rate_limited")
    operator.acting_for("ann").post(f"{table}/join").ok()


def test_solo_rounds_that_end_with_no_bet_are_limited_until_one_is_played(operator):
    ann = operator.token_for("ann")
    for _ in range(AN_HOUR):
        operator.post(f"test/rounds/{ann.post('rounds').ok()['id']}/timeout").ok()
    assert_limited(ann.post("rounds"), "60 rounds an hour without playing", 3600)
    ann.post("rounds", amount=100).refused("rate_limited")
    assert operator.acting_for("ann").balance() == (100_000, 0)
    ann.post("rounds", amount=100, deal=True).ok()
    ann.post("rounds").ok()


def test_so_are_a_tables_and_only_their_opener_is_held_to_it(operator):
    ann, bob = operator.token_for("ann"), operator.token_for("bob")
    table = set_table(operator, ann, bob)
    for _ in range(AN_HOUR):
        ann.post("rounds", table=table["id"], deal=True).ok(201)
        assert bob.post("rounds", table=table["id"], deal=True).ok(200)["end_reason"] == "no_bets"
    ann.post("rounds", table=table["id"]).refused("rate_limited")

    def bob_opens_and_ann_joins(**bet):
        round = bob.post("rounds", table=table["id"], amount=100, deal=True).ok(201)
        ann.post("rounds", table=table["id"], deal=True, **bet).ok(200)
        operator.post(f"rounds/{round['id']}/finish")

    bob_opens_and_ann_joins()
    ann.post("rounds", table=table["id"]).refused("rate_limited")
    bob_opens_and_ann_joins(amount=100)
    ann.post("rounds", table=table["id"]).ok(201)


def test_a_player_who_plays_is_never_held_up(operator):
    ann = operator.token_for("ann")
    for _ in range(AN_HOUR + 5):
        round = ann.post("rounds", amount=100).ok()
        ann.play_out(ann.move(round, "deal").ok())


def test_past_the_first_few_a_players_requests_start_one_at_a_time(monkeypatch):
    steps = []

    def pause(seconds):
        steps.append("wait")
        time.sleep(seconds)
        steps.append("go")

    monkeypatch.setattr(in_flight, "time", SimpleNamespace(sleep=pause))
    lanes = in_flight.InFlight(Settings(), RateLimits(None, per_minute=0))
    admit = partial(lanes.admit, "requests", Caller(keys.Book("t"), "ann", Token("ann", 0, 0, None, None)))
    few = [admit() for _ in range(4)]
    assert steps == []
    crowd = at_once(*[admit] * 10)
    assert steps == ["wait", "go"] * 10
    crowd += [admit() for _ in range(6)]
    steps.clear()
    with pytest.raises(Refusal, match="under way"):
        admit()
    for place in few + crowd:
        place.leave()
    admit()
    assert steps == ["wait", "go"], "The refusal is paced, and a request with none beside it is not."
