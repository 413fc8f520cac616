"""A pub/sub connection, kept open and subscribed whatever happens to Redis."""

import logging
import queue
import random
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from blackjack.pacing import with_jitter
from blackjack.redis_client.link import Link, Unavailable, pack
from blackjack.redis_client.per_process import PerProcess
from blackjack.redis_client.topology import Topology
from blackjack.redis_client.url import Node

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.2
_RECONNECT_SECONDS = 0.1
_PING = pack(("PING",))


class Subscriber:
    """No method waits for Redis or fails with it.

    `on_subscribed` is called for each confirmation, so again after every reconnect: that is the moment to
    catch up on what was missed. Both callbacks run on the subscriber's own thread, and should be brief.
    """

    def __init__(
        self,
        topology: Callable[[], Topology],
        timeout_seconds: float,
        on_message: Callable[[str, bytes], None],
        on_subscribed: Callable[[str], None],
        node: Node | None = None,
    ) -> None:
        self._listener = PerProcess(
            lambda: _Listener(topology(), timeout_seconds, on_message, on_subscribed, node)
        )

    def subscribe(self, channel: str) -> None:
        listener = self._listener.get()
        listener.channels.add(channel)
        listener.send_soon(pack(("SUBSCRIBE", channel)))

    def unsubscribe(self, channel: str) -> None:
        if listener := self._listener.peek():
            listener.channels.discard(channel)
            listener.send_soon(pack(("UNSUBSCRIBE", channel)))

    def close(self) -> None:
        self._listener.close()


class _Listener:
    """Two threads share the connection: one waits for messages, and one sends changes of subscription.

    They hold a lock to read or write, since a TLS socket cannot do both at once.
    """

    def __init__(
        self,
        topology: Topology,
        timeout_seconds: float,
        on_message: Callable[[str, bytes], None],
        on_subscribed: Callable[[str], None],
        node: Node | None,
    ) -> None:
        self.channels: set[str] = set()
        self._node = node
        self._topology = topology
        self._timeout_seconds = timeout_seconds
        self._on_message = on_message
        self._on_subscribed = on_subscribed
        self._outbox: queue.SimpleQueue[tuple[Link | None, bytes] | None] = queue.SimpleQueue()
        self._link: Link | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._outage_reported = False

    def start(self) -> None:
        threading.Thread(target=self._run, name="redis-subscriber", daemon=True).start()
        threading.Thread(target=self._send_queued, name="redis-subscriptions", daemon=True).start()

    def send_soon(self, packed: bytes) -> None:
        self._outbox.put((self._link, packed))

    def close(self) -> None:
        self._closed.set()
        # The reply wakes the listening thread, which then closes the connection.
        self.send_soon(_PING)
        self._outbox.put(None)

    def _send_queued(self) -> None:
        """What was not queued for this connection is dropped, since a new one subscribes to every channel."""
        while queued := self._outbox.get():
            link, packed = queued
            with self._lock, suppress(Unavailable):
                if link and link is self._link:
                    link.send(packed)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with closing(self._topology.connect(self._choose_node())) as link:
                    try:
                        self._subscribe_to_all(link)
                        self._listen(link)
                    finally:
                        with self._lock:
                            self._link = None
            except (Unavailable, OSError) as error:
                if not self._outage_reported and self._node is None:
                    log.warning("Live updates are interrupted. %s", error)
                self._outage_reported = True
                self._closed.wait(with_jitter(_RECONNECT_SECONDS))

    def _choose_node(self) -> Node:
        primaries = self._topology.primaries()
        if self._node and self._node not in primaries:
            raise Unavailable(f"Redis at {self._node} is no longer a primary.")
        # A cluster hands every message to all its nodes, so any will do.
        return self._node or random.choice(primaries)

    def _subscribe_to_all(self, link: Link) -> None:
        with self._lock:
            self._link = link
            link.send(b"".join([pack(("SUBSCRIBE", channel)) for channel in self.channels.copy()] + [_PING]))

    def _listen(self, link: Link) -> None:
        heard_at = time.monotonic()
        pinged_at: float | None = heard_at
        while not self._closed.is_set() and link.node in self._topology.primaries():
            has_reply = link.wait_for_reply(_TICK_SECONDS)
            now = time.monotonic()
            if has_reply:
                with self._lock:
                    reply = link.receive(self._timeout_seconds)
                heard_at, pinged_at = now, None
                self._deliver(reply, link)
            elif pinged_at is not None and now - pinged_at > self._timeout_seconds:
                raise Unavailable(f"Redis at {link.node} did not answer a ping.")
            elif pinged_at is None and now - heard_at > self._timeout_seconds / 2:
                self.send_soon(_PING)
                pinged_at = now

    def _deliver(self, reply: Any, link: Link) -> None:
        if isinstance(reply, Exception):
            raise Unavailable(f"Redis at {link.node} answered: {reply}")
        self._outage_reported = False
        if self._closed.is_set():
            return
        try:
            match reply:
                case [b"message", channel, payload]:
                    self._on_message(channel.decode(), payload)
                case [b"subscribe", channel, _]:
                    self._on_subscribed(channel.decode())
        except Exception:
            log.exception("A pub/sub callback failed.")
