"""A settlement that meets a Redis which has gone back, before the archiver has noticed."""

import pytest

from blackjack.service.promotions.tournaments import settlement
from blackjack.store import keys
from tests.archive.tournaments.past import (
    PAID,
    balances,
    end_without_settling,
    play_the_cup,
    settle,
    take_turn,
)
from tests.tournaments import cup


def test_a_sweeper_fixes_no_ranks_until_a_lost_disqualification_is_applied_again(site):
    play_the_cup(site.operator)
    end_without_settling(site)
    site.archive()
    backup = site.back_up_redis()
    cup.disqualify(site.operator, "ann").ok()
    site.archive()
    site.restore_redis(backup)
    workers_redis = site.app.extensions["blackjack"].runtime.redis
    settlement.take_turn(workers_redis, site.book, keys.tournament("cup"))
    assert cup.standings(site.operator, "player", "prize") == [("bob", 650), ("cat", 650), ("dan", 0)]


@pytest.mark.parametrize("had_ended", [False, True])
def test_a_turn_in_which_redis_goes_back_leaves_every_prize_to_be_paid(site, monkeypatch, had_ended):
    play_the_cup(site.operator)
    backup = site.back_up_redis()
    end_without_settling(site)
    change_entry, paid = settlement._change_entry, []

    def go_back_after_the_first_prize(*args):
        nonlocal backup
        if had_ended and not paid:
            backup = site.back_up_redis()
        change_entry(*args)
        paid.append(args)
        if len(paid) == 1:
            site.restore_redis(backup)

    monkeypatch.setattr(settlement, "_change_entry", go_back_after_the_first_prize)
    take_turn(site)
    site.operator.post("test/tournaments/cup/end").ok()
    settle(site)
    assert balances(site.operator) == PAID
