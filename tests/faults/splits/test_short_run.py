"""Short runs through the worst splits, with the default wait and with one that is set too low."""

import pytest

from tests.faults.apart import run_apart
from tests.faults.plan import Plan
from tests.faults.splits import namespace

WORST_SPLIT = "split_off_workers_primary_and_a_replica"


def test_by_default_the_worst_splits_lose_nothing(tmp_path):
    if reason := namespace.why_unavailable():
        pytest.skip(reason)
    faults = (WORST_SPLIT, "split_off_workers_and_primary")
    report = run_apart(Plan("sentinel", replicas=2, faults=faults, database="sqlite"), tmp_path)
    assert report.breaches == []
    assert report.lost_moves.total() == 0


def test_a_wait_for_one_of_two_loses_whole_moves_when_that_one_is_on_the_losing_side(tmp_path):
    if reason := namespace.why_unavailable():
        pytest.skip(reason)
    plan = Plan("sentinel", waits=1, replicas=2, faults=(WORST_SPLIT,), database="sqlite")
    report = run_apart(plan, tmp_path)
    assert report.breaches == []
    assert report.lost_moves[WORST_SPLIT] > 0


def test_only_a_wait_for_some_of_the_replicas_is_excused_by_a_split():
    assert WORST_SPLIT in Plan("cluster", waits=1, replicas=2).may_lose_in
    assert Plan("sentinel", waits=2, replicas=2).may_lose_in == ()
    assert Plan("sentinel", waits=1).may_lose_in == ()
    assert WORST_SPLIT not in Plan("sentinel", replicas=2).may_lose_in


def test_no_packet_is_dropped_outside_the_namespace(monkeypatch):
    monkeypatch.setattr(namespace.subprocess, "run", lambda *args, **options: pytest.fail("tc was run"))
    with pytest.raises(RuntimeError, match="own namespace"), namespace.split([], []):
        pass
