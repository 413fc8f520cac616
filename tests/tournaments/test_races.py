"""What lands between a request's read and its commit."""

from functools import partial

import pytest

from blackjack.service.promotions.tournaments import settlement
from blackjack.store import keys
from blackjack.store.commit import Commit
from tests.support.hands_on import before_the_commit, local_worker
from tests.tournaments.cup import create, deal, disqualify, end, entry_of, join, play, read, standings

pytestmark = pytest.mark.usefixtures("sound_books")


@pytest.fixture
def slow(redis_setup, operator):
    """The operator, at a worker whose commits the test can hold up."""
    with local_worker(redis_setup.service_url, operator.secret) as client:
        yield client


def test_other_entrants_joins_and_moves_make_no_move_or_join_conflict(operator, slow):
    create(operator, "ann", "bob", max_entrants=10)
    round = deal(operator, "ann").ok()

    def others(newcomer):
        join(operator.acting_for(newcomer)).ok(201)
        play(operator, "bob", 1000)

    with before_the_commit(partial(others, "cat")) as accepted:
        assert slow.acting_for("ann").act(round, "stand").ok()["entry"]["rank"] == 1
    assert accepted == [True]
    with before_the_commit(partial(others, "dan")) as accepted:
        join(slow.acting_for("eve")).ok(201)
    assert accepted == [True]


def test_a_join_or_a_deal_that_was_decided_before_the_end_does_not_land_after_it(operator, slow, ann):
    for id in ("first", "second"):
        create(operator, "ann", id=id)
    with before_the_commit(partial(end, operator, "first")):
        join(slow.acting_for("bob"), "first").refused("tournament_ended")
    with before_the_commit(partial(end, operator, "second")):
        slow.acting_for("ann").post("rounds", tournament="second", amount=100, deal=True).refused(
            "tournament_ended"
        )
    assert (read(operator, "first")["entrants"], entry_of(ann, "second")["rounds_played"]) == (1, 0)


@pytest.mark.parametrize("interlude", ["disqualify", "cancel"])
def test_ranks_are_not_fixed_from_standings_that_have_just_changed(
    operator, slow, redis, book, monkeypatch, interlude
):
    create(operator, "ann", "bob")
    play(operator, "ann", 1000)
    play(operator, "bob", 500)
    send, answers = Commit.send, []

    def send_late(commit, *args, **options):
        tournament = commit.snapshot.records.get(keys.tournament("cup"))
        if tournament and tournament.stage == "paying" and not answers:
            cancel = partial(operator.post, "tournaments/cup/cancel")
            answers.append(cancel() if interlude == "cancel" else disqualify(operator, "ann"))
        return send(commit, *args, **options)

    monkeypatch.setattr(Commit, "send", send_late)
    # The deadline is put far off, so that no other worker fixes the ranks first.
    monkeypatch.setattr(settlement, "LEASE_MS", 3_600_000)
    slow.post("test/tournaments/cup/end").ok()
    answers[0].ok()
    settlement.take_turn(redis, book, keys.tournament("cup"))
    prizes = [("ann", None), ("bob", None)] if interlude == "cancel" else [("bob", 1000)]
    assert standings(operator, "player", "prize") == prizes
