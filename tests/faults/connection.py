"""A keep-alive HTTP client that resends a request, under its key, until the service gives a verdict."""

import asyncio
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import msgspec

PATIENCE_SECONDS = 180
ANSWER_SECONDS = 30
LONGEST_PAUSE_SECONDS = 0.25

_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
_keys = count(1)


@dataclass
class Gate:
    """How the operator shuts its clients out while Redis is rebuilt."""

    is_open: bool = True
    times_shut: int = 0

    def shut(self):
        self.times_shut += 1
        self.is_open = False

    def open(self):
        self.is_open = True


@dataclass
class Network:
    """What all the clients of one run share."""

    port: int
    keeps_keys: bool = True
    """False makes careless clients, which resend under a new key."""
    gate: Gate = field(default_factory=Gate)
    under_way: int = 0
    """Requests that have been sent, and not yet answered."""
    replies_to_drop: int = 0
    seen: Counter = field(default_factory=Counter)


class Connection:
    """One caller, with one request at a time."""

    def __init__(self, network, secret, player=None):
        """`secret` is a key, or the player's own token."""
        self.player = player
        self.rebuilds_met = 0
        """By its last request. A key need not outlast a rebuild, so each may have carried it out again."""
        self._network = network
        self._reader = self._writer = None
        self.sign_in(secret)

    def sign_in(self, secret):
        self._headers = f"Host: test\r\nAuthorization: Bearer {secret}\r\n"
        self._headers += f"Player-Id: {self.player}\r\n" if self.player and secret.startswith("sk_") else ""

    async def get(self, path):
        return await self._insist("GET", path, b"")

    async def read(self, path):
        status, body = await self.get(path)
        assert status == 200, (path, body)
        return body

    async def post(self, path, /, **body):
        return await self.send("POST", path, body)

    async def send(self, method, path, body):
        return await self._insist(method, path, b"" if method == "DELETE" else msgspec.json.encode(body))

    def close(self):
        if self._writer:
            self._writer.transport.abort()
        self._reader = self._writer = None

    async def _insist(self, method, path, data):
        network, key = self._network, next(_keys)
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        pause, gate, first_sent_in = 0.01, network.gate, None
        while True:
            while not gate.is_open:
                await asyncio.sleep(0.05)
                give_up_at = time.monotonic() + PATIENCE_SECONDS
            sent_in = gate.times_shut
            first_sent_in = sent_in if first_sent_in is None else first_sent_in
            self.rebuilds_met = sent_in - first_sent_in
            head = f"{method} /v1/{path} HTTP/1.1\r\n{self._headers}"
            if data:
                key = key if network.keeps_keys else next(_keys)
                head += f"Idempotency-Key: {key}\r\nContent-Length: {len(data)}\r\n"
            network.under_way += 1
            try:
                async with asyncio.timeout(ANSWER_SECONDS):
                    status, body = await self._exchange(f"{head}\r\n".encode() + data)
            except (OSError, EOFError) as error:
                self.close()
                status, body = "no answer", error
            finally:
                network.under_way -= 1
            if status == 401 and gate.times_shut > sent_in:
                status = "shut out"
            if data and status in (200, 201) and network.replies_to_drop > 0:
                network.replies_to_drop -= 1
                self.close()
                status = "dropped"
            network.seen[status] += 1
            if isinstance(status, int) and status < 500 and status != 429:
                return status, msgspec.json.decode(body)
            if time.monotonic() > give_up_at:
                raise TimeoutError(f"{method} {path} had no verdict in {PATIENCE_SECONDS} s: {body!r}")
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    async def _exchange(self, request):
        if self._writer is None:
            self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self._network.port)
        self._writer.write(request)
        head = await self._reader.readuntil(b"\r\n\r\n")
        body = await self._reader.readexactly(int(_LENGTH.search(head)[1]))
        self._network.seen["replayed"] += b"Idempotent-Replayed: true" in head
        return int(head[9:12]), body
