"""Reads and commits that share one run of a script do just what each would have done alone."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import pairwise

import pytest

from blackjack.redis_client import Redis, ReplyLost, ResponseError, Unavailable
from blackjack.redis_client.combining import MOST_CALLERS, MOST_VALUES
from blackjack.redis_client.pipeline import Pipeline
from blackjack.store import keys
from blackjack.store.commit import COMMIT_SCRIPT, Commit
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Change, Invite, Posting
from blackjack.store.history import ledger
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import attach
from blackjack.store.snapshot import load
from tests.operations.rig import set_table
from tests.support.proxy import Proxy
from tests.support.redis_process import wait_until
from tests.support.redis_servers import Cluster


@pytest.fixture
def together(monkeypatch):
    """Runs functions so that their first commands are in one batch, in order. Returns results and errors."""

    def run(*functions):
        held, usable_link = [], Pipeline._usable_link

        def once_all_are_queued(pipeline):
            monkeypatch.setattr(Pipeline, "_usable_link", usable_link)
            held.append(pipeline)
            wait_until(lambda: len(pipeline._queue) == len(functions), "a full batch")
            return usable_link(pipeline)

        def is_queued(count):
            return held and len(held[0]._queue) >= count

        monkeypatch.setattr(Pipeline, "_usable_link", once_all_are_queued)
        with ThreadPoolExecutor(len(functions)) as pool:
            futures = []
            for function in functions:
                # Order matters only in the small batches.
                if 0 < len(futures) < 10:
                    wait_until(partial(is_queued, len(futures)), "the earlier commands")
                futures.append(pool.submit(function))
            return [future.exception() or future.result() for future in futures]

    return run


def scripts_run(redis):
    (stats,) = redis.each_primary("INFO", "commandstats")
    return int(stats.partition(b"cmdstat_evalsha:calls=")[2].partition(b",")[0])


def payment(redis, book, player, amount):
    commit = Commit(load(redis, book, [keys.wallet(player)]))
    commit.post(Posting("deposit" if amount > 0 else "withdrawal", player, abs(amount), "PLAY"))
    commit.add_to_outbox(Change(keys.account(player)))
    return commit


def sends(redis, *commits):
    return [partial(commit.send, redis) for commit in commits]


def balance(redis, book, player):
    return int(redis.call("HGET", book.key(keys.wallet(player)), "PLAY") or 0)


def assert_history_is_whole(redis, book, commits):
    seqs = [entry.last_seq for entry in ledger.page(redis, book, 0, 1000)]
    assert seqs == list(range(1, commits + 1))
    outbox = entries.read(redis, book, 0, 1000).entries
    assert [entry.ledger_seq for entry in outbox if entry.ledger_seq] == seqs
    assert all(later.previous == earlier.token for earlier, later in pairwise(outbox))


@pytest.fixture
def archived(own_redis, book):
    """A book with an outbox, in which ann has 100."""
    attach(own_redis, book, "an archive")
    assert payment(own_redis, book, "ann", 100).send(own_redis)


def test_each_read_gets_its_own_documents_and_all_that_they_link_to(casino, own_redis, book, together):
    ann, bob = casino.acting_for("ann"), casino.acting_for("bob")
    table = keys.table(set_table(casino, ann, bob)["id"])
    solo = keys.round(ann.with_key("once").post("rounds", amount=1000).ok()["id"])
    receipt = keys.receipt("ann", "once")
    reads = [
        partial(load, own_redis, book, names)
        for names in (
            [table],
            [solo, keys.account("ann")],
            [keys.receipt_search("ann", receipt), receipt, keys.account("nobody")],
            [keys.account("bob"), keys.wallet("ann")],
            [],
        )
    ]
    alone, before = [read().stored for read in reads], scripts_run(own_redis)
    assert {keys.wallet("ann"), keys.wallet("bob")} <= alone[0].keys()
    assert [snapshot.stored for snapshot in together(*reads)] == alone
    assert scripts_run(own_redis) == before + 1


def test_a_read_of_more_keys_than_lua_can_pass_gets_them_all(own_redis, book):
    values = {f"note:{number}": b"%d" % number for number in range(10_000)}
    own_redis.gather([("SET", book.key(name), value) for name, value in values.items()])
    assert load(own_redis, book, [*values]).stored.items() >= values.items()


def test_a_key_of_the_wrong_type_fails_only_the_read_that_needs_it(own_redis, book, together):
    own_redis.call("RPUSH", book.key(keys.account("ann")), "no account")
    own_redis.call("SET", book.key("note:1"), "fine")
    damaged, sound = together(*(partial(load, own_redis, book, [name]) for name in ("player:ann", "note:1")))
    assert isinstance(damaged, ResponseError)
    assert str(damaged).startswith("WRONGTYPE")
    assert sound.stored["note:1"] == b"fine"


def test_each_commit_sees_what_the_one_before_it_spent(own_redis, book, archived, together):
    commits = [payment(own_redis, book, "ann", amount) for amount in (-60, -60, 5, -45)]
    before = scripts_run(own_redis)
    assert together(*sends(own_redis, *commits)) == [True, False, True, True]
    assert scripts_run(own_redis) == before + 1
    assert [commits[index].snapshot.wallet("ann")["PLAY"] for index in (0, 2, 3)] == [40, 45, 0]
    assert_history_is_whole(own_redis, book, 4)


def test_of_two_commits_to_one_document_only_the_first_is_made(own_redis, book, together):
    name = keys.invite("CODE")
    commits = [Commit(load(own_redis, book, [name])) for _ in range(2)]
    for commit, table in zip(commits, ("first", "second"), strict=True):
        commit.put(name, Invite(table))
    assert together(*sends(own_redis, *commits)) == [True, False]
    assert load(own_redis, book, [name]).need(name, Invite) == Invite("first")


def test_a_commit_that_meets_damage_changes_nothing_and_stops_no_other(own_redis, book, archived, together):
    commits = [payment(own_redis, book, player, 7) for player in ("ann", "bob", "cat")]
    own_redis.call("SET", book.key(keys.player_ledger("bob")), "text")
    first, damaged, last = together(*sends(own_redis, *commits))
    assert (first, last) == (True, True)
    assert isinstance(damaged, Unreadable)
    assert str(damaged) == "player-ledger:bob is a string, not a list"
    assert [balance(own_redis, book, player) for player in ("ann", "bob", "cat")] == [107, 0, 7]
    assert_history_is_whole(own_redis, book, 3)


def test_a_refused_commit_does_not_use_up_a_stream_id(own_redis, book, together):
    refused, sound = (Commit(load(own_redis, book, [])) for _ in range(2))
    for commit in (refused, sound):
        commit.write("XADD", "steps", "1-0", "e", "")
    refused.write("INCRBYFLOAT", "sum", "x")
    error, is_made = together(*sends(own_redis, refused, sound))
    assert (type(error), is_made) == (ResponseError, True)


def test_after_the_scripts_are_flushed_each_commit_is_made_once(own_redis, book, archived, together):
    commits = [payment(own_redis, book, "ann", 1) for _ in range(3)]
    own_redis.each_primary("SCRIPT", "FLUSH")
    assert together(*sends(own_redis, *commits)) == [True] * 3
    assert balance(own_redis, book, "ann") == 103


def test_commits_whose_reply_is_lost_are_not_sent_again(own_setup, own_redis, book, archived, together):
    with Proxy(own_setup.port) as proxy, closing(Redis(own_setup.url_through(proxy.port))) as proxied:
        commits = [payment(proxied, book, "ann", 1) for _ in range(3)]
        proxy.drop_reply_to(COMMIT_SCRIPT.sha)
        assert [type(error) for error in together(*sends(proxied, *commits))] == [ReplyLost] * 3
    assert balance(own_redis, book, "ann") == 103


def test_a_crowd_is_split_and_a_large_commit_runs_alone(own_redis, book, archived, together):
    commits = [payment(own_redis, book, "ann", 1) for _ in range(10 * MOST_CALLERS + 1)]
    for member in range(10 * MOST_VALUES):
        commits[3].write("ZADD", "index", 0, member)
    before = scripts_run(own_redis)
    assert together(*sends(own_redis, *commits)) == [True] * len(commits)
    assert scripts_run(own_redis) == before + 11
    assert_history_is_whole(own_redis, book, len(commits) + 1)


def test_a_write_that_the_user_may_not_make_is_a_refusal_by_redis(own_redis, book, archived, together):
    refused, sound = (payment(own_redis, book, "ann", amount) for amount in (1, 2))
    refused.write("SADD", "members", "ann")
    own_redis.each_primary("ACL", "SETUSER", "default", "-sadd")
    try:
        error, is_made = together(*sends(own_redis, refused, sound))
    finally:
        own_redis.each_primary("ACL", "SETUSER", "default", "+sadd")
    assert (type(error), is_made) == (Unavailable, True)
    assert "NOPERM The user may not run SADD" in str(error)
    assert balance(own_redis, book, "ann") == 102


def test_a_key_that_cannot_be_sent_fails_only_its_own_read(own_redis, book, together):
    own_redis.call("SET", book.key("note:1"), "fine")
    error, sound = together(*(partial(load, own_redis, book, [name]) for name in ("note:\ud800", "note:1")))
    assert isinstance(error, UnicodeEncodeError)
    assert sound.stored["note:1"] == b"fine"


@pytest.mark.parametrize("text", ["", "text"])
def test_a_wallet_that_is_a_string_is_unreadable(own_redis, book, text):
    own_redis.call("SET", book.key(keys.wallet("ann")), text)
    with pytest.raises(Unreadable, match="wallet:ann is a string, not a hash"):
        load(own_redis, book, [keys.wallet("ann")]).wallet("ann")


def test_on_a_moving_slot_commits_to_a_key_just_deleted_are_each_made_once(tmp_path, book, together):
    with Cluster(tmp_path) as cluster, closing(Redis(cluster.url, timeout_seconds=20)) as redis:
        redis.gather([("SET", book.key(name), "0") for name in (keys.TERMS, "gone", "note:0", "note:1")])
        redis.call("RPUSH", book.key("log"), "start")
        assert Commit(load(redis, book, [])).send(redis)
        commits = [Commit(load(redis, book, [])) for _ in range(3)]
        for number, commit in enumerate(commits[:2]):
            commit.write("DEL", "gone")
            commit.write("SET", f"note:{number}", "written")
        commits[2].write("RPUSH", "log", "once")
        commits[2].write("SET", "gone", "back")

        with ExitStack() as move:
            move.enter_context(cluster.moving_slot(book.prefix))

            def send_first_and_end_the_move():
                with move:
                    return commits[0].send(redis)

            assert together(send_first_and_end_the_move, *sends(redis, *commits[1:])) == [True] * 3
        assert redis.call("MGET", book.key("note:0"), book.key("note:1")) == [b"written"] * 2
        assert redis.call("LRANGE", book.key("log"), 0, -1) == [b"start", b"once"]
