"""Real Redis servers for tests, in each set-up, and the faults that each can suffer.

with Sentinel(tmp_path, password="secret", tls=True) as servers:
    redis = Redis(servers.url)
    servers.fail_over()
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from tests.support.proxy import Proxy
from tests.support.redis_process import HOST, RedisProcess, free_port, wait_until
from tests.support.redis_setup import Setup

# How long a node must be silent to be replaced. Any less, and a busy machine causes failovers.
_FAILURE_MS = 1000
_STEADY_MS = 60_000


class Standalone(Setup):
    @property
    def port(self) -> int:
        return self.nodes[0].port

    @property
    def url(self) -> str:
        return self.url_through(self.port)

    def url_through(self, port: int) -> str:
        """The URL by way of a proxy on that port."""
        return self._url("", [port], "/0")

    def url_as(self, user: str, password: str) -> str:
        return f"redis://{user}:{password}@{HOST}:{self.port}"

    def primary(self, key: str = "") -> RedisProcess:
        return self.nodes[0]

    def _launch(self) -> None:
        self._add_primary_and_replicas()


class OneAddress(Standalone):
    """A primary and its replica behind one address, as a provider runs them. The test is the provider."""

    default_replicas = 1

    @property
    def url(self) -> str:
        return self.url_through(self.proxy.port)

    def primary(self, key: str = "") -> RedisProcess:
        return next(node for node in self.nodes if node.port == self.proxy.target_port)

    def fail_over(self, key: str = "") -> RedisProcess:
        old = self.primary()
        self.wait_for_replicas(old)
        (new,) = self.replicas_of(old)
        old.call("FAILOVER")
        wait_until(lambda: new.call("ROLE")[0] == b"master", "the replica to take over")
        self.proxy.target_port = new.port
        return new

    def replace(self, primary: RedisProcess) -> None:
        (new,) = (node for node in self.nodes if node is not primary)
        new.call("REPLICAOF", "NO", "ONE")
        self.proxy.target_port = new.port
        self.proxy.cut()

    def restart(self) -> None:
        super().restart()
        # A server that was promoted starts again as the replica that its file says it is.
        self.primary().call("REPLICAOF", "NO", "ONE")
        for node in self.nodes:
            if node is not self.primary():
                node.call("REPLICAOF", HOST, self.primary().port)

    def stop(self) -> None:
        super().stop()
        self.proxy.stop()

    def _launch(self) -> None:
        self.proxy = Proxy(0).start()
        super()._launch()
        self.proxy.target_port = self.port


class LeastAcl(Standalone):
    """The service's user has only what the manual asks for."""

    @property
    def service_url(self) -> str:
        return self.url_as("blackjack", "secret")

    def __exit__(self, *exception: object) -> None:
        try:
            # A background job that is refused fails no request.
            log = self.primary().call("ACL", "LOG", 128)
            assert log == []
        finally:
            self.stop()

    def _launch(self) -> None:
        super()._launch()
        self.primary().call("ACL", "SETUSER", "blackjack", "on", ">secret", *documented_rules())


def documented_rules() -> list[str]:
    page = (Path(__file__).parents[2] / "docs/operating/redis.md").read_text()
    (rules,) = re.findall(r"^ACL SETUSER blackjack on >PASSWORD (.*)$", page, re.MULTILINE)
    return str(rules).split()


class Sentinel(Setup):
    """A primary, its replicas and three sentinels. With a password, the sentinels have another."""

    default_replicas = 1
    service = "blackjack"

    @property
    def sentinel_password(self) -> str | None:
        return self.password and f"sentinel-{self.password}"

    @property
    def url(self) -> str:
        options = {"sentinel_password": self.sentinel_password} if self.sentinel_password else {}
        return self._url("+sentinel", [each.port for each in self.sentinels], f"/{self.service}", **options)

    def primary(self, key: str = "") -> RedisProcess:
        return wait_until(self._agreed_primary, "the sentinels to agree")

    def fail_over(self, key: str = "") -> RedisProcess:
        """Promote a replica and return it. The old primary takes writes for some seconds more."""
        old = self.primary()
        self.wait_for_replicas(old)
        sentinel = next(each for each in self.sentinels if each.answering)
        wait_until(lambda: sentinel.call("SENTINEL", "FAILOVER", self.service), "a replica to promote")
        wait_until(lambda: self.primary() is not old, "the failover")
        return self.primary()

    def hold_steady(self, steady: bool = True) -> None:
        milliseconds = _STEADY_MS if steady else _FAILURE_MS
        for sentinel in self.sentinels:
            sentinel.call("SENTINEL", "SET", self.service, "down-after-milliseconds", milliseconds)

    def _agreed_primary(self) -> RedisProcess | None:
        ports = {
            int(sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self.service)[1])
            for sentinel in self.sentinels
            if sentinel.answering
        }
        return next((node for node in self.nodes if ports == {node.port}), None)

    def _launch(self) -> None:
        self._add_primary_and_replicas()
        ports = [free_port() for _ in range(3)]
        for port in ports:
            sentinel = RedisProcess(
                self.directory / f"sentinel-{port}",
                self._sentinel_settings(port, ports),
                self.sentinel_password,
                self.certificates,
                port=port,
                sentinel=True,
                address=self._next_address(),
            )
            self.sentinels.append(sentinel)
            sentinel.start()
            sentinel.call("SENTINEL", "DEBUG", "INFO-PERIOD", 500, "PUBLISH-PERIOD", 500)
            # It reconnects only once a ping period, and must do so before it gives a new primary up.
            sentinel.call("SENTINEL", "DEBUG", "PING-PERIOD", _FAILURE_MS // 4)

    def _sentinel_settings(self, port: int, ports: list[int]) -> list[str]:
        name = self.service
        # Told of each other and of the replicas, they need not spend seconds finding out.
        return [
            f"sentinel myid {port:040}",
            f"sentinel monitor {name} {HOST} {self.nodes[0].port} 2",
            f"sentinel down-after-milliseconds {name} {_FAILURE_MS}",
            f"sentinel failover-timeout {name} {2 * _FAILURE_MS}",
            *([f'sentinel auth-pass {name} "{self.password}"'] if self.password else []),
            *(f"sentinel known-replica {name} {HOST} {node.port}" for node in self.nodes[1:]),
            *(f"sentinel known-sentinel {name} {HOST} {peer} {peer:040}" for peer in ports if peer != port),
        ]


class Cluster(Setup):
    """Three shards."""

    default_replicas = 1
    shards = 3

    @property
    def url(self) -> str:
        return self._url("+cluster", [node.port for node in self.nodes[: self.shards]])

    def primary(self, key: str = "") -> RedisProcess:
        return wait_until(partial(self._agreed_owner, key_slot(key.encode())), "the cluster to agree")

    def primaries(self) -> list[RedisProcess]:
        return [node for node in self.nodes if node.answering and node.call("ROLE")[0] == b"master"]

    def fail_over(self, key: str = "") -> RedisProcess:
        """Promote a replica of the key's primary, and return it."""
        old = self.primary(key)
        self.wait_for_replicas(old)
        replica = self.replicas_of(old)[0]
        replica.call("CLUSTER", "FAILOVER")
        wait_until(lambda: self.primary(key) is replica, "the failover")
        return replica

    def move_slot(self, key: str) -> RedisProcess:
        """Move the key's slot to another primary, and return that."""
        with self.moving_slot(key) as target:
            return target

    @contextmanager
    def moving_slot(self, key: str) -> Iterator[RedisProcess]:
        """Inside, the slot is on its way to the node yielded, and `migrate` moves single keys."""
        slot = key_slot(key.encode())
        source = self.primary(key)
        target = next(node for node in self.primaries() if node is not source)
        target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", _id(source))
        source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", _id(target))
        try:
            yield target
        finally:
            while keys := source.call("CLUSTER", "GETKEYSINSLOT", slot, 1000):
                self.migrate(source, target, *keys)
            for node in dict.fromkeys([target, source, *self.primaries()]):
                node.call("CLUSTER", "SETSLOT", slot, "NODE", _id(target))

    def migrate(self, source: RedisProcess, target: RedisProcess, *keys: bytes | str) -> None:
        login = ("AUTH", self.password) if self.password else ()
        source.call("MIGRATE", HOST, target.port, "", 0, 5000, *login, "KEYS", *keys)

    def wait_until_ready(self) -> None:
        def ready() -> bool:
            nodes = [node for node in self.nodes if node.answering]
            return all(b"cluster_state:ok" in node.call("CLUSTER", "INFO") for node in nodes)

        wait_until(ready, "the cluster to be up")

    def restart(self) -> None:
        super().restart()
        self.wait_until_ready()

    def wait_for_replicas(self, primary: RedisProcess) -> None:
        """A message that a split held up can leave a node following a replica, which Redis never mends."""

        def regrouped() -> bool:
            replicas = self.replicas_of(primary)
            if len(replicas) >= self.replicas:
                return True
            for stray in (node for replica in replicas for node in self.replicas_of(replica)):
                stray.call("CLUSTER", "REPLICATE", _id(primary))
            return False

        wait_until(regrouped, "the replicas to follow their primary")
        super().wait_for_replicas(primary)

    def hold_steady(self, steady: bool = True) -> None:
        milliseconds = _STEADY_MS if steady else _FAILURE_MS
        for node in self.nodes:
            node.call("CONFIG", "SET", "cluster-node-timeout", milliseconds)
        self.wait_until_ready()

    def _agreed_owner(self, slot: int) -> RedisProcess | None:
        ports = {
            owner[1]
            for node in self.nodes
            if node.answering
            for first, last, owner, *_ in node.call("CLUSTER", "SLOTS")
            if first <= slot <= last
        }
        return next((node for node in self.nodes if ports == {node.port}), None)

    def _launch(self) -> None:
        bus_ports = [free_port() for _ in range(self.shards * (1 + self.replicas))]
        for number, bus_port in enumerate(bus_ports):
            node = self._add_node(
                "cluster-enabled yes",
                f"cluster-port {bus_port}",
                f"cluster-node-timeout {_FAILURE_MS}",
                # So that each shard keeps its replicas.
                f"cluster-migration-barrier {max(self.replicas, 1)}",
            )
            node.ports.append(bus_port)
            node.call("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
            if number < self.shards:
                first, end = (REDIS_CLUSTER_HASH_SLOTS * n // self.shards for n in (number, number + 1))
                node.call("CLUSTER", "ADDSLOTSRANGE", first, end - 1)
            for other, other_bus_port in zip(self.nodes[:-1], bus_ports, strict=False):
                node.call("CLUSTER", "MEET", HOST, other.port, other_bus_port)
        for number, replica in enumerate(self.nodes[self.shards :]):
            primary_id = _id(self.nodes[number % self.shards])
            wait_until(partial(replica.call, "CLUSTER", "REPLICATE", primary_id), "the nodes to meet")
        for primary in self.nodes[: self.shards]:
            self.wait_for_replicas(primary)
        self.wait_until_ready()


def _id(node: RedisProcess) -> bytes:
    return bytes(node.call("CLUSTER", "MYID"))
