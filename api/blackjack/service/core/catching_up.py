"""Applies overdue deadlines, in a commit of their own, before a request reads or changes a round or table."""

from msgspec.structs import replace

from blackjack.engine.commands import CatchUp
from blackjack.engine.round import Round
from blackjack.redis_client import Redis
from blackjack.service.core.hosts import Host, host_named, new_seed
from blackjack.store.commit import CLOCK, Commit
from blackjack.store.play import deadlines
from blackjack.store.snapshot import Snapshot

LONG_OUTAGE_MS = 1000
"""After an outage at least this long, a deadline is extended at once.

After a shorter one, it is extended only when it is reached.
"""


def is_behind(snapshot: Snapshot, name: str) -> bool:
    """True if the document needs a commit first: a deadline has passed, or Redis has had an outage."""
    host, round = host_named(snapshot, name)
    if host is None or host.is_closed:
        return False
    return (
        _has_stale_seed(snapshot, host) or host.is_due(snapshot, round) or _needs_extension(snapshot, round)
    )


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
            outages.append(last)  # The book's own list of outages may have been lost.
        host.play(commit, round, [CatchUp(outages)])
    return commit


def _has_stale_seed(snapshot: Snapshot, host: Host) -> bool:
    """True if the next seed is from an earlier epoch, in which a lost round may have revealed it."""
    return host.carryover.next_seed.epoch != snapshot.epoch


def _needs_extension(snapshot: Snapshot, round: Round | None) -> bool:
    """True if a long outage took time from the round's deadline, and it has yet to be given back."""
    if round is None or round.deadline is None or (outage := deadlines.last_outage(snapshot)) is None:
        return False
    start, end = outage
    return start < round.deadline and end - max(start, round.clock_from) >= LONG_OUTAGE_MS
