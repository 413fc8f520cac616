"""Getting a command to its node, and trying again only when it is known not to have run.

redis-py's own retries are not used, because they would resend a command whose reply was lost.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from redis.exceptions import ResponseError

from blackjack.pacing import with_jitter
from blackjack.redis_client.cluster import ClusterTopology
from blackjack.redis_client.link import Command, NotPrimary, ReplyLost, Unavailable, pack, refusal_of
from blackjack.redis_client.pipeline import Pipeline, exchange
from blackjack.redis_client.replica_wait import ReplicaWait, fence_ahead_of_move, fence_beside
from blackjack.redis_client.sentinel import SentinelTopology
from blackjack.redis_client.submission import Submission
from blackjack.redis_client.topology import Topology
from blackjack.redis_client.url import Node, RedisUrl

_TOPOLOGIES = {"standalone": Topology, "sentinel": SentinelTopology, "cluster": ClusterTopology}
_ASKING = pack(("ASKING",))
# A redirect and a reload need no pause, and a single server gets no more tries than these.
_IMMEDIATE_RETRIES = 3
_PAUSE_STEP_SECONDS = 0.005

_CANNOT_SERVE = (
    "BUSY ",
    "CLUSTERDOWN ",
    "LOADING ",
    "MASTERDOWN ",
    "MISCONF ",
    "NOAUTH ",
    "NOPERM ",
    "NOREPLICAS ",
    "OOM ",
)
# What a script is told, with no error code, when it reads an undeclared key of a slot that is moving.
_SLOT_MOVING = ("a non local key", "during rehashing of the slot", "a slot being trimmed")
_CLUSTER_DOWN = ("while the cluster is down", "a slot not served")
# How a script is refused a permission, before Redis 7.2 and since.
_NOT_PERMITTED = ("The user executing the script can't", "ACL failure in script")


class Router:
    """One process's connections."""

    def __init__(
        self, url: RedisUrl, timeout_seconds: float, new_wait: Callable[[Topology, Node], ReplicaWait]
    ) -> None:
        self.topology = _TOPOLOGIES[url.setup](url, timeout_seconds)
        self._timeout_seconds = timeout_seconds
        self._new_wait = new_wait
        self._waits: dict[Node, ReplicaWait] = {}
        self._pipelines: dict[tuple[Node, bool], Pipeline] = {}
        self._closed = False

    def start(self) -> None:
        self.topology.start()

    def close(self) -> None:
        self._closed = True
        self.topology.close()
        for pipeline in list(self._pipelines.values()):
            pipeline.close()

    def replica_wait(self, node: Node) -> ReplicaWait:
        return self._waits.get(node) or self._waits.setdefault(node, self._new_wait(self.topology, node))

    def fence_for(self, node: Node, key: str) -> tuple[bytes, ...]:
        """The fence that makes a script on this key durable. Empty if there is no replica to wait for."""
        return (fence_beside(key),) if self.replica_wait(node).replicas.may_have_replicas else ()

    def pipeline(self, node: Node, durable: bool = False) -> Pipeline:
        """Durable scripts get a connection of their own, since WAIT holds up all that is behind it."""
        pipeline = self._pipelines.get((node, durable))
        if pipeline is None:
            connect = partial(self.topology.connect, node)
            fresh = Pipeline(connect, self.replica_wait(node).exchange if durable else exchange)
            pipeline = self._pipelines.setdefault((node, durable), fresh)
            if pipeline is fresh:
                fresh.start()
            if self._closed:
                pipeline.close()
        return pipeline

    def execute(
        self,
        key: bytes | str | int,
        command: Command,
        source: str = "",
        fence: tuple[bytes, ...] = (),
        whole_slot: bool = False,
    ) -> Any:
        """`source` is an EVALSHA's script, `fence` makes it durable, and `Script` explains `whole_slot`."""
        node = self.topology.node_for(key)
        reply = self.pipeline(node, bool(fence)).submit(Submission(pack(command), 1, fence)).replies.get()[0]
        if isinstance(reply, Exception):
            return self.recover(reply, node, key, command, source, fence, whole_slot)
        return reply

    def recover(
        self,
        error: Exception,
        node: Node,
        key: bytes | str | int,
        command: Command,
        source: str = "",
        fence: tuple[bytes, ...] = (),
        whole_slot: bool = False,
    ) -> Any:
        """The command's reply after `node` answered it with `error`, or else the error to raise."""
        deadline = time.monotonic() + self._timeout_seconds
        retries, asking = 0, False
        while True:
            if source and str(error).startswith("NOSCRIPT "):
                command = ("EVAL", source, *command[2:])
                target = node if asking else None
            elif whole_slot and str(error).startswith("ASK "):
                target = None
            else:
                target = self._redirect(error, node, key, durable=bool(fence))
            if retries >= _IMMEDIATE_RETRIES:
                pause = with_jitter((retries - _IMMEDIATE_RETRIES + 1) * _PAUSE_STEP_SECONDS)
                if not self.topology.changes or time.monotonic() + pause > deadline:
                    raise _cannot_serve(error, node)
                time.sleep(pause)
            retries += 1
            asking = target is not None
            node = target or self.topology.node_for(key)
            if asking:
                submission = Submission(
                    _ASKING + pack(command), 2, fence and (_ASKING, fence_ahead_of_move(str(key)))
                )
            else:
                submission = Submission(pack(command), 1, fence)
            reply = self.pipeline(node, bool(fence)).submit(submission).replies.get()[-1]
            if not isinstance(reply, Exception):
                return reply
            error = reply

    def _redirect(self, error: Exception, node: Node, key: bytes | str | int, durable: bool) -> Node | None:
        """The node that ASK names, or None to ask the topology again. Raises if no retry is called for."""
        text = str(error)
        if isinstance(error, ResponseError):
            if text.startswith("ASK "):
                return _named_node(text, node)
            if text.startswith("MOVED ") and self.topology.changes:
                self.topology.moved(int(text.split()[1]), _named_node(text, node))
            elif text.startswith("MOVED "):
                raise Unavailable(f"Redis at {node} is part of a cluster: use a redis+cluster:// URL.")
            elif text.startswith("READONLY "):
                # The same name may lead to the new primary by now.
                self.pipeline(node, durable).redial()
            elif not text.startswith("TRYAGAIN ") and not any(words in text for words in _SLOT_MOVING):
                raise final(error, node)
        elif isinstance(error, ReplyLost) or (
            not isinstance(error, NotPrimary) and self.topology.node_for(key) == node
        ):
            raise error
        return None


def final(error: Exception, node: Node) -> Exception:
    """What the caller is told of an error that is not retried."""
    text = str(error)
    if text.startswith(_CANNOT_SERVE) or any(words in text for words in _CLUSTER_DOWN + _NOT_PERMITTED):
        return _cannot_serve(error, node)
    return error


def _cannot_serve(error: Exception, node: Node) -> Unavailable:
    return error if isinstance(error, Unavailable) else refusal_of(node, str(error))


def _named_node(redirect: str, sender: Node) -> Node:
    host, _, port = redirect.split()[2].rpartition(":")
    return Node(host or sender.host, int(port))
