"""Holding back a batch's replies until replicas have everything that its scripts wrote or saw.

WAIT covers only its own connection's writes. A resent script that finds its work done writes nothing, so
WAIT alone would confirm an earlier write that no replica has. A small write after the scripts, the
fence, moves the connection to the end of the replication stream.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from blackjack.redis_client.link import Link, ReplyLost, Unavailable, Unconfirmed, pack
from blackjack.redis_client.replica_count import ReplicaCount, checked
from blackjack.redis_client.submission import Submission

Fence = tuple[bytes, ...]
_MOST_WAITS = 4

# A script, because a full server refuses a plain SET, and what only reads must go on there.
_FENCE = "#!lua flags=allow-oom\nreturn redis.call('SET', KEYS[1], '', 'PX', 60000)"


def fence_beside(key: str, suffix: str = "") -> bytes:
    """A write in the key's hash slot, under the same prefix where the key has a hash tag."""
    opening = key.find("{")
    closing = key.find("}", opening + 1)
    prefix = key[: closing + 1] if 0 <= opening < closing - 1 else f"{{{key}}}"
    return pack(("EVAL", _FENCE, 1, f"{prefix}:replica-wait{suffix}"))


def fence_ahead_of_move(key: str) -> bytes:
    """For the node that a slot is moving to. MIGRATE fails if it meets a name there that it is bringing."""
    return fence_beside(key, f":{os.urandom(8).hex()}")


class FixedCount:
    """The number that was set, in place of a `ReplicaCount`."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.may_have_replicas = number > 0

    def questions(self) -> list[bytes]:
        return []

    def update(self, link: Link, replies: list[Any]) -> None:
        """A number that was set never rises."""

    def drop_gone(self, link: Link) -> None:
        """A number that was set never falls, so play stops until the replicas are back."""


@dataclass(frozen=True)
class ReplicaWait:
    """For one primary."""

    replicas: ReplicaCount | FixedCount
    timeout_ms: int

    def exchange(self, link: Link, batch: Sequence[Submission]) -> list[Any]:
        fences = list({submission.fence for submission in batch})
        count = sum(submission.count for submission in batch)
        replies = self._send(link, fences, b"".join([submission.packed for submission in batch]), count)
        results = replies[:count]
        try:
            self._confirm(link, fences, replies[count:])
        except ReplyLost:
            raise
        except Unavailable as error:
            message = f"Redis at {link.node} could not confirm the write: {str(error).rstrip('.')}."
            # A refusal acknowledges nothing, and may be one that is safe to retry.
            return [reply if isinstance(reply, Exception) else Unconfirmed(message) for reply in results]
        return results

    def _send(self, link: Link, fences: list[Fence], scripts: bytes = b"", count: int = 0) -> list[Any]:
        """Sends the scripts, a wait for the replicas that count now, and the count's questions."""
        tail = []
        if self.replicas.number:
            tail += [command for fence in fences for command in fence]
            tail.append(pack(("WAIT", self.replicas.number, self.timeout_ms)))
        tail += self.replicas.questions()
        packed = b"".join([scripts, *tail])
        return link.exchange(packed, count + len(tail), extra_seconds=self.timeout_ms / 1000)

    def _confirm(self, link: Link, fences: list[Fence], replies: list[Any]) -> None:
        """Raises Unavailable unless every replica that counts has the batch. A new count is a new wait."""
        for _ in range(_MOST_WAITS):
            asked = self.replicas.number
            confirmed, answers = _confirmed(link, fences, replies) if asked else (0, replies)
            self.replicas.update(link, answers)
            if confirmed >= self.replicas.number:
                return
            if self.replicas.number == asked:
                self.replicas.drop_gone(link)
            if self.replicas.number == asked:
                raise Unavailable(f"{confirmed} of {asked} replicas had it after {self.timeout_ms} ms")
            replies = self._send(link, fences)
        raise Unavailable("its replicas keep changing")


def _confirmed(link: Link, fences: list[Fence], replies: list[Any]) -> tuple[int, list[Any]]:
    """How many replicas answered the WAIT, and the replies that came after it."""
    writes, position = [], 0
    for fence in fences:
        position += len(fence)
        writes.append(replies[position - 1])
    # One fence is enough, since each comes after all the scripts.
    if b"OK" not in writes:
        if str(writes[0]).startswith("READONLY "):
            # The same address may lead to the new primary by now.
            link.close()
        raise Unavailable(str(writes[0]))
    return checked([replies[position]])[0], replies[position + 1 :]
