"""Following a table: each event once and in order, by long poll or as a stream."""

import random
import time
from collections.abc import Generator
from typing import NamedTuple

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.engine.refusal import Refusal
from blackjack.engine.table.state import Table
from blackjack.engine.views.event_view import batch_view
from blackjack.engine.views.view import View
from blackjack.redis_client import Unavailable
from blackjack.service.access.credentials import TRUST_SECONDS, Credentials
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.hosts import TableHost
from blackjack.service.core.load_from_archive import load_from_either_store, trimmed_history
from blackjack.service.core.presenting import readable_table, show_table, viewing_player
from blackjack.service.core.refusal import not_found
from blackjack.service.live.notices import Follower, Notices
from blackjack.store import keys
from blackjack.store.snapshot import STEPS_A_PAGE, Snapshot, load

RETRY_SECONDS = (0.5, 3.0)
"""The range of waits after a failed read, so that streams do not all rush a Redis that has just come back."""
IDLE_CHECK_SECONDS = 60.0
"""How often an idle stream checks its credentials, in case the notice of a revocation was lost."""


class Bearer(NamedTuple):
    """A wait can outlast a token, so the secret is checked again before any event is sent."""

    credentials: Credentials
    secret: str

    def expiry(self, follower: Follower) -> float:
        """When the secret expires, on the monotonic clock. Refuses one that has expired or been revoked."""
        if follower.recheck:
            follower.recheck = False
            self.credentials.forget(self.secret)
        return self.credentials.check(self.secret).expires_at


class Update(NamedTuple):
    events: list[View]
    table: View | None
    """None while more missed events are still to come."""


def poll(notices: Notices, bearer: Bearer, request: Request, table: str, after: int, wait: float) -> Reply:
    give_up_at = time.monotonic() + wait
    follower = notices.follow(request.caller, table, after)
    try:
        while True:
            expires_at = bearer.expiry(follower)
            events, view = _read(request, follower)
            if events or time.monotonic() >= give_up_at or notices.closed:
                return Reply({"data": events, "table": view})
            del view
            follower.wait(min(give_up_at, expires_at) - time.monotonic())
    finally:
        notices.unfollow(follower)


def stream(
    notices: Notices, bearer: Bearer, request: Request, table: str, after: int, heartbeat_seconds: float
) -> Generator[Update | None, None, None]:
    """Yields None for a heartbeat. Ends when the credentials do, at a ban, or when the worker stops."""
    follower = notices.follow(request.caller, table, after)
    now, expires_at = time.monotonic(), float("inf")
    # Check again soon: the worker's cache may have let in a secret that had just been revoked.
    check_at, heartbeat_at = now + TRUST_SECONDS, now + heartbeat_seconds
    behind = True
    try:
        while not notices.closed and (now := time.monotonic()) < expires_at:
            update = None
            try:
                if behind or now >= check_at:
                    expires_at = bearer.expiry(follower)
                if now >= check_at:
                    check_at = now + IDLE_CHECK_SECONDS
                if behind:
                    update, behind = _next_update(request, follower), False
            except (Unavailable, ArchiveUnavailable):
                follower.rest()
                check_at = time.monotonic() + random.uniform(*RETRY_SECONDS)
            except Refusal:
                return
            if update or now >= heartbeat_at:
                yield update
                heartbeat_at = time.monotonic() + heartbeat_seconds
            del update  # An idle stream should hold nothing.
            behind |= follower.wait(min(heartbeat_at, check_at, expires_at) - time.monotonic())
    finally:
        notices.unfollow(follower)


def _next_update(request: Request, follower: Follower) -> Update | None:
    shown = (follower.head, follower.invite_code)
    events, view = _read(request, follower)
    if follower.seq < view["seq"]:
        follower.wake()
        return Update(events, None)
    follower.invite_code = view["invite_code"]
    return Update(events, view) if events or (follower.head, follower.invite_code) != shown else None


def _read(request: Request, follower: Follower) -> tuple[list[View], View]:
    """The follower's next events, and the table."""
    snapshot, caller = follower.read(), follower.caller
    log = snapshot.table_log(follower.table)
    table = snapshot.table(follower.table)
    if table is None or table.status == "closed":
        # A closed table never changes again, and it or its last round may be in the archive.
        snapshot = load_from_either_store(request, [keys.table(follower.table), *caller.own_account])
        table = readable_table(snapshot, caller, follower.table)
    _refuse_if_hidden(request, follower, snapshot, table)
    hot_from = log[0].batch.seq if log else table.seq + 1
    if hot_from > follower.seq + 1 and (history := trimmed_history(request, lambda link: link.mark > 0)):
        trimmed = history.table_steps(table.id, follower.seq, STEPS_A_PAGE)
        log = [*(entry for entry in trimmed if entry.batch.seq < hot_from), *log][:STEPS_A_PAGE]
    viewer = viewing_player(TableHost(table), caller)
    events = [event for entry in log for event in batch_view(entry.batch, entry.round, viewer, follower.seq)]
    follower.seq = events[-1]["seq"] if len(log) == STEPS_A_PAGE else table.seq
    return events, show_table(snapshot, caller, table)


def _refuse_if_hidden(request: Request, follower: Follower, snapshot: Snapshot, table: Table) -> None:
    """A shared read lacks a spectator's account, so load that when `terms` changes, as it does at a ban."""
    caller, terms = follower.caller, snapshot.terms
    if terms == follower.terms:
        return
    if any(name not in snapshot.stored for name in caller.own_account):
        snapshot = load(request.redis, caller.book, caller.own_account)
    if not caller.may_see(snapshot, table):
        raise not_found("table")
    # A kicked player sees a private table only until they lose their seat, which does not change `terms`.
    if not (table.settings.private and table.seat(caller.player)):
        follower.terms = terms
