"""The `Redis` client, through which the store runs commands and scripts."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from blackjack.redis_client.combining import MustRunAlone, ScriptCall, command_for
from blackjack.redis_client.link import Command, pack
from blackjack.redis_client.per_process import PerProcess
from blackjack.redis_client.replica_count import ReplicaCount
from blackjack.redis_client.replica_wait import FixedCount, ReplicaWait
from blackjack.redis_client.router import Router, final
from blackjack.redis_client.submission import Submission
from blackjack.redis_client.subscriber import Subscriber
from blackjack.redis_client.topology import Topology
from blackjack.redis_client.url import Node, parse_url


class Script:
    """With `whole_slot` it waits for a moving slot to arrive.

    Where the slot is going, a script would read as nil any undeclared key that is still on its way.
    """

    def __init__(self, source: str, *, whole_slot: bool = False) -> None:
        self.source = source
        self.whole_slot = whole_slot
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest().encode()


class Redis:
    """Safe to share between threads or greenlets, and to build before a fork. Connects at first use.

    Replies are raw RESP2: bytes, int, list or None. A command that may have run is never sent again: that
    raises ReplyLost. A server that cannot serve raises Unavailable, and any other error reply ResponseError.
    Callers share connections, so no command may block or change a connection's state (MULTI, SELECT).
    """

    def __init__(
        self,
        url: str,
        *,
        replicas: "int | Callable[[Redis, Node], str]" = 0,
        replica_timeout_ms: int = 1000,
        timeout_seconds: float = 2.0,
    ) -> None:
        """`replicas` is how many a durable script waits for.

        To wait for all that could be promoted, pass a function instead. It gives a key prefix that falls on a
        primary, under which the client keeps count of that primary's replicas.
        """
        if isinstance(replicas, int) and replicas < 0:
            raise ValueError("The number of replicas to wait for cannot be negative.")
        # To Redis, a wait of 0 ms is one without end.
        if replica_timeout_ms <= 0 or timeout_seconds <= 0:
            raise ValueError("A Redis timeout must be more than zero.")
        parsed = parse_url(url)
        self.address = parsed.address
        self.is_cluster = parsed.setup == "cluster"
        self.fixed_replicas = replicas if isinstance(replicas, int) else None
        self._replicas = replicas
        self._replica_timeout_ms = replica_timeout_ms
        self._timeout_seconds = timeout_seconds
        self._router = PerProcess(lambda: Router(parsed, timeout_seconds, self._new_wait))
        self._subscribers: list[Subscriber] = []

    def call(self, *command: bytes | str | int) -> Any:
        """Run a command on the node that holds its first argument."""
        return self._router.get().execute(_key(command), command)

    def run(
        self, script: Script, keys: Sequence[str], args: Sequence[bytes | str | int], *, durable: bool = False
    ) -> Any:
        """Run a script on the node that holds its first key. A durable one also waits for the replicas."""
        router, key = self._router.get(), keys[0] if keys else ""
        fence = router.fence_for(router.topology.node_for(key), key) if durable else ()
        command = (b"EVALSHA", script.sha, len(keys), *keys, *args)
        return router.execute(key, command, script.source, fence, script.whole_slot)

    def run_combined(
        self,
        script: Script,
        shared: Command,
        keys: Sequence[str],
        args: Sequence[bytes | str | int] = (),
        *,
        durable: bool = False,
    ) -> Any:
        """Like `run`, for a script that `combining.py` describes. Returns the common part and the caller's.

        Calls are combined if they have the same `shared` arguments, so those must name the keys' slot.
        """
        router, key = self._router.get(), keys[0]
        node = router.topology.node_for(key)
        fence = router.fence_for(node, key) if durable else ()
        call = ScriptCall(script.sha, shared, keys, args, fence)
        reply = router.pipeline(node, bool(fence)).submit(call).replies.get()
        if not isinstance(reply, Exception):
            return reply
        alone = (key, command_for([call]), script.source, fence, script.whole_slot)
        if isinstance(reply, MustRunAlone):
            return router.execute(*alone)
        return router.recover(reply, node, *alone)

    def run_each(
        self, script: Script, key_lists: Sequence[Sequence[str]], args: Sequence[bytes | str | int]
    ) -> list[Any]:
        """Run a script on each list of keys, in one round trip a node. A failure stands in for its reply."""
        router = self._router.get()
        replies: list[Any] = [None] * len(key_lists)
        commands = [(b"EVALSHA", script.sha, len(keys), *keys, *args) for keys in key_lists]
        by_node: dict[Node, list[int]] = {}
        for index, keys in enumerate(key_lists):
            by_node.setdefault(router.topology.node_for(keys[0]), []).append(index)
        submissions = [
            router.pipeline(node).submit(
                Submission(b"".join([pack(commands[i]) for i in indexes]), len(indexes))
            )
            for node, indexes in by_node.items()
        ]
        for (node, indexes), submission in zip(by_node.items(), submissions, strict=True):
            for index, reply in zip(indexes, submission.replies.get(), strict=True):
                if isinstance(reply, Exception):
                    try:
                        key, command = key_lists[index][0], commands[index]
                        reply = router.recover(
                            reply, node, key, command, script.source, (), script.whole_slot
                        )
                    except Exception as error:
                        reply = error
                replies[index] = reply
        return replies

    def gather(self, commands: Sequence[Sequence[bytes | str | int]]) -> list[Any]:
        """Run many commands in one round trip a node. Not atomic: if one raises, the rest may have run."""
        router = self._router.get()
        routed = [(router.topology.node_for(_key(command)), tuple(command)) for command in commands]
        by_node: dict[Node, list[bytes]] = {}
        for node, command in routed:
            by_node.setdefault(node, []).append(pack(command))
        submissions = {
            node: router.pipeline(node).submit(Submission(b"".join(packed), len(packed)))
            for node, packed in by_node.items()
        }
        arrived = {node: iter(submission.replies.get()) for node, submission in submissions.items()}
        replies = []
        for node, command in routed:
            reply = next(arrived[node])
            if isinstance(reply, Exception):
                reply = router.recover(reply, node, _key(command), command)
            replies.append(reply)
        return replies

    def each_primary(self, *command: bytes | str | int) -> list[Any]:
        """Run a command that takes no key on every primary."""
        router = self._router.get()
        packed = pack(command)
        nodes = router.topology.primaries()
        submissions = [router.pipeline(node).submit(Submission(packed)) for node in nodes]
        replies = [submission.replies.get()[0] for submission in submissions]
        for node, reply in zip(nodes, replies, strict=True):
            if isinstance(reply, Exception):
                raise final(reply, node)
        return replies

    def primaries(self) -> list[Node]:
        return self._router.get().topology.primaries()

    def primary_of(self, key: str) -> Node:
        return self._router.get().topology.node_for(key)

    def may_have_replicas(self, node: Node) -> bool:
        """False if a durable script on this primary has nothing to wait for."""
        return self._router.get().replica_wait(node).replicas.may_have_replicas

    def replicas_waited_for(self, node: Node) -> int:
        """At this process's last durable script on this primary."""
        return self._router.get().replica_wait(node).replicas.number

    def check_sentinel_permissions(self) -> None:
        """Raises Unavailable, naming what the sentinels' user lacks to tell which replicas are down."""
        self._router.get().topology.check_permissions()

    def call_on(self, node: Node, *command: bytes | str | int) -> Any:
        """Run a command that takes no key on one node."""
        reply = self._router.get().pipeline(node).submit(Submission(pack(command))).replies.get()[0]
        if isinstance(reply, Exception):
            raise final(reply, node)
        return reply

    def subscriber(
        self,
        on_message: Callable[[str, bytes], None],
        on_subscribed: Callable[[str], None],
        node: Node | None = None,
    ) -> Subscriber:
        """With `node` it listens only there, and so does not depend on a cluster's other primaries."""
        subscriber = Subscriber(
            lambda: self._router.get().topology, self._timeout_seconds, on_message, on_subscribed, node
        )
        self._subscribers.append(subscriber)
        return subscriber

    def close(self) -> None:
        """Close this process's connections, subscribers included. A later command opens new ones."""
        for subscriber in self._subscribers:
            subscriber.close()
        self._router.close()

    def _new_wait(self, topology: Topology, node: Node) -> ReplicaWait:
        if isinstance(self._replicas, int):
            return ReplicaWait(FixedCount(self._replicas), self._replica_timeout_ms)
        count = ReplicaCount(topology, partial(self._replicas, self, node))
        return ReplicaWait(count, self._replica_timeout_ms)


def _key(command: Sequence[bytes | str | int]) -> bytes | str | int:
    return command[1] if len(command) > 1 else ""
