"""A short run through a wallet that misbehaves, and proof that its judge can fail."""

from copy import deepcopy
from dataclasses import replace

import pytest

from tests.faults.plan import Plan
from tests.faults.test_short_run import kinds_of
from tests.faults.trial import run_trial
from tests.faults.wallet import judge
from tests.faults.wallet.faults import OF_THE_WALLET


@pytest.fixture(scope="module")
def verdict(tmp_path_factory):
    faults = ("drop_redis_replies", "drop_http_replies", *OF_THE_WALLET, "await_every_mishap")
    faults += ("kill_workers_during_settlement", "destroy_redis_during_settlement")
    plan = Plan("standalone", faults=faults, database="sqlite", wallets=True)
    return run_trial(plan, tmp_path_factory.mktemp("faults"))


def test_each_balance_is_its_start_plus_the_results_and_nothing_is_pending(verdict):
    assert verdict.breaches == []
    assert verdict.rounds > 100
    assert all(verdict.answers[kind] for kind in (409, 503, "no answer", "dropped", "replayed"))


def test_a_rebuild_loses_only_moves_that_the_archive_lacked_and_they_are_counted_apart(verdict):
    assert verdict.lost_moves.total() == 0 < verdict.lost_in_rebuilds


def keep_a_unit(dealings):
    dealings.balances["ann"] -= 1


def pay_the_wrong_round(dealings):
    next(credit for credit in dealings.credits if credit["amount"])["round"] = "rnd_0"


def leave_a_call_pending(dealings):
    dealings.pending = 1


def show_a_pending_credit(dealings):
    dealings.shown["ann"]["owed"] = 100


def forget_a_rollback(dealings):
    dealings.debits.append(dealings.debits[0] | {"id": "another"})


def roll_back_a_stake_that_was_played(dealings):
    dealings.debits.pop()


def play_on_an_unconfirmed_debit(dealings):
    dealings.calls = [call for call in dealings.calls if call.body != dealings.debits[0]]


def leave_a_lost_round_unclosed(dealings):
    dealings.credits.remove(next(credit for credit in dealings.credits if credit["amount"] == 0))


def close_a_round_twice(dealings):
    closing = next(credit for credit in dealings.credits if credit["closes_round"])
    dealings.credits.append(closing | {"id": "another", "amount": 0})


def use_an_id_for_two_amounts(dealings):
    call = next(call for call in dealings.calls if call.name == "credit")
    dealings.calls.append(replace(call, body=call.body | {"amount": call.body["amount"] + 1}))


def leave_an_entry_unclosed(dealings):
    """One whose result the archive had, so that the rebuild is no excuse."""
    decided = dealings.losses[0].ended
    dealings.credits.remove(next(c for c in dealings.credits if "tournament" in c and c["round"] in decided))


def name_another_tournament(dealings):
    next(c for c in dealings.credits if "tournament" in c and c["round"] in dealings.results)[
        "tournament"
    ] = "x"


def refund_a_lost_round_under_a_new_id(dealings):
    dealings.credits.append(dealings.credits[0] | {"id": "another", "round": "rnd_0", "amount": 100})


@pytest.mark.parametrize(
    ("tamper", "breach"),
    [
        (leave_an_entry_unclosed, "not closed once"),
        (name_another_tournament, "mislabelled"),
        (refund_a_lost_round_under_a_new_id, "out of pocket"),
        (keep_a_unit, "out of pocket"),
        (pay_the_wrong_round, "out of pocket"),
        (leave_a_call_pending, "pending"),
        (show_a_pending_credit, "pending"),
        (forget_a_rollback, "unreconciled"),
        (roll_back_a_stake_that_was_played, "unreconciled"),
        (play_on_an_unconfirmed_debit, "unreconciled"),
        (leave_a_lost_round_unclosed, "not closed once"),
        (close_a_round_twice, "not closed once"),
        (use_an_id_for_two_amounts, "changed on repeat"),
    ],
)
def test_the_judge_catches_each_broken_promise(verdict, tamper, breach):
    dealings = deepcopy(verdict.dealings[0])
    tamper(dealings)
    assert breach in kinds_of(judge.breaches(dealings))
