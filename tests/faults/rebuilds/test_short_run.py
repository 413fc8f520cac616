"""A short run in which Redis is destroyed and rebuilt, and proof that its judge can fail.

The run through a wallet has a rebuild too.
"""

from copy import deepcopy

import pytest

from tests.faults import judge
from tests.faults.plan import Plan
from tests.faults.rebuilds.judge import archive_not_kept
from tests.faults.test_short_run import kinds_of
from tests.faults.trial import run_trial


@pytest.fixture(scope="module")
def verdict(tmp_path_factory):
    plan = Plan("sentinel", faults=("destroy_redis_during_settlement",))
    return run_trial(plan, tmp_path_factory.mktemp("faults"))


@pytest.fixture
def book(verdict):
    return deepcopy(verdict.books[0])


def test_only_moves_that_the_archive_lacked_are_lost_and_they_are_counted_apart(verdict):
    assert verdict.breaches == []
    assert verdict.lost_moves.total() == 0 < verdict.lost_in_rebuilds


def test_the_loss_of_a_move_that_the_archive_had_is_caught(book):
    records, evidence = book
    move = next(move for move in records.moves if move.round in records.losses[0].ended)
    evidence.rounds[move.round].events.remove(hash(move.event))
    assert "lost" in kinds_of(judge.breaches(records, evidence))


def test_the_loss_of_a_move_after_the_rebuild_is_caught(book):
    records, evidence = book
    evidence.rounds[records.moves[-1].round].events.remove(hash(records.moves[-1].event))
    assert "lost" in kinds_of(judge.breaches(records, evidence))


def test_an_archive_that_had_not_caught_up_as_it_said_is_caught(book):
    records, evidence = book
    (loss,) = records.losses
    id = next(id for id, at in records.ended_at.items() if at < loss.archived_to)
    loss.ended.remove(id)
    evidence.rounds[id].events.clear()
    assert "lost" in kinds_of(judge.breaches(records, evidence))


def test_a_ledger_row_that_the_rebuild_changed_is_caught(book):
    records, evidence = book
    evidence.ledger[0] = evidence.ledger[0]._replace(amount=1)
    assert kinds_of(archive_not_kept(records, evidence)) == {"not rebuilt"}


def test_a_settlement_that_the_rebuild_ended_otherwise_is_caught(book):
    records, evidence = book
    id = next(id for id, stage in records.losses[0].tournaments.items() if stage in ("paying", "refunding"))
    outcome = evidence.tournaments[id]
    other = "cancelled" if outcome.status == "finished" else "finished"
    evidence.tournaments[id] = outcome._replace(status=other)
    assert kinds_of(archive_not_kept(records, evidence)) == {"not rebuilt"}
