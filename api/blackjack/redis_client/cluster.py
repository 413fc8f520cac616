"""Following which primary of a cluster holds each hash slot.

redis-py's slot map is refreshed only when its own commands fail, and ours do not go through it. Polling that
map would cost many times the CPU.
"""

import threading
from typing import Any, NamedTuple

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from blackjack.redis_client.link import Link, Unavailable, pack
from blackjack.redis_client.topology import ReplicaReport, Topology
from blackjack.redis_client.url import Node, RedisUrl

# A dead primary sends no MOVED, so its successor is found only by asking.
_POLL_SECONDS = 0.5


class _Member(NamedTuple):
    """A line of CLUSTER NODES."""

    id: str
    address: str
    flags: list[str]
    primary_id: str

    @classmethod
    def of(cls, line: str) -> "_Member":
        id, address, flags, primary_id = line.split()[:4]
        return cls(id, address.partition("@")[0], flags.split(","), primary_id)


class ClusterTopology(Topology):
    changes = True

    def __init__(self, url: RedisUrl, timeout_seconds: float) -> None:
        super().__init__(url, timeout_seconds)
        self._owners: list[Node | None] = [None] * REDIS_CLUSTER_HASH_SLOTS
        self._primaries: list[Node] = []
        self._members: list[Node] = []
        self._link: Link | None = None
        self._failure = "No node answered in time."
        self._asked = threading.Event()
        self._closed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._watch, name="redis-cluster", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def node_for(self, key: bytes | str | int) -> Node:
        slot = key_slot(key if isinstance(key, bytes) else str(key).encode())
        owner = self._owners[slot]
        if owner is None:
            # Any primary will do: it redirects, or says that nobody holds the slot.
            fallback = self.primaries()[0]
            return self._owners[slot] or fallback
        return owner

    def primaries(self) -> list[Node]:
        if not self._primaries:
            self._asked.wait(self._timeout_seconds)
        if not self._primaries:
            raise Unavailable(f"Cannot learn the layout of the Redis cluster. {self._failure}")
        return self._primaries

    def moved(self, slot: int, node: Node) -> None:
        self._owners[slot] = node

    def replica_reports(self, link: Link) -> tuple[list[ReplicaReport], int]:
        """The primary's own list is enough, since it takes a majority of primaries to mark a node `fail`."""
        listing, info = link.exchange(pack(("CLUSTER", "NODES")) + pack(("CLUSTER", "INFO")), 2)
        if not (isinstance(listing, bytes) and isinstance(info, bytes)):
            raise Unavailable(f"it answered CLUSTER NODES with: {listing}")
        members = [_Member.of(line) for line in listing.decode().splitlines()]
        me = next(member for member in members if "myself" in member.flags)
        if "master" not in me.flags or b"cluster_state:ok" not in info:
            return [], 1
        replicas = [member for member in members if member.primary_id == me.id]
        down = {replica.address for replica in replicas if "fail" in replica.flags}
        return [ReplicaReport(me.address, {replica.address for replica in replicas} - down, down)], 1

    def _watch(self) -> None:
        while not self._closed.is_set():
            self._refresh()
            self._asked.set()
            self._closed.wait(_POLL_SECONDS)
        self._hang_up()

    def _refresh(self) -> None:
        last_asked = [self._link.node] if self._link else []
        for node in dict.fromkeys([*last_asked, *self._members, *self._url.nodes]):
            try:
                # Half the timeout, so that a hung node leaves a first caller time to hear from the next.
                self._link = self._link or Link(node, self._url.access, self._timeout_seconds / 2)
                self._adopt(self._ask(self._link), node)
            except Unavailable as error:
                self._failure = str(error)
                self._hang_up()
            else:
                return

    def _ask(self, link: Link) -> list[Any]:
        ranges, info = link.exchange(pack(("CLUSTER", "SLOTS")) + pack(("CLUSTER", "INFO")), 2)
        if not isinstance(ranges, list) or not ranges:
            raise Unavailable(f"Redis at {link.node} answered: {ranges or 'no slots are assigned'}")
        # A node cut off from the rest still answers, but from an old map.
        if self._primaries and b"cluster_state:ok" not in (info if isinstance(info, bytes) else b""):
            raise Unavailable(f"Redis at {link.node} says that the cluster is down.")
        return ranges

    def _adopt(self, ranges: list[Any], asked: Node) -> None:
        owners: list[Node | None] = [None] * REDIS_CLUSTER_HASH_SLOTS
        primaries: set[Node] = set()
        members: set[Node] = set()
        for first, last, *servers in ranges:
            # No host means the one that was asked.
            nodes = [Node(host.decode() if host else asked.host, port) for host, port, *_ in servers]
            owners[first : last + 1] = [nodes[0]] * (last + 1 - first)
            primaries.add(nodes[0])
            members.update(nodes)
        self._owners, self._primaries, self._members = owners, sorted(primaries), list(members)

    def _hang_up(self) -> None:
        if self._link is not None:
            self._link.close()
            self._link = None
