"""Makes signing secrets, and signs calls to operators as Standard Webhooks 1.0 specifies.

A signature is one HMAC, so it is written here. The tests check it against the `standardwebhooks` library.
"""

import base64
import hmac
import secrets

import msgspec

PREFIX = "whsec_"
OVERLAP_MS = 24 * 60 * 60 * 1000
MOST_RETIRED = 4
"""More than one, so that repeating a rotation with no Idempotency-Key does not cut off the receiver."""


class Secrets(msgspec.Struct, frozen=True, array_like=True):
    """What signs the calls to one endpoint. It is stored by position."""

    current: str
    retired: tuple[tuple[str, int], ...] = ()
    """Earlier secrets, newest first, each with the time at which it stops signing."""

    def __repr__(self) -> str:
        return "Secrets(…)"

    @classmethod
    def new(cls) -> "Secrets":
        return cls(PREFIX + base64.b64encode(secrets.token_bytes(32)).decode())

    def rotated(self, now_ms: int) -> "Secrets":
        retired = ((self.current, now_ms + OVERLAP_MS), *self._overlapping(now_ms))
        return Secrets(Secrets.new().current, retired[:MOST_RETIRED])

    def headers(self, id: str, body: bytes, now_ms: int) -> dict[str, str]:
        timestamp = str(now_ms // 1000)
        signed = f"{id}.{timestamp}.".encode() + body
        signing = [self.current, *(secret for secret, _ in self._overlapping(now_ms))]
        signatures = " ".join(_signature(secret, signed) for secret in signing)
        return {"webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": signatures}

    def _overlapping(self, now_ms: int) -> list[tuple[str, int]]:
        return [(secret, until) for secret, until in self.retired if now_ms < until]


def _signature(secret: str, signed: bytes) -> str:
    key = base64.b64decode(secret.removeprefix(PREFIX))
    return "v1," + base64.b64encode(hmac.digest(key, signed, "sha256")).decode()
