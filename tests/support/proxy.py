"""A loopback TCP proxy in front of a test's Redis, to count round trips and to lose replies.

with Proxy(server.port) as proxy:
    redis = Redis(server.url_through(proxy.port))
    proxy.drop_reply_to(b"EVALSHA")
"""

import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from tests.support.redis_process import HOST


@dataclass(eq=False)
class _Pair:
    client: socket.socket
    server: socket.socket
    awaiting_reply: bool = False
    doomed: bool = False
    silenced: bool = False

    def cut(self) -> None:
        for end in (self.client, self.server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class Proxy:
    """Reads plain text, so matching and counting mean little under TLS."""

    def __init__(self, target_port: int) -> None:
        self.target_port = target_port
        # A round trip is all that a connection sends before the next reply.
        self.round_trips = 0
        self.connections = 0
        self.dropped_replies = 0
        self._listener = socket.create_server((HOST, 0))
        self.port: int = self._listener.getsockname()[1]
        self._pairs: set[_Pair] = set()
        self._drop_after: bytes | None = None
        self._lock = threading.Lock()
        self._flowing = threading.Event()
        self._flowing.set()
        self._stopped = False
        self._acceptor = threading.Thread(target=self._accept, daemon=True)

    def start(self) -> Self:
        self._acceptor.start()
        return self

    def stop(self) -> None:
        if self._stopped:
            return
        self._stopped = True
        # Closing a socket does not wake a thread that is accepting on it.
        socket.create_connection((HOST, self.port)).close()
        self._acceptor.join()
        self._listener.close()
        self.cut()
        self.resume()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def drop_reply_to(self, needle: bytes) -> None:
        """Let the next command with these bytes run, and cut its connection in place of the reply."""
        self._drop_after = needle

    def stall(self) -> None:
        """Hold all traffic, on new connections too, until `resume`."""
        self._flowing.clear()

    def resume(self) -> None:
        self._flowing.set()

    def silence(self) -> None:
        """Swallow all traffic on the connections open now, as a firewall that forgot them would."""
        for pair in self._pairs.copy():
            pair.silenced = True

    def cut(self) -> None:
        """Close the connections open now."""
        for pair in self._pairs.copy():
            pair.cut()

    def _accept(self) -> None:
        while True:
            client, _ = self._listener.accept()
            if self._stopped:
                client.close()
                return
            threading.Thread(target=self._carry, args=(client,), daemon=True).start()

    def _carry(self, client: socket.socket) -> None:
        with client, suppress(OSError), socket.create_connection((HOST, self.target_port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            pair = _Pair(client, server)
            with self._lock:
                self.connections += 1
                self._pairs.add(pair)
            replies = threading.Thread(target=self._carry_replies, args=(pair,), daemon=True)
            replies.start()
            self._carry_commands(pair)
            replies.join()
            self._pairs.discard(pair)

    def _carry_commands(self, pair: _Pair) -> None:
        with suppress(OSError):
            while data := pair.client.recv(1 << 20):
                with self._lock:
                    self.round_trips += not pair.awaiting_reply
                    pair.awaiting_reply = True
                    if self._drop_after is not None and self._drop_after in data:
                        self._drop_after, pair.doomed = None, True
                self._flowing.wait()
                if not pair.silenced:
                    pair.server.sendall(data)
        pair.cut()

    def _carry_replies(self, pair: _Pair) -> None:
        with suppress(OSError):
            while data := pair.server.recv(1 << 20):
                self._flowing.wait()
                if pair.doomed:
                    self.dropped_replies += 1
                    break
                pair.awaiting_reply = False
                if not pair.silenced:
                    pair.client.sendall(data)
        pair.cut()
