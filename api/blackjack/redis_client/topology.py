"""Finds the node that serves a key. This is for one server; Sentinel and Cluster have subclasses."""

from typing import NamedTuple

from blackjack.redis_client.link import Link
from blackjack.redis_client.url import Node, RedisUrl


class ReplicaReport(NamedTuple):
    """What a sentinel, or the cluster, says of a primary's replicas. Each is named as `ip:port`."""

    primary: str
    up: set[str]
    down: set[str]


class Topology:
    # Whether a refusal may be worth waiting out, because another node is about to take over.
    changes = False

    def __init__(self, url: RedisUrl, timeout_seconds: float) -> None:
        self._url = url
        self._timeout_seconds = timeout_seconds

    def start(self) -> None:
        """Begin following changes."""

    def close(self) -> None:
        """Stop following changes."""

    def node_for(self, key: bytes | str | int) -> Node:
        return self._url.nodes[0]

    def primaries(self) -> list[Node]:
        return [self.node_for("")]

    def moved(self, slot: int, node: Node) -> None:
        """Take note of a MOVED reply."""

    def replica_reports(self, link: Link) -> tuple[list[ReplicaReport], int]:
        """The reports that name the link's node as the primary, and how many make a majority."""
        return [], 1

    def check_permissions(self) -> None:
        """Raises Unavailable if servers other than the primaries would refuse `replica_reports`."""

    def connect(self, node: Node) -> Link:
        return Link(node, self._url.access, self._timeout_seconds)
