"""The pub/sub connection."""

from contextlib import closing
from queue import Queue
from threading import Event

import pytest

from blackjack.redis_client import Redis, subscriber
from tests.support.proxy import Proxy
from tests.support.redis_process import wait_until
from tests.support.redis_servers import Standalone


class Listener:
    """Hears a confirmation as the channel's name, and a message as (channel, payload)."""

    def __init__(self, redis):
        self.heard = Queue()
        self.subscriber = redis.subscriber(lambda *message: self.heard.put(message), self.heard.put)

    def next(self):
        return self.heard.get(timeout=10)

    def join(self, channel):
        self.subscriber.subscribe(channel)
        assert self.next() == channel
        return self


@pytest.fixture
def server(tmp_path):
    with Standalone(tmp_path) as server:
        yield server


@pytest.fixture
def proxy(server):
    with Proxy(server.port) as proxy:
        yield proxy


@pytest.fixture
def redis(server, proxy):
    with closing(Redis(server.url_through(proxy.port), timeout_seconds=0.5)) as redis:
        yield redis


def test_channels_share_one_connection_and_can_be_left(server, proxy, redis):
    listener = Listener(redis).join("a").join("b")
    listener.subscriber.unsubscribe("a")
    listener.join("c")
    for channel in "abc":
        server.primary().call("PUBLISH", channel, b"\xff")
    assert [listener.next(), listener.next()] == [("b", b"\xff"), ("c", b"\xff")]
    assert proxy.connections == 1


@pytest.mark.parametrize("fault", [Proxy.cut, Proxy.silence])
def test_a_lost_connection_is_replaced_and_confirmed_again(server, proxy, redis, fault):
    listener = Listener(redis).join("a")
    fault(proxy)
    assert listener.next() == "a"
    server.primary().call("PUBLISH", "a", "again")
    assert listener.next() == ("a", b"again")


def test_a_quiet_connection_is_kept_by_pings(proxy, redis):
    Listener(redis).join("a")
    before = proxy.round_trips
    wait_until(lambda: proxy.round_trips >= before + 3, "three pings")
    assert proxy.connections == 1


def test_changes_made_while_redis_is_down_hold_when_it_is_back(server, redis):
    listener = Listener(redis).join("old")
    server.kill_primary()
    listener.subscriber.unsubscribe("old")
    listener.subscriber.subscribe("new")
    server.restart()
    # On a busy machine a late ping can end the first connection, and "old" is then confirmed once more.
    while (heard := listener.next()) != "new":
        assert heard == "old"
    assert server.primary().call("PUBSUB", "CHANNELS") == [b"new"]


def test_a_channel_that_a_new_connection_has_subscribed_to_is_not_asked_for_again(server, monkeypatch):
    connected, send_queued = Event(), subscriber._Listener._send_queued
    monkeypatch.setattr(
        subscriber._Listener, "_send_queued", lambda self: (connected.wait(), send_queued(self))
    )
    run, queued = subscriber._Listener._run, Event()
    monkeypatch.setattr(subscriber._Listener, "_run", lambda self: (queued.wait(), run(self)))
    with closing(Redis(server.url, timeout_seconds=20)) as redis:
        listener = Listener(redis)
        listener.subscriber.subscribe("a")
        queued.set()
        assert listener.next() == "a"
        connected.set()
        listener.join("b")


def test_a_failing_callback_stops_nothing(server, redis, caplog):
    heard = Queue()
    redis.subscriber(lambda channel, payload: heard.put(int(payload)), heard.put).subscribe("a")
    assert heard.get(timeout=10) == "a"
    for payload in ("no number", 7):
        server.primary().call("PUBLISH", "a", payload)
    assert heard.get(timeout=10) == 7
    assert "callback failed" in caplog.text


def test_closing_the_client_ends_its_subscriptions(server, redis):
    Listener(redis).join("a")
    assert server.primary().call("PUBSUB", "CHANNELS") == [b"a"]
    redis.close()
    wait_until(lambda: server.primary().call("PUBSUB", "CHANNELS") == [], "the hang-up")
