"""A suspension that comes while a tournament is being settled."""

from unittest.mock import patch

import pytest

from blackjack.service.promotions.tournaments import settlement
from blackjack.store import keys
from tests.archive.tournaments.past import (
    PAID,
    balances,
    end_without_settling,
    findings,
    pay_only,
    play_the_cup,
    settle,
    take_turn,
)
from tests.tournaments import cup

WITHOUT_ANN = [("bob", 650), ("cat", 650), ("dan", 0)]


@pytest.mark.parametrize(("route", "body"), [("suspend", {}), ("exclude", {"until": "2099-01-01"})])
def test_it_stops_a_prize_even_as_the_ranks_are_being_fixed(site, route, body):
    operator, fix_ranks = site.operator, settlement._with_ranks_fixed
    play_the_cup(operator)
    end_without_settling(site)

    def fix_ranks_and_suspend(*args):
        fixed = fix_ranks(*args)
        operator.post(f"players/ann/{route}", **body).ok()
        return fixed

    with patch.object(settlement, "_with_ranks_fixed", fix_ranks_and_suspend):
        take_turn(site)
    settle(site)
    site.archive()
    assert (cup.standings(operator, "player", "prize"), findings(site)) == (WITHOUT_ANN, [])


def test_it_changes_nothing_once_the_ranks_are_fixed(site):
    play_the_cup(site.operator)
    pay_only(site, 1)
    site.operator.post("players/bob/suspend").ok()
    settle(site)
    assert balances(site.operator) == PAID


def test_a_damaged_entry_stops_no_suspension_and_holds_up_the_ranks_until_it_is_repaired(site):
    operator = site.operator
    play_the_cup(operator)
    key = site.book.key(keys.entry(cup.entry_of(operator.acting_for("ann"))["id"]))
    whole = site.redis.call("GET", key)
    site.redis.call("SET", key, whole[:30])
    assert operator.post("test/tournaments/cup/end").ok()["prizes_paid"] is None
    operator.post("players/ann/suspend").ok()
    site.redis.call("SET", key, whole)
    settle(site)
    assert cup.standings(operator, "player", "prize") == WITHOUT_ANN
