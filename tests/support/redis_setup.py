"""What the standalone, Sentinel and Cluster test servers have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from urllib.parse import quote, urlencode

from tests.support.redis_process import HOST, Certificates, RedisProcess, wait_until


class Setup(ABC):
    """`replicas` counts for each primary. With `tls`, clients must show a certificate too.

    With `apart`, which needs Linux, each process calls from a loopback address of its own.
    """

    default_replicas = 0

    def __init__(
        self,
        directory: Path,
        *,
        password: str | None = None,
        tls: bool = False,
        appendfsync: str = "everysec",
        replicas: int | None = None,
        apart: bool = False,
    ) -> None:
        self._apart = apart
        self.directory = directory.absolute()
        self.directory.mkdir(parents=True, exist_ok=True)
        self.password = password
        self.certificates = Certificates.issue(self.directory) if tls else None
        self.appendfsync = appendfsync
        self.replicas = self.default_replicas if replicas is None else replicas
        self.nodes: list[RedisProcess] = []
        self.sentinels: list[RedisProcess] = []

    @property
    @abstractmethod
    def url(self) -> str: ...

    @property
    def service_url(self) -> str:
        """For the shared server. Tests keep `url`, since they look behind its back."""
        return self.url

    @abstractmethod
    def primary(self, key: str = "") -> RedisProcess:
        """The node that serves the key now."""

    @abstractmethod
    def _launch(self) -> None: ...

    def start(self) -> Self:
        try:
            if self.nodes:
                self.restart()
            else:
                self._launch()
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self) -> None:
        for process in self.sentinels + self.nodes:
            process.kill()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def hold_steady(self, steady: bool = True) -> None:  # noqa: B027
        """For tests that want no failover: from now on, a node that a busy machine holds up is left alone."""

    def replace(self, primary: RedisProcess) -> None:  # noqa: B027
        """Promotes a replica, where no sentinel or cluster would."""

    def add_replica(self) -> RedisProcess:
        """Of the first node, which must not be in a cluster."""
        return self._add_node(f"replicaof {HOST} {self.nodes[0].port}")

    @contextmanager
    def cut_off(self, replica: RedisProcess) -> Iterator[None]:
        """Inside, the replica cannot follow its primary. It answers all others, so nobody marks it down."""
        replica.call("CONFIG", "SET", "masteruser", "nobody", "masterauth", "wrong")
        try:
            replica.call("CLIENT", "KILL", "TYPE", "master")
            yield
        finally:
            replica.call("CONFIG", "SET", "masteruser", "", "masterauth", self.password or "")

    def kill_primary(self, key: str = "") -> RedisProcess:
        primary = self.primary(key)
        primary.kill()
        return primary

    def restart(self) -> None:
        """Start whatever was killed, on its old port with its old data."""
        for process in self.nodes + self.sentinels:
            if not process.running:
                process.start()

    @contextmanager
    def paused(self, key: str = "") -> Iterator[RedisProcess]:
        primary = self.primary(key)
        primary.pause()
        try:
            yield primary
        finally:
            primary.resume()

    def flush_scripts(self) -> None:
        for node in self.nodes:
            if node.answering:
                node.call("SCRIPT", "FLUSH")

    def replicas_of(self, primary: RedisProcess) -> list[RedisProcess]:
        return [
            node
            for node in self.nodes
            if node.answering and node.info("replication").get("master_port") == str(primary.port)
        ]

    def wait_for_replicas(self, primary: RedisProcess) -> None:
        """Until all its replicas are attached and have all its writes, on disk too."""

        def caught_up() -> bool:
            offset = int(primary.info("replication")["master_repl_offset"])
            states = [replica.info("default") for replica in self.replicas_of(primary)]
            return len(states) >= self.replicas and all(
                state.get("master_link_status") == "up"
                and int(state["slave_repl_offset"]) >= offset
                # After a full copy a replica logs nothing until it has rewritten its append-only file.
                and state["aof_rewrite_in_progress"] == state["aof_rewrite_scheduled"] == "0"
                for state in states
            )

        wait_until(caught_up, "the replicas to catch up")

    def _next_address(self) -> str:
        return f"127.0.1.{1 + len(self.nodes) + len(self.sentinels)}" if self._apart else HOST

    def _add_node(self, *settings: str) -> RedisProcess:
        lines = [
            'save ""',
            "appendonly yes",
            f"appendfsync {self.appendfsync}",
            "maxmemory-policy noeviction",
            "repl-diskless-sync-delay 0",
            "repl-ping-replica-period 1",
            *([f'masterauth "{self.password}"'] if self.password else []),
            *settings,
        ]
        directory = self.directory / f"node-{len(self.nodes)}"
        node = RedisProcess(directory, lines, self.password, self.certificates, address=self._next_address())
        self.nodes.append(node)
        node.start()
        return node

    def _add_primary_and_replicas(self) -> None:
        primary = self._add_node()
        for _ in range(self.replicas):
            self.add_replica()
        self.wait_for_replicas(primary)

    def _url(self, suffix: str, ports: list[int], path: str = "", **options: str) -> str:
        scheme = "rediss" if self.certificates else "redis"
        login = f":{quote(self.password, safe='')}@" if self.password else ""
        hosts = ",".join(f"{HOST}:{port}" for port in ports)
        if self.certificates:
            options |= self.certificates.client_options
        query = f"?{urlencode(options, quote_via=quote)}" if options else ""
        return f"{scheme}{suffix}://{login}{hosts}{path}{query}"
