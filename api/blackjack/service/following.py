"""Following a table: each event once and in order, by long poll or as a stream."""

import time
from collections.abc import Generator
from typing import NamedTuple

from blackjack.engine.event_view import batch_view
from blackjack.engine.refusal import Refusal
from blackjack.engine.view import View
from blackjack.service.caller import Caller, Reply
from blackjack.service.credentials import Credentials
from blackjack.service.feeds import Feeds, Follower
from blackjack.service.presenting import readable_table, show_table
from blackjack.store import keys
from blackjack.store.client import Unavailable
from blackjack.store.snapshot import STEPS_A_PAGE

RETRY_SECONDS = 1.0


class Bearer(NamedTuple):
    """A wait can outlast a token, so the secret is checked again before anything is sent."""

    credentials: Credentials
    secret: str

    def seconds_left(self, follower: Follower) -> float:
        if follower.recheck:
            follower.recheck = False
            self.credentials.forget(self.secret)
        return self.credentials.check(self.secret).expires_at - time.monotonic()


class Update(NamedTuple):
    events: list[View]
    table: View | None
    """None while more missed events are still to come."""


def poll(feeds: Feeds, bearer: Bearer, caller: Caller, table: str, after: int, wait: float) -> Reply:
    give_up_at = time.monotonic() + wait
    with feeds.follow(caller, table, after) as follower:
        while True:
            valid_for = bearer.seconds_left(follower)
            events, view, _ = _read(follower, table)
            seconds = give_up_at - time.monotonic()
            if events or seconds <= 0 or feeds.closed:
                return Reply({"data": events, "table": view})
            follower.wait(min(seconds, valid_for))


def stream(
    feeds: Feeds, bearer: Bearer, caller: Caller, table: str, after: int, heartbeat_seconds: float
) -> Generator[Update | None, None, None]:
    """Yields None for a heartbeat. Ends when the credentials do, or the worker stops."""
    with feeds.follow(caller, table, after) as follower:
        shown, woken = b"", True
        while not feeds.closed:
            try:
                pause = min(heartbeat_seconds, bearer.seconds_left(follower))
                if not woken:
                    yield None
                else:
                    events, view, head = _read(follower, table)
                    behind = follower.seq < view["seq"]
                    if behind:
                        follower.wake()
                    if events or head != shown:
                        shown = head
                        yield Update(events, None if behind else view)
                    # An idle stream should hold nothing.
                    del events, view
            except Refusal:
                return
            except Unavailable:
                yield None
                time.sleep(RETRY_SECONDS)
                follower.wake()
                pause = 0
            woken = follower.wait(pause)


def _read(follower: Follower, id: str) -> tuple[list[View], View, bytes]:
    """The follower's next events, the table, and a mark that changes whenever the table does."""
    snapshot, caller = follower.read(), follower.caller
    table = readable_table(snapshot, id)
    log = snapshot.table_log(id)
    events = [
        event for entry in log for event in batch_view(entry.batch, entry.round, caller.player, follower.seq)
    ]
    follower.seq = events[-1]["seq"] if len(log) == STEPS_A_PAGE else table.seq
    return events, show_table(snapshot, caller, table), snapshot.head(keys.table(id))
