"""The start command of docker-compose.replicated.yml, on real servers."""

import pytest

from tests.faults.restarts import launch_as_compose_does, lose_data, note_log
from tests.support.redis_process import wait_until
from tests.support.redis_servers import Sentinel, Standalone

PASSWORD = "secret"


@pytest.fixture
def pair(tmp_path):
    """With no sentinels, nobody is promoted unless the test says so."""
    with Standalone(tmp_path, password=PASSWORD, replicas=1, appendfsync="always") as setup:
        yield setup


def deposit(setup):
    setup.nodes[0].call("INCR", "deposits")
    setup.wait_for_replicas(setup.nodes[0])


def await_waiting(node, times=2):
    wait_until(lambda: node.log().count("Waiting for") >= times, "the server to hold back")


def test_without_it_a_primary_that_comes_straight_back_empties_its_replica(pair):
    primary, replica = pair.nodes
    deposit(pair)
    primary.kill()
    lose_data(primary)
    primary.start()
    wait_until(lambda: replica.call("GET", "deposits") is None, "the replica to copy the loss")


@pytest.mark.parametrize("loss", ["its last writes", "all its data"])
def test_a_primary_returns_only_once_the_sentinels_have_replaced_it(tmp_path, loss):
    with Sentinel(tmp_path, password=PASSWORD) as setup:
        primary, replica = setup.nodes
        deposit(setup)
        lose_later_writes = note_log(primary)
        deposit(setup)
        primary.kill()
        lose_later_writes() if loss == "its last writes" else lose_data(primary)
        launch_as_compose_does(primary, replica, PASSWORD)
        primary.await_start(60)
        named = [each.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", setup.service) for each in setup.sentinels]
        assert {int(port) for _, port in named} == {replica.port}
        assert replica.call("ROLE")[0] == b"master"
        assert replica.call("GET", "deposits") == b"2"


def test_a_primary_waits_for_a_replica_that_is_silent_and_then_until_it_is_promoted(pair):
    primary, replica = pair.nodes
    deposit(pair)
    replica.pause()
    primary.kill()
    launch_as_compose_does(primary, replica, PASSWORD)
    await_waiting(primary, 1)
    replica.resume()
    await_waiting(primary, 3)
    replica.call("REPLICAOF", "NO", "ONE")
    primary.await_start()


@pytest.mark.parametrize("first_start", [True, False])
def test_two_servers_that_start_together_need_no_failover(pair, first_start):
    primary, replica = pair.nodes
    deposit(pair)
    pair.stop()
    for node, other in ((primary, replica), (replica, primary)):
        if first_start:
            lose_data(node)
        launch_as_compose_does(node, other, PASSWORD)
    primary.await_start()
    assert primary.call("GET", "deposits") == (None if first_start else b"1")


def test_an_emptied_primary_waits_even_for_a_replica_that_restarted_too(pair):
    primary, replica = pair.nodes
    deposit(pair)
    pair.stop()
    lose_data(primary)
    replica.start()
    launch_as_compose_does(primary, replica, PASSWORD)
    await_waiting(primary)
    assert replica.call("GET", "deposits") == b"1"
