"""Runs a script once for several callers whose commands are in the same batch.

Much of what a small script costs Redis is the same for every caller: starting it, and fetching what they all
need. Batches grow when the worker or Redis is busy, so the saving comes when it matters. No caller ever waits
for others to join it.

Such a script gets each caller's keys in turn. Its arguments are the shared ones, then each caller's own, and
last the number of keys and of own arguments that each caller has, as in `3,0 4,0`. It returns a list: first
what is common to all, and then a part for each caller, which may be an error. It must not fail as a whole
once it has written.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

from redis.exceptions import ResponseError

from blackjack.redis_client.link import Command, error_reply, pack
from blackjack.redis_client.submission import Submission, new_handoff

MOST_CALLERS = 32
"""Redis does nothing else while a script runs, so one must not run for long."""
MOST_VALUES = 500
"""A call with more keys and arguments than this runs alone, since Lua can copy only so many at once."""


class MustRunAlone(Exception):
    """The script could not be sent, or failed as a whole. Another caller's keys may have been the cause."""


class ScriptCall:
    """One caller's run of a script. It can be combined with those that have the same shared arguments."""

    __slots__ = ("args", "fence", "group", "keys", "replies", "sha", "shared")

    def __init__(
        self,
        sha: bytes,
        shared: Command,
        keys: Sequence[str],
        args: Sequence[bytes | str | int],
        fence: tuple[bytes, ...],
    ) -> None:
        self.sha, self.shared, self.keys, self.args, self.fence = sha, shared, keys, args, fence
        self.group: object = (sha, shared) if len(keys) + len(args) <= MOST_VALUES else object()
        self.replies = new_handoff()
        """Gets the common part and the caller's own, or else an exception."""


def command_for(calls: Sequence[ScriptCall]) -> Command:
    keys: list[str] = []
    args: list[bytes | str | int] = []
    counts = ""
    for call in calls:
        keys += call.keys
        args += call.args
        counts += f"{len(call.keys)},{len(call.args)} "
    return (b"EVALSHA", calls[0].sha, len(keys), *keys, *calls[0].shared, *args, counts)


class Combined(Submission):
    """Stands in a batch for one or more calls, and gives each its part of the reply."""

    __slots__ = ("_calls",)

    def __init__(self, calls: list[ScriptCall]) -> None:
        super().__init__(pack(command_for(calls)), 1, calls[0].fence)
        self._calls = calls

    def answer(self, replies: list[Any]) -> None:
        [reply] = replies
        if isinstance(reply, Exception):
            error = MustRunAlone() if isinstance(reply, ResponseError) and len(self._calls) > 1 else reply
            for call in self._calls:
                # Each caller gets its own exception, since raising one writes a traceback into it.
                call.replies.put(copy(error))
        else:
            for call, part in zip(self._calls, reply[1:], strict=True):
                call.replies.put(error_reply(part) if isinstance(part, Exception) else (reply[0], part))


def combine(queued: Iterable[Submission | ScriptCall]) -> list[Submission]:
    batch: list[Submission] = []
    groups: dict[object, list[ScriptCall]] = {}
    for each in queued:
        if isinstance(each, ScriptCall):
            groups.setdefault(each.group, []).append(each)
        else:
            batch.append(each)
    for calls in groups.values():
        for start in range(0, len(calls), MOST_CALLERS):
            together = calls[start : start + MOST_CALLERS]
            try:
                batch.append(Combined(together))
            except Exception:
                # A value could not be packed. Each caller packs its own again, so only one gets the error.
                for call in together:
                    call.replies.put(MustRunAlone())
    return batch
