"""What idle event streams cost one worker, and how it serves moves meanwhile.

Every stream has a player and a token of its own. Memory is the growth of the worker's resident set, so it
leaves out the kernel's socket buffers.
"""

import json
import os
import selectors
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from typing import Any

from bench import rig
from bench.load import PATIENCE_SECONDS, request
from bench.report import Figure, latency_figure
from blackjack.server.options import SPARE_FILES, raise_open_files_limit

STREAMS = 10_000
A_TABLE = 7
MOVES = 500
IDLE_SECONDS = 15
"""One heartbeat's."""
TABLE_FRAME = b"event: table\n"


class Api:
    def __init__(self, port: int, key: str) -> None:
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
        for token in self.tokens:
            stream = sockets.enter_context(socket.create_connection(("127.0.0.1", port)))
            stream.sendall(
                request("GET", f"/v1/tables/{self.id}/stream", f"Authorization: Bearer {token}\r\n")
            )
            self.streams.append(stream)
        wait_for_table(self.streams)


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


def streams() -> Iterator[Figure]:
    """10,000 idle event streams on one worker, seven to a table."""
    if raise_open_files_limit() < STREAMS + SPARE_FILES:
        raise RuntimeError(f"This needs {STREAMS + SPARE_FILES} open files. Raise `ulimit -Hn`.")
    with ExitStack() as stack:
        service = stack.enter_context(rig.service())
        worker, players = service.worker_pid, [f"player-{number}" for number in range(STREAMS)]
        with closing(Api(service.port, service.key)) as api:
            tables = [Table(api, players[start : start + A_TABLE]) for start in range(0, STREAMS, A_TABLE)]

        before_bytes = rig.resident_bytes(worker)
        for table in tables:
            table.open_streams(service.port, stack)
        before_seconds = rig.cpu_seconds(worker)
        time.sleep(IDLE_SECONDS)
        idle_cpu = (rig.cpu_seconds(worker) - before_seconds) / IDLE_SECONDS

        answered, delays = [], []
        api = stack.enter_context(closing(Api(service.port, service.key)))
        for table in tables[:MOVES]:
            sent_at = time.perf_counter()
            api.post(f"rounds/{table.round}/bet", table.bettor, amount=200)
            answered.append(time.perf_counter() - sent_at)
            wait_for_table(table.streams)
            delays.append(time.perf_counter() - sent_at)
        kib = (rig.resident_bytes(worker) - before_bytes) / 1024 / STREAMS
    yield Figure("Worker memory an idle stream", f"{kib:.1f} KiB", "32", kib <= 32)
    yield Figure("Heartbeats and background jobs", f"{idle_cpu:.1%} of a core")
    yield latency_figure("A move meanwhile", answered)
    yield latency_figure("Its event, on the last of its table's streams", delays)
