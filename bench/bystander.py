"""One player's latency while another client of the same worker does each thing that is limited.

The other client runs in a process of its own, as fast as it is answered, and heeds no refusal.
"""

import json
import multiprocessing
import os
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import cycle
from statistics import median

from bench import rig
from bench.load import PATIENCE_SECONDS, Script, drive, request
from bench.players import Caller, next_move, solo_players
from bench.report import Figure
from bench.streams import Api

TURNS = 3
SECONDS = 2
HEAD_START_SECONDS = 0.5
LONGEST_SECONDS = 30
"""The other client stops by itself, should nothing stop it."""
MOST_TIMES = 10
CONNECTIONS = 200
STREAMS = 500


class Pest:
    """A player with a new token, seated alone at a table."""

    def __init__(self, service: rig.Service) -> None:
        self._port, player = service.port, f"pest-{os.urandom(4).hex()}"
        with closing(Api(service.port, service.key)) as api:
            self._caller = Caller(api.post(f"players/{player}/tokens")["token"])
            self._headers = self._caller.headers
            self._table = api.post("tables", ruleset="classic", bank="house")["id"]
            api.post(f"tables/{self._table}/join", player)

    def pipelines(self) -> None:
        """Pipelined health checks"""
        batch = request("GET", "/healthz") * 500
        with self._connect() as connection, connection.makefile("rb") as answers:
            for _ in _for_a_while():
                connection.sendall(batch)
                for _ in range(500):
                    while not answers.readline().startswith(b"{"):
                        pass

    def sends_chunks(self) -> None:
        """Endless one-byte chunks"""
        with self._connect() as connection, suppress(OSError):
            connection.sendall(b"POST /v1/demo/guests HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n")
            for _ in _for_a_while():
                connection.sendall(b"1\r\n \r\n" * 10_000)

    def repeats_keys(self) -> None:
        """64 KiB of repeated keys"""
        body = f'{{"{"k" * 100}":' * 30 + "[" + ",".join(['{"":1,"":1}'] * 5000) + "]" + "}" * 30
        self._repeat(request("POST", "/v1/demo/guests", body=body))

    def invents_fields(self) -> None:
        """64 KiB of unknown fields"""
        self._repeat(request("POST", "/v1/demo/guests", body=json.dumps(dict.fromkeys(range(5900), 1))))

    def opens_streams(self) -> None:
        """500 streams, and renames for them to tell"""
        self._follow_and_rename("stream")

    def polls(self) -> None:
        """500 long polls, and renames"""
        self._follow_and_rename("events?after=1&wait=30")

    def crowds(self) -> None:
        """One token's requests on 200 connections"""
        self._repeat(request("GET", "/v1/me", self._headers), connections=CONNECTIONS)

    def creates_tables(self) -> None:
        """New tables"""
        self._repeat(request("POST", "/v1/tables", self._headers))

    def opens_empty_rounds(self) -> None:
        """Rounds that end with no bet"""
        self._repeat(request("POST", "/v1/rounds", self._headers, f'{{"table":"{self._table}","deal":true}}'))

    def changes_bets(self) -> None:
        """Changes of bet"""

        def script() -> Script:
            round = yield from self._caller.post("rounds", f'{{"table":"{self._table}"}}')
            bet = partial(request, "POST", f"/v1/rounds/{round['id']}/bet", self._headers)
            for amount in cycle((100, 200)):
                _answer = yield bet(f'{{"amount":{amount}}}')

        drive(self._port, [script()], LONGEST_SECONDS)

    def asks_for_hints(self) -> None:
        """A hint for every hand"""

        def script() -> Script:
            while True:
                round = yield from self._caller.post("rounds", '{"amount":100,"deal":true}')
                while round["ended_at"] is None:
                    _answer = yield request("GET", f"/v1/rounds/{round['id']}/hint", self._headers)
                    round = yield from self._caller.post(*next_move(round))

        drive(self._port, [script()], LONGEST_SECONDS)

    def _follow_and_rename(self, path: str) -> None:
        with ExitStack() as followers:
            for _ in range(STREAMS):
                follower = followers.enter_context(self._connect())
                follower.sendall(request("GET", f"/v1/tables/{self._table}/{path}", self._headers))
            join = partial(request, "POST", f"/v1/tables/{self._table}/join", self._headers)
            self._repeat(join('{"display_name":"A"}'), join('{"display_name":"B"}'))

    def _connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self._port), timeout=PATIENCE_SECONDS)

    def _repeat(self, *requests: bytes, connections: int = 1) -> None:
        def script() -> Script:
            for each in cycle(requests):
                _answer = yield each

        drive(self._port, [script() for _ in range(connections)], LONGEST_SECONDS)


NUISANCES = (
    Pest.pipelines,
    Pest.sends_chunks,
    Pest.repeats_keys,
    Pest.invents_fields,
    Pest.opens_streams,
    Pest.polls,
    Pest.crowds,
    Pest.creates_tables,
    Pest.opens_empty_rounds,
    Pest.changes_bets,
    Pest.asks_for_hints,
)


def bystander() -> Iterator[Figure]:
    """A player's p99 while another client does each limited thing, against their p99 undisturbed."""
    with rig.service() as service:

        def p99() -> float:
            return drive(service.port, solo_players(service.key, connections=1), SECONDS).p99

        p99()
        for nuisance in NUISANCES:
            turns = []
            for _ in range(TURNS):
                calm = p99()
                with _meanwhile(partial(nuisance, Pest(service))):
                    # Connections are accepted in order, so this waits out the burst of the other's.
                    drive(service.port, solo_players(service.key, connections=1), HEAD_START_SECONDS)
                    turns.append((calm, p99()))
            times = median(disturbed / calm for calm, disturbed in turns)
            value = f"{times:.1f} times ({median(disturbed for _, disturbed in turns) * 1000:.1f} ms)"
            yield Figure(str(nuisance.__doc__), value, str(MOST_TIMES), times <= MOST_TIMES)


@contextmanager
def _meanwhile(nuisance: Callable[[], None]) -> Iterator[None]:
    process = multiprocessing.get_context("fork").Process(target=nuisance, daemon=True)
    process.start()
    try:
        time.sleep(HEAD_START_SECONDS)
        yield
        if not process.is_alive():
            raise RuntimeError("The other client stopped before the measurement did.")
    finally:
        process.terminate()
        process.join()
    # Whatever it left in the worker's buffers must not disturb the next calm turn.
    time.sleep(HEAD_START_SECONDS)


def _for_a_while() -> Iterator[None]:
    give_up_at = time.monotonic() + LONGEST_SECONDS
    while time.monotonic() < give_up_at:
        yield
