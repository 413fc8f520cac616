"""The servers under test, all on one core, with the load on another."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from blackjack.redis_client import Redis
from blackjack.store.registry.api_keys import ApiKeys
from tests.support.redis_servers import Standalone
from tests.support.server import BLACKJACK, Server, children_of, clean_environment

OPERATOR = "bench"
_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = _CORES[0], _CORES[-1]


class Service(NamedTuple):
    port: int
    key: str
    redis: Redis
    worker_pid: int
    redis_pid: int
    archiver_pid: int | None

    def info(self, section: str) -> dict[str, str]:
        (text,) = self.redis.each_primary("INFO", section)
        return dict(re.findall(r"^(\w+):(.*?)\r$", text.decode(), re.MULTILINE))

    def used_bytes(self) -> int:
        info = self.info("memory")
        return int(info["used_memory"]) - int(info["mem_clients_normal"]) - int(info["mem_aof_buffer"])

    def drop_receipts(self) -> None:
        """Deletes the receipts that are not stored in a round."""
        for pattern in ("*:receipt:*", "*:receipts:*"):
            (names,) = self.redis.each_primary("KEYS", pattern)
            self.redis.gather([("DEL", name) for name in names])


@contextmanager
def _on_server_core() -> Iterator[None]:
    """Processes started meanwhile inherit it."""
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {LOAD_CORE})


@contextmanager
def service(
    appendfsync: str = "everysec",
    env: Mapping[str, str] | None = None,
    live: bool = False,
    prepare: Callable[[Redis], None] | None = None,
    code: Path | None = None,
) -> Iterator[Service]:
    """One worker with its default settings, so with logs and metrics, and a Redis of its own.

    `prepare` has that Redis before the server starts. `code` is a folder with another version of the
    `blackjack` package, to serve in place of this one.
    """
    if code:
        env = {**(env or {}), "PYTHONPATH": str(code)}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="blackjack-bench-")))
        with _on_server_core():
            setup = stack.enter_context(Standalone(folder, appendfsync=appendfsync))
        redis = Redis(setup.url, timeout_seconds=30)
        stack.callback(redis.close)
        if prepare:
            prepare(redis)
        with _on_server_core():
            server = stack.enter_context(Server(setup.url, workers=1, env=env))
        redis_pid = int(setup.primary().info("server")["process_id"])
        key = _key_made_by(code, setup.url, live) if code else ApiKeys(redis).create(OPERATOR, live=live)
        yield Service(server.port, key, redis, server.worker_pids()[0], redis_pid, server.archiver_pid())


def _key_made_by(code: Path, redis_url: str, live: bool) -> str:
    """Creates an API key with another version's code, which could not read a key that this one stored."""
    command = [*BLACKJACK, "keys", "create", f"--operator={OPERATOR}", *(["--live"] if live else [])]
    env = clean_environment({"PYTHONPATH": str(code), "REDIS_URL": redis_url})
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout.strip()


class BareRoute(NamedTuple):
    port: int
    worker_pid: int


@contextmanager
def bare_route() -> Iterator[BareRoute]:
    with _on_server_core():
        process = subprocess.Popen([sys.executable, "-m", "bench.bare"], stdout=subprocess.PIPE)
    with process:
        try:
            assert process.stdout
            port = int(process.stdout.readline())
            yield BareRoute(port, *children_of(process.pid))
        finally:
            process.terminate()


def cpu_seconds(pid: int) -> float:
    """Of all its threads."""
    times = (int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat"))
    return sum(times) / 1e9


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
