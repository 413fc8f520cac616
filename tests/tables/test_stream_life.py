"""How a stream outlives faults, and how it ends."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import count

import pytest

from blackjack.engine.views.times import rfc3339
from blackjack.store import keys
from blackjack.store.registry.api_keys import ApiKeys
from tests.support.redis_process import wait_until
from tests.support.server import Server
from tests.support.stream import Stream
from tests.tables.evening import join, seated, set_table, wait_for_listeners


@pytest.fixture
def operator(pair, operator_name):
    return pair.operator(operator_name)


def test_a_worker_has_one_pub_sub_connection_for_all_its_streams(pair, book, operator, ann):
    tables = [set_table(operator) for _ in range(3)]
    with ExitStack() as stack:
        streams = [stack.enter_context(Stream(ann, table)) for table in tables for _ in range(4)]
        for table in tables:
            wait_for_listeners(pair.node, book, table, 1)
        # Each of the two workers has one for its sweeper, and `far` may still be letting go of a table.
        wait_until(
            lambda: pair.node.call("CLIENT", "LIST", "TYPE", "pubsub").count(b"\n") == 3, "just one more"
        )
        for table in tables:
            join(ann, table).ok()
        for stream in streams:
            stream.table(seated)
            assert stream.seqs == [1, 2]


def test_a_move_made_while_a_worker_is_cut_off_from_redis_still_reaches_its_stream(
    pair, book, operator, ann, bob
):
    table = set_table(operator)
    with Stream(ann.at(pair.far.port), table) as stream:
        stream.table()
        wait_for_listeners(pair.node, book, table, 1)
        pair.proxy.stall()
        try:
            pair.proxy.cut()
            wait_for_listeners(pair.node, book, table, 0)
            join(ann, table).ok()
            assert stream.read().kind == "heartbeat"
        finally:
            pair.proxy.resume()
        stream.table(seated)
        stream.catch_up(join(bob, table).ok())
        assert stream.seqs == [1, 2, 3]


def test_a_read_whose_reply_is_lost_is_made_again(pair, book, operator, ann):
    table = set_table(operator)
    with Stream(ann.at(pair.far.port), table) as stream:
        stream.table()
        wait_for_listeners(pair.node, book, table, 1)
        lost = pair.proxy.dropped_replies
        pair.proxy.drop_reply_to(keys.table_events(table["id"]).encode())
        stream.catch_up(join(ann, table).ok())
        assert (stream.seqs, pair.proxy.dropped_replies) == ([1, 2], lost + 1)


def test_a_notice_lost_in_silence_is_made_up_for_even_if_a_newcomer_has_read_since(pair, book, operator, ann):
    table = set_table(operator)
    name, log = (book.key(name(table["id"])) for name in (keys.table, keys.table_events))
    before = pair.node.call("GET", name)
    joined = join(ann, table).ok()
    after = pair.node.call("GET", name)
    # The move is taken back and put in again by hand, so that no notice goes out.
    pair.node.call("SET", name, before)
    pair.node.call("RENAME", log, f"{log}-aside")
    with Stream(operator, table) as early:
        assert early.table() == table
        wait_for_listeners(pair.node, book, table, 1)
        put_back = "redis.call('RENAME', KEYS[2] .. '-aside', KEYS[2]) redis.call('SET', KEYS[1], ARGV[1])"
        pair.node.call("EVAL", put_back, 2, name, log, after)
        with Stream(operator, table) as newcomer:
            assert newcomer.table() == early.table() == joined
        assert early.seqs == [1, 2]


def test_a_stream_ends_with_its_token(operator):
    table, dan = set_table(operator), operator.token_for("dan", expires_in=3)
    with Stream(dan, table) as stream:
        stream.read_to_end()
    dan.get(f"tables/{table['id']}/stream").refused("token_expired")


def test_a_stream_ends_with_its_key(operator):
    table, lives_ms = set_table(operator), (1000 * 2**tries for tries in count())

    def open_in_time():
        """A slow machine needs a key that lasts longer."""
        expires_at = int(time.time() * 1000) + next(lives_ms)
        made = operator.post("keys", scopes=["read"], expires_at=rfc3339(expires_at))
        if made.status != 201:
            return None
        holder = replace(operator, secret=made.ok()["secret"])
        with suppress(AssertionError):
            return holder, expires_at, Stream(holder, table)

    holder, expires_at, stream = wait_until(open_in_time, "a stream to open before its key expires")
    with stream:
        assert stream.table() == table
        stream.read_to_end()
    assert time.time() * 1000 > expires_at - 500
    wait_until(lambda: holder.get(f"tables/{table['id']}").status == 401, "the key to be refused")


def test_revoking_a_players_tokens_ends_their_streams_alone(pair, operator, ann):
    table = set_table(operator)
    with Stream(operator.token_for("dan"), table) as his, Stream(operator.token_for("eve"), table) as hers:
        operator.at(pair.far.port).delete("players/dan/tokens").ok()
        his.read_to_end()
        hers.catch_up(join(ann, table).ok())


def test_revoking_a_key_ends_its_streams(pair, operator):
    with Stream(operator, set_table(operator)) as stream:
        ApiKeys(pair.redis).revoke(operator.secret)
        stream.read_to_end()


def test_a_stream_let_in_just_after_its_token_was_revoked_ends_too(pair, book, operator):
    """The worker remembers the token, and has already heard of the revocation: no notice ends this one."""
    table, dan = set_table(operator), operator.token_for("dan")
    # The operator's stream keeps the subscription, since a new one has every secret checked again.
    with Stream(operator, table), Stream(operator.token_for("dan"), table) as witness:
        witness.table()
        revocations = book.key(keys.REVOCATIONS)
        wait_until(lambda: pair.node.call("PUBSUB", "NUMSUB", revocations)[1], "the subscription")
        dan.get("me").ok()
        operator.delete("players/dan/tokens").ok()
        witness.read_to_end()
        with Stream(dan, table) as late:
            assert late.table() == table
            late.read_to_end()
    dan.get(f"tables/{table['id']}/stream").refused("unauthorized")


def test_a_client_that_has_gone_is_forgotten_without_waiting_for_a_heartbeat(pair, book, operator):
    table = set_table(operator)
    with Stream(operator, table) as stream:
        stream.table()
        wait_for_listeners(pair.node, book, table, 1)
    wait_for_listeners(pair.node, book, table, 0)


def test_a_reader_who_stops_reading_is_dropped_and_holds_up_nobody(pair, book, operator, ann):
    """Each frame of this table is large, to fill the kernel's buffers in few moves."""
    table = set_table(operator, ann, metadata={f"note-{number}": "\x01" * 200 for number in range(20)})
    channel = book.key(keys.table(table["id"]))
    with socket.socket() as stalled, Stream(ann, table) as prompt:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", pair.far.port))
        request = f"GET /v1/tables/{table['id']}/stream HTTP/1.1\r\nHost: localhost\r\n"
        stalled.sendall(f"{request}Authorization: Bearer {operator.secret}\r\n\r\n".encode())
        wait_for_listeners(pair.node, book, table, 2)

        def dropped_after_a_move():
            for _ in range(10):
                prompt.catch_up(join(ann, table, display_name=str(len(prompt.events))).ok())
            return pair.node.call("PUBSUB", "NUMSUB", channel)[1] == 1

        wait_until(dropped_after_a_move, "the stalled reader to be dropped", seconds=60)
        assert prompt.seqs == list(range(3, 3 + len(prompt.seqs)))


def test_a_graceful_stop_ends_streams_and_long_polls(pair, book, operator):
    watched, polled = set_table(operator), set_table(operator)
    with Server(f"redis://127.0.0.1:{pair.node.port}", workers=2) as server, ThreadPoolExecutor() as pool:
        viewer = operator.at(server.port)
        waiting = pool.submit(viewer.get, f"tables/{polled['id']}/events", wait=30)
        with Stream(viewer, watched) as stream:
            wait_for_listeners(pair.node, book, polled, 1)
            stopping = pool.submit(server.stop)
            stream.read_to_end()
        assert waiting.result(timeout=20).ok() == {"data": [], "table": polled}
        assert stopping.result(timeout=20) == 0
        assert "traceback" not in server.log().lower()
