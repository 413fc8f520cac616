"""An epoch ends whenever Redis may have gone back in time, and at no other moment."""

from contextlib import closing

import pytest

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.snapshot import load
from tests.support.redis_process import HOST, wait_until
from tests.support.redis_servers import Standalone

BOOK = Book.of("casino", live=False)


def epoch_at(node):
    """As a process that has just started finds it."""
    with closing(Redis(f"redis://{HOST}:{node.port}", timeout_seconds=20)) as redis:
        return load(redis, BOOK, [keys.LEDGER_HEAD]).epoch


def rewrite_the_log(node):
    node.call("BGREWRITEAOF")
    wait_until(lambda: node.info("persistence")["aof_rewrite_in_progress"] == "0", "the rewrite")


def hand_over(setup, old, new):
    new.call("REPLICAOF", "NO", "ONE")
    old.call("REPLICAOF", HOST, new.port)
    setup.wait_for_replicas(new)


def test_it_outlasts_housekeeping_and_ends_at_every_restart(tmp_path):
    with Standalone(tmp_path, appendfsync="always") as setup:
        node = setup.primary()
        node.call("CONFIG", "SET", "maxmemory", 1)
        seen = [epoch_at(node)]
        node.call("SCRIPT", "FLUSH")
        node.call("SAVE")
        assert epoch_at(node) == seen[0]
        for preamble in (None, "yes", "no"):
            if preamble:
                node.call("CONFIG", "SET", "aof-use-rdb-preamble", preamble)
                rewrite_the_log(node)
            assert epoch_at(node) == seen[-1]
            node.start()
            seen.append(epoch_at(node))
        assert len(set(seen)) == 4


@pytest.fixture
def pair(tmp_path):
    with Standalone(tmp_path, replicas=1) as setup:
        yield setup, *setup.nodes


def test_it_ends_at_a_failover_and_again_at_the_failback(pair):
    setup, first, second = pair
    seen = [epoch_at(first)]
    setup.wait_for_replicas(first)
    hand_over(setup, first, second)
    seen.append(epoch_at(second))
    setup.wait_for_replicas(second)
    hand_over(setup, second, first)
    assert len({*seen, epoch_at(first)}) == 3


def test_it_ends_at_a_failback_that_lost_writes_though_nobody_saw_the_other_primary(pair):
    setup, first, second = pair
    before = epoch_at(first)
    setup.wait_for_replicas(first)
    second.call("REPLICAOF", "NO", "ONE")
    first.call("SET", "a seed", "revealed")
    hand_over(setup, first, second)
    hand_over(setup, second, first)
    assert first.call("GET", "a seed") is None
    assert epoch_at(first) != before
