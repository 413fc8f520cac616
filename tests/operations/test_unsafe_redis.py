"""Live money stays out of a Redis that could forget it."""

from contextlib import closing

import pytest

from blackjack.app import create_app
from blackjack.cli.local_redis.binary import find_redis_server
from blackjack.redis_client import Redis, Unavailable
from blackjack.settings import Settings
from blackjack.store.operations.servers import health_of
from blackjack.store.registry.api_keys import ApiKeys
from tests.operations.rig import Rig, eventually
from tests.support.redis_process import wait_until
from tests.support.redis_servers import Sentinel, Standalone

SAFE = ("CONFIG", "SET", "appendonly", "yes", "maxmemory-policy", "noeviction")
DANGERS = [
    (("CONFIG", "SET", "maxmemory-policy", "allkeys-lru"), "`maxmemory-policy noeviction`"),
    (("CONFIG", "SET", "maxmemory-policy", "volatile-ttl"), "`maxmemory-policy noeviction`"),
    (("CONFIG", "SET", "appendonly", "no"), "`appendonly yes`"),
]


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with Rig(Standalone(tmp_path_factory.mktemp("redis"))) as rig:
        yield rig


@pytest.mark.parametrize(("harm", "setting"), DANGERS)
def test_live_play_stops_while_rounds_finish_money_leaves_and_test_mode_goes_on(rig, harm, setting):
    operator, _ = rig.new_operator(live=True)
    ann = operator.acting_for("ann")
    deposit = {"reference": "order-1", "player": "ann", "direction": "in", "amount": 5000}
    operator.post("transfers", **deposit).ok(201)
    open_round = ann.post("rounds", amount=100).ok()

    rig.setup.primary().call(*harm)
    rig.await_metric("redis_unsafe_primaries", 1)

    for answer in (ann.post("rounds"), operator.post("tables"), operator.transfer("ann", "in", 1)):
        assert setting in answer.refused("unavailable")["detail"]
        assert answer.status == 503
    assert ann.balance() == (4900, 100)
    operator.post("transfers", **deposit).ok(200)
    assert ann.play_out(ann.move(open_round, "deal").ok())["status"] == "settled"
    operator.transfer("ann", "out", 1000).ok(201)
    operator.post("players/bob/suspend").ok()
    rig.operator.acting_for("ann").post("rounds").ok(201)
    rig.operator.transfer("ann", "in", 1).ok(201)
    assert any(setting in line["message"] for line in rig.log() if line["level"] == "error")

    rig.setup.primary().call(*SAFE)
    rig.await_metric("redis_unsafe_primaries", 0)
    operator.transfer("ann", "in", 1).ok(201)


def first_deposit(setup, **settings):
    """The very first request of a worker, before any background check."""
    with closing(Redis(setup.url)) as redis:
        key = ApiKeys(redis).create("studio", live=True)
    app = create_app(Settings(setup.url, log_requests=False, **settings), chores=False)
    deposit = {"reference": key[-8:], "player": "ann", "direction": "in", "amount": 1}
    with closing(app.extensions["blackjack"].runtime.redis):
        return app.test_client().post(
            "/v1/transfers", json=deposit, headers={"Authorization": f"Bearer {key}"}
        )


def test_a_worker_checks_before_its_first_write_unless_told_that_redis_is_durable(tmp_path):
    with Standalone(tmp_path) as setup:
        setup.primary().call("CONFIG", "SET", "appendonly", "no", "maxmemory-policy", "allkeys-lru")
        refused = first_deposit(setup)
        assert refused.status_code == 503
        for words in ("appendonly yes", "noeviction", "BLACKJACK_ALLOW_UNSAFE_REDIS"):
            assert words in refused.json["detail"]
        assert first_deposit(setup, allow_unsafe_redis=True).status_code == 201


def test_a_redis_that_cannot_be_checked_takes_no_live_money(tmp_path):
    with Standalone(tmp_path) as setup:
        setup.primary().call("ACL", "SETUSER", "default", "-info")
        assert "`+info`" in first_deposit(setup, wait_replicas=0).json["detail"]
        assert first_deposit(setup, wait_replicas=0, allow_unsafe_redis=True).status_code == 201


def test_a_replica_stands_in_for_the_append_only_file_while_it_is_there(tmp_path):
    with Standalone(tmp_path, replicas=1) as setup:
        setup.primary().call("CONFIG", "SET", "appendonly", "no")
        eventually(lambda: first_deposit(setup).status_code == 201, "the replica to report")
        setup.nodes[1].kill()
        eventually(lambda: setup.primary().info("replication")["connected_slaves"] == "0", "it to be missed")
        assert "`appendonly yes`" in first_deposit(setup).json["detail"]


def test_a_redis_that_is_loading_its_append_only_file_is_not_said_to_have_none(tmp_path):
    with Sentinel(tmp_path, appendfsync="always") as setup:
        setup.hold_steady()
        node = setup.primary()
        node.call("EVAL", "for i = 1, 200000 do redis.call('INCR', KEYS[1]) end", 1, "count")
        # Each of those commands takes a millisecond to load, so the loading outlasts the test.
        node.launch([find_redis_server(), node.directory / "redis.conf", "--key-load-delay", "1000"])
        wait_until(lambda: node.info("persistence")["aof_enabled"] == "0", "Redis to be loading")
        with closing(Redis(setup.url, timeout_seconds=20)) as redis:
            primary = redis.primary_of("count")
            with pytest.raises(Unavailable, match="loading"):
                health_of(redis, primary)
