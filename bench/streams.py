"""What idle event streams cost one worker, and how it serves moves meanwhile: `python -m bench.streams`.

Every stream has a player and a token of its own. Memory is the growth of the worker's resident set, so it
leaves out the kernel's socket buffers. It needs Linux, for /proc.
"""

import argparse
import json
import os
import selectors
import socket
import tempfile
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from blackjack.cli.server.options import SPARE_FILES, raise_open_files_limit
from blackjack.store.api_keys import ApiKeys
from blackjack.store.client import Redis
from tests.support.redis_servers import Standalone
from tests.support.server import Server

TARGET_KIB = 20
OPENED_AT_ONCE = 50
PATIENCE_SECONDS = 60
TABLE_FRAME = b"event: table\n"


class Figures(NamedTuple):
    streams: int
    tables: int
    kib_a_stream: float
    """After the idle spell and the moves."""
    idle_cpu_percent: float
    """Of one core: heartbeats, and the worker's other chores."""
    move_ms_median: float
    """From sending a bet to having its response."""
    move_ms_worst: float
    told_ms_median: float
    """From sending a bet until the last stream at its table has it."""
    told_ms_worst: float


class Api:
    def __init__(self, port: int, key: str) -> None:
        self.port = port
        self._key = key
        self._connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)

    def post(self, path: str, as_player: str | None = None, **body: Any) -> Any:
        headers = {"Authorization": f"Bearer {self._key}"} | ({"Player-Id": as_player} if as_player else {})
        self._connection.request("POST", f"/v1/{path}", json.dumps(body).encode(), headers)
        response = self._connection.getresponse()
        answer = json.load(response)
        if response.status >= 300:
            raise RuntimeError(f"{path}: {answer}")
        return answer

    def close(self) -> None:
        self._connection.close()


class Table:
    """Two of its followers are seated, with a round that takes bets for a day."""

    def __init__(self, api: Api, players: list[str]) -> None:
        self.id = api.post("tables", seats=7, bet_seconds=86_400)["id"]
        self.tokens = [api.post(f"players/{player}/tokens")["token"] for player in players]
        self.streams: list[socket.socket] = []
        banker, self.bettor = [*players, "stand-in"][:2]
        for player in (banker, self.bettor):
            api.post(f"tables/{self.id}/join", player, display_name=player)
        self.round = api.post("rounds", self.bettor, table=self.id, amount=100)["id"]

    def open_streams(self, port: int, sockets: ExitStack) -> None:
        for start in range(0, len(self.tokens), OPENED_AT_ONCE):
            opened = []
            for token in self.tokens[start : start + OPENED_AT_ONCE]:
                stream = sockets.enter_context(socket.create_connection(("127.0.0.1", port)))
                stream.sendall(
                    f"GET /v1/tables/{self.id}/stream HTTP/1.1\r\nHost: localhost\r\n"
                    f"Accept: text/event-stream\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
                )
                opened.append(stream)
            wait_for_table(opened)
            self.streams += opened


def wait_for_table(streams: list[socket.socket]) -> None:
    """Until each has been sent the table once more."""
    with selectors.DefaultSelector() as selector:
        for stream in streams:
            selector.register(stream, selectors.EVENT_READ, bytearray())
        while selector.get_map():
            ready = selector.select(PATIENCE_SECONDS)
            if not ready:
                raise RuntimeError("A stream fell silent.")
            for key, _ in ready:
                data = os.read(key.fd, 65_536)
                if not data:
                    raise RuntimeError(f"A stream ended: {bytes(key.data)!r}")
                key.data.extend(data)
                if TABLE_FRAME in key.data:
                    selector.unregister(key.fileobj)


def resident_kib(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(streams: int = 10_000, a_table: int = 7, moves: int = 50, idle_seconds: float = 15) -> Figures:
    """Starts a Redis and a one-worker server of its own. The default idle spell is one heartbeat's."""
    if raise_open_files_limit() < streams + SPARE_FILES:
        raise RuntimeError(f"This needs {streams + SPARE_FILES} open files. Raise `ulimit -Hn`.")
    with ExitStack() as stack:
        store = stack.enter_context(Standalone(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        server = stack.enter_context(Server(store.url, workers=1))
        (worker,) = server.worker_pids()
        with closing(Redis(store.url)) as redis:
            key = ApiKeys(redis).create("bench", live=False)
        players = [f"player-{number}" for number in range(streams)]
        with closing(Api(server.port, key)) as api:
            tables = [Table(api, players[start : start + a_table]) for start in range(0, streams, a_table)]

        before_kib = resident_kib(worker)
        for table in tables:
            table.open_streams(server.port, stack)
        before_seconds = cpu_seconds(worker)
        time.sleep(idle_seconds)
        idle_cpu = (cpu_seconds(worker) - before_seconds) / idle_seconds

        answered, told = [], []
        api = stack.enter_context(closing(Api(server.port, key)))
        for move in range(moves):
            table, sent_at = tables[move % len(tables)], time.perf_counter()
            api.post(f"rounds/{table.round}/bet", table.bettor, amount=200 + 100 * (move % 100))
            answered.append(1000 * (time.perf_counter() - sent_at))
            wait_for_table(table.streams)
            told.append(1000 * (time.perf_counter() - sent_at))
        kib = (resident_kib(worker) - before_kib) / streams
    times = (median(answered), max(answered), median(told), max(told))
    return Figures(streams, len(tables), kib, 100 * idle_cpu, *times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=int, default=10_000)
    parser.add_argument("--a-table", type=int, nargs="+", default=[7, 1000], help="streams at each table")
    options = parser.parse_args()
    for a_table in options.a_table:
        figures = measure(options.streams, a_table)
        print(
            f"{figures.streams} streams at {figures.tables} tables\n"
            f"  memory              {figures.kib_a_stream:.1f} KiB each (target: {TARGET_KIB} or less)\n"
            f"  idle                {figures.idle_cpu_percent:.1f}% of a core\n"
            f"  a move is answered  {figures.move_ms_median:.1f} ms, at worst {figures.move_ms_worst:.1f}\n"
            f"  its table is told   {figures.told_ms_median:.1f} ms, at worst {figures.told_ms_worst:.1f}"
        )


if __name__ == "__main__":
    main()
