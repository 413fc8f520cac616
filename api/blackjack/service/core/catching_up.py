"""Applies overdue deadlines, in a commit of their own, before a request reads or changes a round or table."""

from msgspec.structs import replace

from blackjack.engine.commands import CatchUp
from blackjack.engine.round import Round
from blackjack.redis_client import Redis
from blackjack.service.core.hosts import Host, host_named, new_seed
from blackjack.store.commit import CLOCK, Commit
from blackjack.store.play import deadlines
from blackjack.store.snapshot import Snapshot

WORTH_SHOWING_MS = 1000
"""After an outage at least this long, a deadline is extended at once.

After a shorter one, it is extended only when it is reached.
"""


def is_behind(snapshot: Snapshot, name: str) -> bool:
    host, round = host_named(snapshot, name)
    if host is None or host.is_closed:
        return False
    return _has_stale_seed(snapshot, host) or host.is_due(snapshot, round) or _is_owed_time(snapshot, round)


def overdue_commit(redis: Redis, snapshot: Snapshot, name: str) -> Commit:
    """The commit that brings a document which `is_behind` up to date. It changes the snapshot."""
    host, round = host_named(snapshot, name)
    assert host is not None
    commit = Commit(snapshot, CLOCK)
    if _has_stale_seed(snapshot, host):
        host.save_carryover(commit, replace(host.carryover, next_seed=new_seed(snapshot)))
    else:
        outages = deadlines.sweep(redis, snapshot.book, most=0).outages
        if last := deadlines.last_outage(snapshot):
            outages.append(last)  # A book that has lost its list must still get past this one.
        host.play(commit, round, [CatchUp(outages)])
    return commit


def _has_stale_seed(snapshot: Snapshot, host: Host) -> bool:
    return host.carryover.next_seed.epoch != snapshot.epoch


def _is_owed_time(snapshot: Snapshot, round: Round | None) -> bool:
    if round is None or round.deadline is None or (outage := deadlines.last_outage(snapshot)) is None:
        return False
    start, end = outage
    return start < round.deadline and end - max(start, round.clock_from) >= WORTH_SHOWING_MS
