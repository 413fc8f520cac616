"""One redis-server process on loopback, which cannot outlive the tests."""

import os
import secrets
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import redis
import trustme

from blackjack.cli.local_redis.binary import find_redis_server

HOST = "127.0.0.1"
T = TypeVar("T")

# Each pytest-xdist worker has ports of its own: one is free for a while before, and between, its uses.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_PORTS = range(15000 + _WORKER, 32000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
_ports_given: set[int] = set()


def free_port() -> int:
    """From below the range that the kernel hands out, so that no client takes it during a restart."""
    for _ in _PORTS:
        port = secrets.choice(_PORTS)
        with socket.socket() as probe:
            try:
                probe.bind((HOST, port))
            except OSError:
                continue
        if port not in _ports_given:
            _ports_given.add(port)
            return port
    raise RuntimeError("No loopback port is free.")


def wait_until(check: Callable[[], T], what: str, seconds: float = 20) -> T:
    """The first true result of `check`. A Redis error counts as not yet."""
    deadline = time.monotonic() + seconds
    last: object = None
    while time.monotonic() < deadline:
        try:
            if last := check():
                return last
        except redis.RedisError as error:
            last = error
        time.sleep(0.02)
    raise TimeoutError(f"Waited {seconds} s for {what}. Last saw: {last!r}")


@dataclass(frozen=True)
class Certificates:
    """A throwaway authority, and one certificate from it for servers and clients alike."""

    authority: Path
    certificate: Path
    key: Path

    @classmethod
    def issue(cls, directory: Path) -> "Certificates":
        files = cls(directory / "ca.pem", directory / "cert.pem", directory / "key.pem")
        authority = trustme.CA()
        issued = authority.issue_cert(HOST)
        authority.cert_pem.write_to_path(files.authority)
        issued.cert_chain_pems[0].write_to_path(files.certificate)
        issued.private_key_pem.write_to_path(files.key)
        return files

    @property
    def client_options(self) -> dict[str, str]:
        return {
            "ssl_ca_certs": str(self.authority),
            "ssl_certfile": str(self.certificate),
            "ssl_keyfile": str(self.key),
        }


class RedisProcess:
    def __init__(
        self,
        directory: Path,
        settings: list[str],
        password: str | None,
        certificates: Certificates | None,
        *,
        port: int | None = None,
        sentinel: bool = False,
        address: str = HOST,
    ) -> None:
        """It calls others from `address`, and `call` reaches it there. Others always reach it at HOST."""
        self.address = address
        self.directory = directory
        self.port = port or free_port()
        self.ports = [self.port]
        """And on a cluster, that of its bus."""
        self.paused = False
        self._flags = ["--sentinel"] if sentinel else []
        self._password = password
        self._certificates = certificates
        self._server: subprocess.Popen[bytes] | None = None
        self._watchdog: subprocess.Popen[bytes] | None = None
        lines = [*self._address_settings(sentinel), f'dir "{directory}"', *self._access_settings(), *settings]
        directory.mkdir(parents=True)
        (directory / "redis.conf").write_text("\n".join(lines) + "\n")

    @property
    def running(self) -> bool:
        return self._server is not None and self._server.poll() is None

    @property
    def answering(self) -> bool:
        return self.running and not self.paused

    def start(self) -> None:
        """Start, or start again on the same port with the same data."""
        self.launch([find_redis_server(), self.directory / "redis.conf", *self._flags])
        self.await_start()

    def launch(self, command: list[str | Path], env: dict[str, str] | None = None) -> None:
        """Run a command that becomes the server, in its folder."""
        self.kill()
        with (self.directory / "redis.log").open("ab") as log:
            self._server = subprocess.Popen(
                command, cwd=self.directory, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        # Its input ends when this process does, however that happens.
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", f"read line; kill -9 {self._server.pid}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def await_start(self, seconds: float = 20) -> None:
        wait_until(lambda: not self.running or self.call("PING"), f"Redis on port {self.port}", seconds)
        if not self.running:
            raise RuntimeError(f"Redis did not start:\n{self.log()[-2000:]}")

    def log(self) -> str:
        return (self.directory / "redis.log").read_text()

    def kill(self) -> None:
        """kill -9."""
        for process in (self._watchdog, self._server):
            if process is not None:
                process.kill()
                process.communicate()
        self._server = self._watchdog = None
        self.paused = False

    def pause(self) -> None:
        """Freeze it: connections stay open and nothing is answered."""
        self._signal(signal.SIGSTOP)
        self.paused = True

    def resume(self) -> None:
        self._signal(signal.SIGCONT)
        self.paused = False

    def call(self, *command: bytes | str | int) -> Any:
        """A raw reply, through plain redis-py so that it does not depend on the client under test."""
        options = {"host": self.address, "port": self.port, "password": self._password, "socket_timeout": 10}
        if self._certificates:
            connection = redis.SSLConnection(protocol=2, **options, **self._certificates.client_options)
        else:
            connection = redis.Connection(protocol=2, **options)
        try:
            connection.send_command(*command)
            return connection.read_response()
        finally:
            connection.disconnect()

    def info(self, section: str) -> dict[str, str]:
        lines = self.call("INFO", section).decode().splitlines()
        return dict(line.split(":", 1) for line in lines if ":" in line)

    def _signal(self, number: int) -> None:
        assert self._server is not None, "The server is not running."
        self._server.send_signal(number)

    def _address_settings(self, sentinel: bool) -> list[str]:
        if self.address == HOST:
            return [f"bind {HOST}"]
        announcing = ["sentinel announce-ip"] if sentinel else ["replica-announce-ip", "cluster-announce-ip"]
        return [
            f"bind {HOST} {self.address}",
            f"bind-source-addr {self.address}",
            # Redis 7.0 takes no other loopback address for local.
            "protected-mode no",
            *(f"{setting} {HOST}" for setting in announcing),
        ]

    def _access_settings(self) -> list[str]:
        lines = [f'requirepass "{self._password}"'] if self._password else []
        if self._certificates is None:
            return [*lines, f"port {self.port}"]
        return [
            *lines,
            "port 0",
            f"tls-port {self.port}",
            f'tls-ca-cert-file "{self._certificates.authority}"',
            f'tls-cert-file "{self._certificates.certificate}"',
            f'tls-key-file "{self._certificates.key}"',
            "tls-replication yes",
            "tls-cluster yes",
        ]
