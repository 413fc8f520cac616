"""What a stream says. Moves go to one worker, and streams are read from another."""

import random
import socket

import pytest

from blackjack.store.snapshot import STEPS_A_PAGE
from tests.support.rebuild import Rebuilt, table_facts
from tests.support.stream import Stream
from tests.tables.evening import bet, deal, join, leave, look_at, set_table, time_out, types, without_clock


@pytest.fixture
def operator(pair, operator_name):
    return pair.operator(operator_name)


def test_a_stream_opens_with_the_table_and_brings_a_move_from_another_worker(pair, operator, ann, bob):
    table = set_table(operator, ann, bob)
    with Stream(operator.token_for("bob").at(pair.far.port), table) as stream:
        assert (stream.table(), stream.events) == (table, [])
        round = bet(bob, table, amount=1000).ok()
        assert without_clock(stream.table()) == without_clock(look_at(bob, table))
        assert stream.events == round["events"]
    assert (stream.headers["Cache-Control"], stream.headers["X-Accel-Buffering"]) == ("no-store", "no")


def test_each_viewer_is_sent_their_own_first_card_alone(pair, operator, ann, bob, cat):
    table = set_table(operator, ann, bob, cat)
    viewers = [(ann, set()), (bob, {"TS"}), (cat, {"9S"}), (operator, set())]
    streams = [Stream(viewer.at(pair.far.port), table) for viewer, _ in viewers]
    deal(operator, table, [(bob, "TS 6H"), (cat, "9S 3H")], dealer="KD 8C")
    for stream, (viewer, own) in zip(streams, viewers, strict=True):
        with stream, Stream(viewer, table, last_event_id=0) as history:
            for each in (stream, history):
                each.catch_up(look_at(viewer, table))
                assert {card for card in ("TS", "9S", "KD") if f'"{card}"' in each.text} == own


def test_reconnecting_at_any_event_to_either_worker_gives_the_rest_once(pair, operator, ann, bob):
    table = set_table(operator, ann, bob)
    deal(operator, table, [(bob, "TS 6H")], dealer="KD 8C")
    history = bob.get(f"tables/{table['id']}/events").ok()["data"]
    assert len(history) > 10
    for seen in range(len(history) + 1):
        with Stream(bob.at((pair.near, pair.far)[seen % 2].port), table, last_event_id=seen) as stream:
            assert stream.table()["seq"] == len(history)
            assert stream.events == history[seen:]


def test_a_long_absence_is_made_up_page_by_page(pair, operator, ann):
    table = set_table(operator, ann)
    for step in range(2 * STEPS_A_PAGE):
        table = join(ann, table, display_name=f"Ann {step}").ok()
    for seen in (1, 2, table["seq"] - STEPS_A_PAGE):
        with Stream(ann.at(pair.far.port), table, last_event_id=seen) as stream:
            assert stream.table() == table
            assert stream.seqs == list(range(seen + 1, table["seq"] + 1))
    polled = []
    while page := ann.get(f"tables/{table['id']}/events", after=len(polled)).ok()["data"]:
        polled += [event["seq"] for event in page]
    assert polled == list(range(1, table["seq"] + 1))


def test_a_reader_ahead_of_a_restored_table_is_set_right(operator, ann, bob):
    table = set_table(operator, ann)
    with Stream(ann, table, last_event_id=999) as stream:
        assert stream.table() == table
        stream.catch_up(join(bob, table).ok())
        assert stream.seqs == [table["seq"] + 1]


@pytest.mark.parametrize("id", ["last", "-1", "1.5", "9" * 30])
def test_a_last_event_id_that_is_no_number_is_refused(operator, id):
    path = f"tables/{set_table(operator)['id']}/stream"
    operator.with_headers({"Last-Event-ID": id}).get(path).refused("malformed_request")


@pytest.mark.parametrize("name", ["a\n\nevent: table\ndata: {}", "a\rid: 9\r\r", "\x85\u2028\u2029", "<b>é🂡"])
def test_names_stay_text_in_the_framing(operator, ann, name):
    table = set_table(operator, name=name)
    (seat,) = join(ann, table, display_name=f"Ann {name}").ok()["players"]
    with Stream(ann, table, last_event_id=0) as stream:
        shown = stream.table()
    assert shown["name"] == name
    assert shown["players"][0]["display_name"] == stream.events[0]["display_name"] == seat["display_name"]
    assert len(stream.text.splitlines()) == 3 * 3


def test_an_idle_stream_gets_heartbeats(pair, operator):
    with Stream(operator.at(pair.far.port), set_table(operator)) as stream:
        stream.table()
        assert [stream.read().kind for _ in range(3)] == ["heartbeat"] * 3


def test_a_proxy_that_speaks_http_1_0_gets_no_chunk_marks(operator):
    request = f"GET /v1/tables/{set_table(operator)['id']}/stream HTTP/1.0\r\n"
    with socket.create_connection(("127.0.0.1", operator.port), timeout=30) as connection:
        connection.sendall(f"{request}Authorization: Bearer {operator.secret}\r\n\r\n".encode())
        with connection.makefile("rb") as reply:
            while reply.readline() != b"\r\n":
                pass
            assert reply.readline() == b"event: table\n"


def test_a_client_that_knows_no_rule_rebuilds_an_evening_from_the_stream(pair, operator, ann, bob, cat):
    """Real shuffles. It reconnects now and then, to either worker."""
    chance, players = random.Random(3), {player.player: player for player in (ann, bob, cat)}
    table, client, seen = set_table(operator, ann, bob, cat), Rebuilt(), set()

    def check_after_each(moves):
        with Stream(bob.at(chance.choice((pair.near, pair.far)).port), table, client.seq) as stream:
            for move in moves:
                move()
                truth = look_at(bob, table)
                if truth["seq"] > client.seq:
                    assert without_clock(stream.catch_up(truth)) == without_clock(truth)
                client.follow([event for event in stream.events if event["seq"] > client.seq])
                assert client.table == table_facts(truth)
            seen.update(types(stream.events))

    def move_at_random():
        now = look_at(operator, table)
        round = now["round"]
        if not round or round["ended_at"]:
            for player in players.values():
                join(player, table).ok()
            bet(bob, table).ok()
            return
        player = players[chance.choice(round["waiting_on"])["player"]]
        actions = look_at(player, table)["round"]["you"]["actions"]
        if chance.random() < 0.05:
            time_out(operator, round)
        elif chance.random() < 0.05:
            leave(player, table, when="now").ok()
        elif "bet" in actions:
            bet(player, table, amount=200, side_bets=[{"type": "pair", "amount": 100}], deal=True).ok()
        elif "insure" in actions:
            player.move(round, "insure", accept=chance.random() < 0.5).ok()
        else:
            player.act(round, chance.choice(actions)).ok()

    for _ in range(6):
        check_after_each([move_at_random] * 10)
    check_after_each(
        [lambda: operator.post(f"tables/{table['id']}/close").ok(), lambda: finish(operator, table)]
    )
    assert client.table["status"] == "closed"
    assert seen >= {"card.revealed", "hand.acted", "side_bet.settled", "bank.passed", "player.left"}


def finish(operator, table):
    round = look_at(operator, table)["round"]
    if not round["ended_at"]:
        operator.post(f"rounds/{round['id']}/finish").ok()
