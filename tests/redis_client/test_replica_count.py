"""With nothing set, a durable write waits for every replica that could be promoted."""

import subprocess
from contextlib import ExitStack, closing, suppress
from functools import partial

import pytest

from blackjack.cli.local_redis.binary import find_redis_server
from blackjack.redis_client import ReplyLost, Script, Unavailable, replica_count
from blackjack.redis_client.replica_count import COUNTED, Replicas, gone_by, replicas_in
from blackjack.redis_client.topology import ReplicaReport
from blackjack.settings import Settings
from blackjack.store.keys import primary_prefix
from blackjack.store.operations.servers import prefix_on, redis_of, replicas_lost, replicas_missing
from tests.support.redis_process import HOST, wait_until
from tests.support.redis_servers import Cluster, OneAddress, Sentinel, Standalone

COUNT = Script("#!lua flags=allow-oom\nreturn redis.call('INCR', KEYS[1])")
KEY = "{book}count"


@pytest.fixture
def connect():
    """Each client stands for a process that has just started."""
    with ExitStack() as stack:
        yield lambda url: stack.enter_context(closing(redis_of(Settings(url, wait_timeout_ms=200))))


def write(redis):
    """The count, or None if the write was not confirmed."""
    with suppress(Unavailable):
        return redis.run(COUNT, [KEY], [], durable=True)
    return None


def await_count(redis, number):
    """Returns the last write, which that many replicas have confirmed."""

    def confirmed():
        count = write(redis)
        return count if count and redis.replicas_waited_for(redis.primary_of(KEY)) == number else None

    return wait_until(confirmed, f"a write that waits for {number} replicas", 60)


def assert_stopped(redis, shortfall):
    for _ in range(3):
        with pytest.raises(ReplyLost, match=shortfall):
            redis.run(COUNT, [KEY], [], durable=True)


def test_one_server_with_no_replica_adds_no_command_to_a_write(tmp_path, connect, monkeypatch):
    monkeypatch.setattr(replica_count, "LOOK_AGAIN_SECONDS", 3600)
    with Standalone(tmp_path) as setup:
        redis = connect(setup.url)
        write(redis)
        setup.primary().call("CONFIG", "RESETSTAT")
        assert [write(redis) for _ in range(20)] == list(range(2, 22))
        used = {name for name in setup.primary().info("commandstats") if name.startswith("cmdstat_")}
        assert not used & {"cmdstat_wait", "cmdstat_info", "cmdstat_hgetall", "cmdstat_eval"}


def test_a_replica_counts_once_it_is_online_but_not_in_its_first_sync_nor_a_backup(tmp_path, connect):
    with Standalone(tmp_path) as setup:
        primary, redis = setup.primary(), connect(setup.url)
        await_count(redis, 0)
        primary.call("CONFIG", "SET", "repl-diskless-sync-delay", 3600)
        setup.add_replica()
        cli = find_redis_server().with_name(find_redis_server().name.replace("-server", "-cli"))
        with subprocess.Popen([cli, "-p", str(primary.port), "--rdb", tmp_path / "backup.rdb"]) as backup:
            wait_until(lambda: primary.info("replication")["connected_slaves"] == "2", "both to connect")
            assert write(connect(setup.url))
            primary.call("CONFIG", "SET", "repl-diskless-sync-delay", 0)
        assert backup.returncode == 0
        await_count(redis, 1)


def test_behind_one_address_a_replica_counts_until_it_has_been_gone_for_a_minute(tmp_path, connect, caplog):
    with Standalone(tmp_path, replicas=1) as setup:
        (primary, replica), redis = setup.nodes, connect(setup.url)
        await_count(redis, 1)
        replica.kill()
        wait_until(lambda: primary.info("replication")["connected_slaves"] == "0", "it to be missed")
        assert_stopped(redis, "0 of 1 replicas")
        assert_stopped(connect(setup.url), "0 of 1 replicas")

        node = redis.primary_of(KEY)
        assert replicas_missing(redis, node) == 1
        counted = prefix_on(redis, node) + COUNTED
        primary.call("HINCRBY", counted, f"{HOST}:{replica.port}", -10)
        assert_stopped(redis, "0 of 1 replicas")
        primary.call("HINCRBY", counted, f"{HOST}:{replica.port}", -51)
        primary.call("CONFIG", "SET", "maxmemory", 1)
        assert write(redis)
        assert "goes on with 0 of the 1 replicas" in caplog.text
        assert replicas_lost(redis, node) == replicas_missing(redis, node) == 1

        primary.call("CONFIG", "SET", "maxmemory", 0)
        replica.start()
        await_count(redis, 1)
        assert replicas_lost(redis, node) == replicas_missing(redis, node) == 0


def test_behind_one_address_play_follows_a_switch_of_roles(tmp_path, connect):
    with OneAddress(tmp_path) as setup:
        redis = connect(setup.url)
        last = await_count(redis, 1)
        setup.fail_over()
        assert await_count(redis, 1) > last


@pytest.mark.parametrize("kind", [Sentinel, Cluster])
def test_a_replica_that_is_cut_off_stops_play_until_it_is_marked_down(tmp_path, connect, kind):
    with kind(tmp_path) as setup:
        setup.hold_steady()
        redis, primary = connect(setup.url), setup.primary(KEY)
        (replica,) = setup.replicas_of(primary)
        await_count(redis, 1)
        with setup.cut_off(replica):
            assert_stopped(redis, "0 of 1 replicas")
            assert_stopped(connect(setup.url), "0 of 1 replicas")
        await_count(redis, 1)

        setup.hold_steady(False)
        # Frozen, so that its primary goes on calling it online.
        replica.pause()
        await_count(redis, 0)
        assert replicas_lost(redis, redis.primary_of(KEY)) == 1
        replica.resume()
        await_count(redis, 1)


@pytest.mark.parametrize(("kind", "replicas"), [(Sentinel, 1), (Sentinel, 2), (Cluster, 1)])
def test_after_a_failover_play_resumes_with_the_replicas_that_are_left(tmp_path, connect, kind, replicas):
    with kind(tmp_path, replicas=replicas) as setup:
        redis = connect(setup.url)
        last = await_count(redis, replicas)
        setup.kill_primary(KEY)
        assert await_count(redis, replicas - 1) > last


def test_a_shard_plays_on_and_keeps_its_count_while_the_slot_with_that_count_moves(tmp_path, connect):
    with Cluster(tmp_path) as setup:
        setup.hold_steady()
        redis, source = connect(setup.url), setup.primary(KEY)
        await_count(redis, 1)
        prefix = prefix_on(redis, redis.primary_of(KEY))
        with setup.moving_slot(prefix) as target:
            setup.migrate(source, target, prefix + COUNTED)
            await_count(redis, 1)
            with setup.cut_off(*setup.replicas_of(source)):
                assert_stopped(redis, "0 of 1 replicas")
        wait_until(lambda: redis.primary_of(prefix).port == target.port, "the client to hear of the move")
        await_count(redis, 1)


def test_a_count_that_arrives_with_a_slot_is_not_taken_for_lost_replicas(tmp_path, connect):
    with Cluster(tmp_path) as setup:
        setup.hold_steady()
        redis = connect(setup.url)

        def confirmed_on(node):
            with suppress(Unavailable):
                redis.run(COUNT, [prefix_on(redis, node) + "count"], [], durable=True)
                return redis.replicas_waited_for(node) == 1
            return False

        for node in redis.primaries():
            wait_until(partial(confirmed_on, node), "each shard to count its replica")
        # Whichever primary has the first prefix keeps its count there.
        first = primary_prefix(0)
        target = setup.move_slot(first)
        wait_until(lambda: redis.primary_of(first).port == target.port, "the client to hear of the move")
        for node in redis.primaries():
            wait_until(partial(confirmed_on, node), "each shard to play on")
            assert replicas_lost(redis, node) == 0


def test_a_minority_of_the_sentinels_cannot_drop_a_replica(tmp_path, connect):
    with Sentinel(tmp_path) as setup:
        first, second, third = setup.sentinels
        every, only_one = connect(setup.url), connect(f"redis+sentinel://{HOST}:{first.port}/{setup.service}")
        await_count(every, 1)
        second.kill()
        third.kill()
        setup.nodes[1].kill()
        wait_until(lambda: "s_down" in str(first.call("SENTINEL", "REPLICAS", setup.service)), "its verdict")
        assert_stopped(every, "0 of 1 replicas")
        assert_stopped(only_one, "0 of 1 replicas")
        second.start()
        await_count(only_one, 0)


def test_a_primary_that_the_sentinels_have_replaced_confirms_nothing(tmp_path, connect):
    with Sentinel(tmp_path) as setup:
        setup.hold_steady()
        redis, old = connect(setup.url), setup.primary()
        confirmed = [await_count(redis, 1)]
        wait_until(lambda: setup.sentinels[0].call("SENTINEL", "FAILOVER", setup.service), "a failover")

        def on_the_new_primary():
            confirmed.append(write(redis))
            return confirmed[-1] and redis.primary_of(KEY).port != old.port

        wait_until(on_the_new_primary, "play to resume")
        wait_until(lambda: write(redis), "one more write")
        counts = [count for count in confirmed if count]
        assert counts == sorted(set(counts))
        assert int(setup.nodes[1].call("GET", KEY)) > counts[-1]


def replication(*replicas, offset=900):
    lines = {
        f"slave{number}": "ip={},port=6379,state={},offset={},lag={}".format(*replica)
        for number, replica in enumerate(replicas)
    }
    return lines | {"master_repl_offset": str(offset), "slave_read_only": "1"}


@pytest.mark.parametrize(
    ("info", "online"),
    [
        (replication(("a", "online", 800, 1)), 1),
        (replication(("a", "online", 0, 0), offset=0), 1),
        (replication(("proxy", "online", 800, 0), ("proxy", "online", 900, 0)), 2),
        (replication(("loading", "online", 0, 0)), 0),
        (replication(("silent", "online", 800, 3)), 0),
        (replication(("syncing", "send_bulk", 0, 0), offset=0), 0),
    ],
)
def test_only_a_replica_that_reports_is_online(info, online):
    assert len(replicas_in(info).online) == online


@pytest.mark.parametrize(
    ("up", "down", "connected", "online", "is_gone"),
    [
        ({"a"}, set(), set(), set(), False),
        (set(), {"a"}, {"a"}, set(), True),
        (set(), set(), set(), set(), True),
        ({"syncing"}, set(), {"syncing"}, set(), True),
        ({"a by another name"}, set(), {"a"}, set(), False),
        ({"a by another name", "b by another name"}, set(), {"b"}, {"b"}, False),
        ({"b by another name"}, {"a by another name"}, {"b"}, {"b"}, True),
    ],
)
def test_a_missing_replica_is_gone_only_if_no_live_one_could_be_it(up, down, connected, online, is_gone):
    report = ReplicaReport("primary", up, down)
    assert gone_by(report, {"a"}, Replicas(connected, online)) == ({"a"} if is_gone else set())
