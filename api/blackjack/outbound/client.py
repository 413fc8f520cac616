"""The HTTP client that sends signed calls to an operator's servers."""

import http.client
import logging
import math
import ssl
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection

from blackjack.outbound.headers import NO_HEADERS, SecretHeaders
from blackjack.outbound.line import Call, CallFailed, current_call, dial
from blackjack.outbound.signing import Secrets
from blackjack.settings import Network

__all__ = ["CallFailed", "Client", "Reply"]

LONGEST_BODY = 64 * 1024
MOST_HOSTS_KEPT = 256
MOST_IDLE_FOR_A_HOST = 64
IDLE_SECONDS = 4
"""Many servers close an idle connection after 5 s, and a call sent just then would be lost."""

_HEADERS = {"Content-Type": "application/json", "User-Agent": "blackjack-service"}

# Its warnings quote the URL, whose path may be a secret, and whatever the server sent.
logging.getLogger("urllib3.connection").setLevel(logging.ERROR)
logging.getLogger("urllib3.connectionpool").setLevel(logging.ERROR)


class Reply(NamedTuple):
    status: int
    body: bytes
    """Empty if it was longer than `LONGEST_BODY`."""
    retry_after_ms: int = 0
    """The wait that its `Retry-After` asks for. It is 0 if that header is absent or malformed."""


class Client:
    """For the threads or greenlets of one process. It follows no redirect, and sends nothing twice."""

    def __init__(self, allowed: Sequence[Network]) -> None:
        self._allowed = allowed
        self._pools = urllib3.PoolManager(MOST_HOSTS_KEPT, maxsize=MOST_IDLE_FOR_A_HOST, retries=False)
        self._pools.pool_classes_by_scheme = {"http": _PlainPool, "https": _SecurePool}

    def post(
        self,
        url: str,
        body: bytes,
        *,
        id: str,
        secrets: Secrets,
        timeout_seconds: float,
        headers: SecretHeaders = NO_HEADERS,
    ) -> Reply:
        """Raises `CallFailed` unless a whole reply comes in time, counted from before the name's lookup."""
        all_headers = dict(headers.pairs) | _HEADERS | secrets.headers(id, body, time.time_ns() // 1_000_000)
        token = current_call.set(Call(self._allowed, time.monotonic() + timeout_seconds))
        try:
            return self._exchange(url, body, all_headers)
        # A chunk of negative length is a ValueError.
        except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            raise CallFailed(_in_words(error, timeout_seconds)) from None
        finally:
            current_call.reset(token)

    def close(self) -> None:
        self._pools.clear()

    def _exchange(self, url: str, body: bytes, headers: dict[str, str]) -> Reply:
        response = self._pools.urlopen(
            "POST",
            url,
            body=body,
            headers=headers,
            redirect=False,
            preload_content=False,
            decode_content=False,
        )
        try:
            content = b""
            while len(content) <= LONGEST_BODY and (part := response.read(LONGEST_BODY + 1)):
                content += part
            return Reply(
                response.status, content if len(content) <= LONGEST_BODY else b"", _retry_after_ms(response)
            )
        finally:
            # A connection whose reply was read to the end is back in the pool already.
            response.close()
            response.release_conn()


def _retry_after_ms(response: urllib3.BaseHTTPResponse) -> int:
    """The header holds either seconds or a date."""
    try:
        return math.ceil(1000 * (urllib3.Retry().get_retry_after(response) or 0))
    except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return 0


def _in_words(error: BaseException, timeout_seconds: float) -> str:
    """Never the error's own text, which may quote the URL or the reply."""
    cause = next((each for each in error.args if isinstance(each, Exception)), error)
    if isinstance(cause, TimeoutError | urllib3.exceptions.TimeoutError):
        return f"No reply within {timeout_seconds:.3g} s."
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"The certificate is not trusted: {cause.verify_message.removesuffix('.')}."
    if isinstance(cause, ssl.SSLError):
        return "TLS failed. Does that port speak HTTPS?"
    if isinstance(cause, OSError):
        return f"{cause.strerror or 'The connection was closed with no reply'}."
    return "The reply was cut short, or was not HTTP."


class _FinalResponse(http.client.HTTPResponse):
    """The library passes over no interim reply but 100, and would leave the true one for the next call."""

    def begin(self) -> None:
        super().begin()
        while self.status < 200:
            self.headers = None  # type: ignore[assignment]
            super().begin()


class _Plain(HTTPConnection):
    response_class = _FinalResponse
    sock: Any

    def connect(self) -> None:
        try:
            self.sock = dial(self.host, self.port, tls=False)
        except OSError as error:
            # urllib3 would take a reset for an early reply, and go on to read it with no socket.
            raise urllib3.exceptions.ProtocolError("It could not connect.", error) from None

    @property
    def is_connected(self) -> bool:
        return super().is_connected and time.monotonic() - self.sock.used_at < IDLE_SECONDS


class _Secure(_Plain, HTTPSConnection):
    def connect(self) -> None:
        self.sock = dial(self.host, self.port, tls=True)
        self.is_verified = True


class _PlainPool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Plain


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _Secure
